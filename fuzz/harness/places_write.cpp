// Changing places. A walk creates and separates as it goes, so an Error leaves behind what it does in PHP.
//
// Between finding a slot and using it, only strings are released: anything else could run a destructor.
#include "fuzz/harness/places.hpp"

namespace zvfuzz {
namespace {

// What `[...] =` replaces with an array, and `unset` passes over.
bool is_empty_slot(Cell value) { return value.is_nullish() || value == Cell::of_bool(false); }

}  // namespace

Slot* Places::write_variable(Target& target, Mode mode) {
  Owned dynamic;
  if (target.place.name_source != nullptr) {
    dynamic = dynamic_name(target);
    if (!dynamic) return nullptr;
  }
  const std::string_view name = dynamic ? machine_.bytes(*dynamic) : target.place.name;
  forget_variable();
  Slot* const slot =
      mode == Mode::unset && name != "this"
          ? machine_.find_variable(name)
          : context_.or_error(context_.fallible().write_variable(name), "$this cannot be changed");
  if (slot != nullptr && !dynamic) {
    written_ = &target.place;
    written_variable_ = slot;
  }
  return slot;
}

// With nothing to unset, the position is empty. After an Error it is too, and the context has stopped.
Places::Position Places::walk(Target& target, std::size_t steps, Mode mode) {
  const auto on = [&](Slot* slot) {
    return slot != nullptr ? Position{slot, machine_.read(slot)} : Position{};
  };
  const bool is_this = target.place.name_source == nullptr && target.place.name == "this";
  Position at = is_this ? Position{nullptr, context_.frame->self} : on(write_variable(target, mode));
  for (const Step& step : target.place.steps.first(steps)) {
    if (at.value.is(Type::undefined)) break;
    at = on(mode == Mode::write ? write_step(target, at, step) : unset_step(target, at, step, false));
  }
  return at;
}

bool Places::make_array(Position at) {
  if (at.value.is(Type::array)) {
    context_.reach(at.value);
    return true;
  }
  if (at.value.is(Type::object)) return context_.or_error(false, "an object takes no element");
  if (!is_empty_slot(at.value)) return context_.or_error(false, "only an array or null takes an element");
  Owned array = context_.fallible().new_array();
  machine_.assign(at.slot, std::move(array));
  return true;
}

// The name, if the step goes through __get.
Owned Places::overloaded_name(Position at, const Step& step) {
  if (!step.is_property() || !at.value.is(Type::object)) return {};
  Owned name = name_of(step);
  return name && machine_.needs_getter(at.value, *name) ? std::move(name) : Owned{};
}

// PHP separates a shared property table before it turns to __get. Unsetting what is missing does just that.
void Places::separate_properties(Cell object, Cell missing_name) {
  context_.fallible().unset_property(object, missing_name);
}

Slot* Places::write_property(Target& target, Cell object, const Step& step) {
  const Owned name = name_of(step);
  if (!name) return nullptr;
  if (!machine_.needs_getter(object, *name)) {
    return context_.or_error(context_.fallible().write_property(object, *name),
                             "the property is out of reach");
  }
  separate_properties(object, *name);
  // What is written from here on is lost, as in PHP.
  Owned got = context_.fallible().read_property(object, *name);
  if (!got) return context_.error("the property is out of reach");
  target.temporary = context_.fallible().new_reference(std::move(got));
  return machine_.referent(*target.temporary);
}

Slot* Places::write_step(Target& target, Position at, const Step& step) {
  if (step.is_property()) {
    if (!at.value.is(Type::object)) return context_.error("only an object takes a property");
    return write_property(target, at.value, step);
  }
  if (!make_array(at)) return nullptr;
  if (step.kind == Step::Kind::append) {
    return context_.or_error(context_.fallible().append_element(at.slot), "the next key is taken");
  }
  const Owned key = key_of(step);
  if (check_key(*key)) return context_.fallible().write_element(at.slot, *key);
  context_.fallible().separate(at.slot);
  return nullptr;
}

Slot* Places::unset_step(Target& target, Position at, const Step& step, bool is_last) {
  if (step.is_property()) {
    if (!at.value.is(Type::object)) return nullptr;
    if (!is_last) return write_property(target, at.value, step);
    if (context_.watcher != nullptr) context_.watcher->setting_property(at.value, {});
    const Owned name = name_of(step);
    if (name)
      context_.or_error(context_.fallible().unset_property(at.value, *name), "the property is out of reach");
    return nullptr;
  }
  if (is_empty_slot(at.value)) return nullptr;
  if (!at.value.is(Type::array)) return context_.error("only an array has elements to unset");
  context_.reach(at.value);
  const Owned key = key_of(step);
  if (!check_key(*key)) {
    context_.fallible().separate(at.slot);
  } else if (is_last) {
    context_.fallible().erase(at.slot, *key);
  } else {
    return context_.fallible().find_element(at.slot, *key);
  }
  return nullptr;
}

void Places::unset(const Place& place) {
  Target target = prepare(place);
  if (!place.steps.empty()) {
    const Position at = walk(target, place.steps.size() - 1, Mode::unset);
    if (!at.value.is(Type::undefined)) unset_step(target, at, place.steps.back(), true);
  } else if (place.name_source == nullptr) {
    machine_.unset_variable(place.name);
  } else if (const Owned name = dynamic_name(target)) {
    machine_.unset_variable(machine_.bytes(*name));
  }
}

// To the container of the last step, or to the variable if there is no step.
Places::Position Places::walk_to_store(Target& target) {
  const std::span<const Step> steps = target.place.steps;
  if (steps.empty()) return walk(target, 0, Mode::write);
  const Position at = walk(target, steps.size() - 1, Mode::write);
  if (at.value.is(Type::object) && !steps.back().is_property()) target.refuser = share(machine_, at.value);
  return at;
}

void Places::assign(Target& target, Owned value) {
  const std::span<const Step> steps = target.place.steps;
  const Position at = walk_to_store(target);
  if (context_.stopped()) return;
  if (steps.empty()) return machine_.assign(at.slot, std::move(value));

  const Step& last = steps.back();
  if (!last.is_property()) {
    if (at.value.is(Type::string)) return assign_byte(at, last, *value);
    return assign_element(at, last, std::move(value));
  }
  if (!context_.or_error(at.value.is(Type::object), "only an object takes a property")) return;
  const Owned name = name_of(last);
  if (!name) return;
  if (context_.watcher != nullptr) context_.watcher->setting_property(at.value, *value);
  Slot* const slot = context_.fallible().write_property(at.value, *name);
  if (context_.or_error(slot, "the property is out of reach")) machine_.assign(slot, std::move(value));
}

void Places::assign_element(Position at, const Step& step, Owned value) {
  if (!make_array(at)) return;
  if (step.kind == Step::Kind::append) {
    context_.or_error(context_.fallible().append(at.slot, std::move(value)), "the next key is taken");
    return;
  }
  const Owned key = key_of(step);
  if (check_key(*key)) return context_.fallible().set_element(at.slot, *key, std::move(value));
  context_.fallible().separate(at.slot);
}

void Places::assign_byte(Position at, const Step& step, Cell value) {
  std::optional<std::int64_t> offset;
  if (step.kind != Step::Kind::append) offset = string_offset(*key_of(step));
  if (!context_.or_error(offset.has_value(), "a string offset must be an integer")) return;
  std::int64_t index = offset.value_or(0);
  if (index < 0) index += static_cast<std::int64_t>(machine_.bytes(at.value).size());
  if (index < 0) return;
  Owned text = to_string(value);
  if (!text) return;
  if (!context_.or_error(!machine_.bytes(*text).empty(), "an empty string has no byte to assign")) return;
  const char byte = machine_.bytes(*text).front();
  text = {};
  if (static_cast<std::size_t>(index) >= max_string_size) {
    context_.give_up(string_too_long);
  } else {
    context_.fallible().set_byte(at.slot, static_cast<std::size_t>(index), byte);
  }
}

void Places::append_text(Target& target, Cell suffix) {
  const std::span<const Step> steps = target.place.steps;
  const Position at = walk_to_store(target);
  if (context_.stopped()) return;
  if (steps.empty()) return append_to(at.slot, suffix);

  const Owned overloaded = overloaded_name(at, steps.back());
  Slot* const slot = context_.stopped() ? nullptr : write_step(target, at, steps.back());
  if (slot != nullptr) append_to(slot, suffix);
  if (!overloaded || context_.stopped()) return;
  // `.=` on what __get returned goes back into the object.
  Slot* const property = context_.fallible().write_property(at.value, *overloaded);
  machine_.assign(property, share(machine_, machine_.read(slot)));
}

void Places::append_to(Slot* slot, Cell suffix) {
  const Cell held = machine_.read(slot);
  const Owned head = held.is(Type::string) ? Owned{} : to_string(held);
  if (context_.stopped()) return;
  const Owned tail = to_string(suffix);
  if (!tail) return;
  if (machine_.bytes(head ? *head : held).size() + machine_.bytes(*tail).size() > max_string_size) {
    context_.give_up(string_too_long);
  } else if (head) {
    Owned joined = context_.fallible().concat(*head, *tail);
    machine_.assign(slot, std::move(joined));
  } else {
    context_.fallible().append_string(slot, *tail);
  }
}

void Places::bind(Target& target, Owned reference) {
  const std::span<const Step> steps = target.place.steps;
  Position at = walk(target, steps.empty() ? 0 : steps.size() - 1, Mode::write);
  if (!steps.empty() && !context_.stopped()) {
    if (const Owned name = overloaded_name(at, steps.back())) {
      separate_properties(at.value, *name);
      context_.error("a property behind __get cannot be bound");
    }
    if (!context_.stopped()) at.slot = write_step(target, at, steps.back());
  }
  if (target.temporary && !context_.stopped()) context_.error("what __get returned cannot be bound");
  if (!context_.stopped()) machine_.bind(at.slot, std::move(reference));
}

Owned Places::make_reference(const Place& place) {
  Target target = prepare(place);
  const Position at = walk(target, place.steps.size(), Mode::write);
  return context_.stopped() ? Owned{} : context_.fallible().make_reference(at.slot);
}

}  // namespace zvfuzz
