// Evaluating operands: literals, and places that are only read.
#include "fuzz/harness/places.hpp"

namespace zvfuzz {
namespace {

// Undefined for a string, which needs a block.
Cell immediate(const Scalar& scalar) {
  switch (scalar.kind) {
    case Scalar::Kind::null:
      return Cell::null();
    case Scalar::Kind::boolean:
      return Cell::of_bool(scalar.integer != 0);
    case Scalar::Kind::integer:
      return Cell::of_integer(scalar.integer);
    case Scalar::Kind::real:
      return Cell::of_real(scalar.real);
    case Scalar::Kind::string:
      break;
  }
  return {};
}

bool is_key(Cell key) { return !key.is(Type::undefined) && !key.is(Type::array) && !key.is(Type::object); }
Cell or_null(Cell value) { return value.is(Type::undefined) ? Cell::null() : value; }

}  // namespace

// Every evaluation makes a counted string, where PHP would intern one, so that ownership is always at stake.
Owned Places::literal(const Scalar& scalar) {
  if (scalar.kind == Scalar::Kind::string) return context_.fallible().new_string(scalar.text);
  return Owned::scalar(immediate(scalar));
}

Owned Places::array_literal(std::span<const Element> elements) {
  Owned array = context_.fallible().new_array();
  for (const Element& element : elements) {
    Owned value = evaluate(element.value);
    if (!value) return {};
    const Owned key = element.has_key ? literal(element.key) : Owned{};
    if (!context_.fallible().build(array, *key, std::move(value)))
      return context_.error("the next key is taken");
  }
  if (context_.watcher != nullptr) context_.watcher->made_array_literal(*array);
  return array;
}

Owned Places::evaluate(const Operand& operand) {
  if (operand.kind == Operand::Kind::place)
    return read(operand.place, operand.place.steps.size(), Mode::read);
  return operand.kind == Operand::Kind::array ? array_literal(operand.elements) : literal(operand.scalar);
}

Cell Places::variable(std::string_view name) {
  if (context_.frame->self.is(Type::object) && name == "this") return context_.frame->self;
  const Slot* const slot = machine_.find_variable(name);
  return slot != nullptr ? machine_.read(slot) : Cell::null();
}

Owned Places::to_string(Cell value) {
  if (context_.watcher != nullptr) context_.watcher->making_string(value);
  return context_.or_error(context_.fallible().cast(value, Type::string), "an object cannot become a string");
}

bool Places::check_key(Cell key) {
  const bool is_taken = is_key(key) || (key.is_block() && machine_.takes_as_key(key));
  return context_.or_error(is_taken, "an array or object cannot be a key");
}

// Undefined for an array or object. Holding one would count as sharing it, and releasing it could collect.
Owned Places::key_of(const Step& step) {
  if (step.kind == Step::Kind::key) return literal(step.scalar);
  const Cell key = variable(step.scalar.text);
  return is_key(key) ? share(machine_, key) : Owned{};
}

Owned Places::name_of(const Step& step) {
  return step.kind == Step::Kind::property ? literal(step.scalar) : to_string(variable(step.scalar.text));
}

Places::Target Places::prepare(const Place& place) {
  const Place* const source = place.name_source;
  if (source == nullptr || (source->name_source == nullptr && source->steps.empty())) return {place};
  return {place, read(*source, source->steps.size(), Mode::read)};
}

Owned Places::dynamic_name(const Target& target) {
  if (context_.stopped()) return {};
  return to_string(target.early_name ? *target.early_name : variable(target.place.name_source->name));
}

std::optional<std::int64_t> Places::string_offset(Cell key) {
  if (context_.watcher != nullptr) context_.watcher->using_offset(key);
  if (is_key(key) && !key.is_block()) return machine_.cast(key, Type::integer)->integer();
  const auto leading = key.is(Type::string) ? machine_.leading_integer(key) : std::nullopt;
  return leading ? std::optional(leading->first) : std::nullopt;
}

Owned Places::read(const Place& place, std::size_t steps, Mode mode) {
  Owned value;
  if (place.name_source == nullptr) {
    value = share(machine_, variable(place.name));
  } else if (const Owned name = dynamic_name(prepare(place))) {
    // `$$name` can read $this, but a plain isset looks only in the symbol table.
    const bool misses_this = mode == Mode::isset && place.steps.empty() && machine_.bytes(*name) == "this";
    value = share(machine_, misses_this ? Cell::null() : variable(machine_.bytes(*name)));
  }
  for (const Step& step : place.steps.first(steps)) {
    if (!value) break;
    value = read_step(*value, step, mode);
  }
  return value;
}

Owned Places::read_step(Cell container, const Step& step, Mode mode) {
  if (step.is_property()) {
    if (!container.is(Type::object)) {
      // PHP's warning spells the name, which may itself be an Error.
      return mode == Mode::isset || name_of(step) ? Owned::scalar(Cell::null()) : Owned{};
    }
    const Owned name = name_of(step);
    if (!name) return {};
    if (mode == Mode::isset && !machine_.needs_getter(container, *name)) {
      return share(machine_, or_null(machine_.find_property(container, machine_.bytes(*name))));
    }
    return context_.or_error(context_.fallible().read_property(container, *name),
                             "the property is out of reach");
  }
  if (container.is(Type::object)) return context_.error("an object cannot be used as an array");
  if (!container.is(Type::array) && !container.is(Type::string)) return Owned::scalar(Cell::null());
  const Owned key = key_of(step);
  if (container.is(Type::string)) return read_byte(container, *key, mode);
  if (!check_key(*key)) return {};
  context_.reach(container);
  return share(machine_, or_null(machine_.find(container, *key)));
}

Owned Places::read_byte(Cell string, Cell key, Mode mode) {
  const std::optional<std::int64_t> offset = string_offset(key);
  if (!offset && mode == Mode::isset && key.is(Type::string)) return Owned::scalar(Cell::null());
  if (!offset) return context_.error("a string offset must be an integer");
  const auto size = static_cast<std::int64_t>(machine_.bytes(string).size());
  if (*offset >= -size && *offset < size) return context_.fallible().substr(string, *offset, 1);
  return mode == Mode::isset ? Owned::scalar(Cell::null()) : context_.fallible().new_string("");
}

Owned Places::isset(const Place& place) {
  const auto answer = [](bool is_set) { return Owned::scalar(Cell::of_bool(is_set)); };
  const Owned container = read(place, place.steps.empty() ? 0 : place.steps.size() - 1, Mode::isset);
  if (!container) return {};
  if (place.steps.empty()) return answer(!container->is_nullish());

  // The last step never calls a getter, and is stricter about string offsets.
  const Step& last = place.steps.back();
  if (last.is_property() && container->is(Type::object)) {
    const Owned name = name_of(last);
    return name ? answer(!machine_.find_property(*container, machine_.bytes(*name)).is_nullish()) : Owned{};
  }
  if (!last.is_property() && container->is(Type::string)) {
    const Owned key = key_of(last);
    const auto leading = key->is(Type::string) ? machine_.leading_integer(*key) : std::nullopt;
    if (context_.watcher != nullptr) context_.watcher->using_offset(*key);
    if (!key || (key->is_block() && !(leading && leading->second))) return answer(false);
  }
  const Owned value = read_step(*container, last, Mode::isset);
  return value ? answer(!value->is_nullish()) : Owned{};
}

Places::Peeked Places::peek(const Place& place) {
  Peeked at;
  if (&place == written_) {
    at.value = machine_.read(written_variable_);
  } else if (place.name_source == nullptr) {
    at.value = variable(place.name);
  } else if (const Cell name = peek(*place.name_source).value; name.is(Type::string)) {
    at.value = variable(machine_.bytes(name));
  }
  for (const Step& step : place.steps) {
    at = {at.value, {}};
    if (!at.container.is(step.is_property() ? Type::object : Type::array)) return {};
    Cell key = immediate(step.scalar);
    if (step.kind == Step::Kind::append) {
      key = machine_.last_key(at.container);
      if (key.is(Type::undefined)) return at;
    } else if (step.kind == Step::Kind::variable_key || step.kind == Step::Kind::variable_property) {
      key = variable(step.scalar.text);
    }

    if (key.is(Type::undefined)) {
      at.value = step.is_property() ? machine_.find_property(at.container, step.scalar.text)
                                    : machine_.find(at.container, step.scalar.text);
    } else if (step.is_property()) {
      if (key.is(Type::string)) at.value = machine_.find_property(at.container, machine_.bytes(key));
    } else if (is_key(key)) {
      at.value = machine_.find(at.container, key);
    }
  }
  return at;
}

}  // namespace zvfuzz
