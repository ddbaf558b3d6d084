// The steps of the operations on arrays and cursors.
#include <array>
#include <charconv>

#include "fuzz/harness/stepper.hpp"

namespace zvfuzz {
namespace {

constexpr std::string_view not_an_array = "an argument is not an array";
constexpr std::string_view too_many_elements = "an array would pass 400,000 elements";

Owned integer(std::size_t value) { return Owned::scalar(Cell::of_integer(static_cast<std::int64_t>(value))); }
Owned boolean(bool value) { return Owned::scalar(Cell::of_bool(value)); }

// PHP's answer for a pointer that is off the end.
Owned or_else(Machine& machine, Cell value, Cell fallback) {
  return share(machine, value.is(Type::undefined) ? fallback : value);
}

}  // namespace

Owned Stepper::read_array(Op op, Arguments& arguments) {
  const Cell array = arguments[op == Op::array_key_exists ? 1 : 0];
  if (array.is(Type::object) && operation(op).family == Family::pointer) {
    return context_.give_up(objects_not_walked);
  }
  if (!array.is(Type::array)) return context_.error(not_an_array);
  context_.reach(array);
  switch (op) {
    case Op::count:
      return integer(machine_.count(array));
    case Op::array_key_exists:
      if (!places_.check_key(arguments[0])) return {};
      return boolean(!machine_.find(array, arguments[0]).is(Type::undefined));
    case Op::current:
      return or_else(machine_, machine_.current_value(array), Cell::of_bool(false));
    case Op::key:
      return or_else(machine_, machine_.current_key(array), Cell::null());
    case Op::array_slice: {
      const std::int64_t offset = arguments.as(1, Type::integer).integer();
      const std::optional<std::int64_t> length = arguments.optional_integer(2);
      const bool keep_keys = arguments.size() > 3 && arguments.as(3, Type::boolean).bits != 0;
      return context_.stopped() ? Owned{} : context_.fallible().slice(array, offset, length, keep_keys);
    }
    case Op::array_keys:
      return context_.fallible().keys(array);
    case Op::array_values:
      return context_.fallible().values(array);
    default:
      iterate(array);
      return {};
  }
}

void Stepper::iterate(Cell array) {
  struct Digest final : Visitor {
    explicit Digest(Stepper& owner) : stepper(owner) {}
    bool visit(Cell key, Cell value) override {
      std::uint64_t& visited = stepper.context_.seen->visited;
      visited = fold(fold(visited, stepper.summarise(key)), stepper.summarise(value));
      return true;
    }
    Stepper& stepper;
  } digest(*this);
  const std::size_t count = machine_.count(array);
  if (!context_.charge(2 * count)) return;
  context_.seen->bulk_elements += count;
  machine_.visit(array, false, digest);
  machine_.visit(array, true, digest);
}

Owned Stepper::merge(Arguments& arguments) {
  std::size_t total = 0;
  for (const Cell array : arguments.from(0)) {
    if (!array.is(Type::array)) return context_.error(not_an_array);
    context_.reach(array);
    total += machine_.count(array);
  }
  if (total > max_array_size) return context_.give_up(too_many_elements);
  return context_.fallible().merge(arguments.from(0));
}

Owned Stepper::change_array(Op op, Arguments& arguments) {
  // The argument holds the reference, so this slot outlives any destructor.
  Slot* const slot = machine_.referent(arguments[0]);
  const Operation& row = operation(op);
  if (machine_.read(slot).is(Type::null) && row.spelling.starts_with("zv_")) {
    Owned empty = context_.fallible().new_array();
    machine_.assign(slot, std::move(empty));
  }
  const Cell array = machine_.read(slot);
  if (array.is(Type::object) && row.family == Family::pointer) {
    return context_.give_up(objects_not_walked);
  }
  if (!array.is(Type::array)) return context_.error(not_an_array);
  context_.reach(array);

  const auto move = [&](PointerMove direction) {
    context_.fallible().move_pointer(slot, direction);
    return or_else(machine_, machine_.current_value(machine_.read(slot)), Cell::of_bool(false));
  };
  const auto sort = [&](SortBy by) -> Owned {
    if (by != SortBy::key && !can_walk(array)) return {};
    return context_.fallible().sort(slot, by) ? boolean(true) : context_.error("the values are recursive");
  };
  switch (op) {
    case Op::reset:
      return move(PointerMove::reset);
    case Op::end:
      return move(PointerMove::end);
    case Op::next:
      return move(PointerMove::next);
    case Op::prev:
      return move(PointerMove::prev);
    case Op::array_pop:
      return context_.fallible().pop(slot);
    case Op::array_shift:
      return context_.fallible().shift(slot);
    case Op::array_unshift:
      context_.fallible().unshift(slot, arguments.from(1));
      return integer(machine_.count(machine_.read(slot)));
    case Op::array_splice:
      return splice(slot, arguments);
    case Op::sort:
      return sort(SortBy::value_renumbered);
    case Op::asort:
      return sort(SortBy::value);
    case Op::ksort:
      return sort(SortBy::key);
    case Op::zv_add:
      if (!places_.check_key(arguments[1])) return {};
      return boolean(context_.fallible().add(slot, arguments[1], share(machine_, arguments[2])));
    case Op::zv_clear:
      context_.fallible().clear(slot);
      return {};
    case Op::zv_reserve:
      if (context_.charge(arguments.number(1) / 16)) context_.fallible().reserve(slot, arguments.number(1));
      return {};
    case Op::zv_compact:
      context_.fallible().compact(slot);
      return {};
    default:
      fill_or_drain(slot, arguments, op == Op::zv_fill);
      return {};
  }
}

Owned Stepper::splice(Slot* array, Arguments& arguments) {
  const std::int64_t offset = arguments.as(1, Type::integer).integer();
  const std::optional<std::int64_t> length = arguments.optional_integer(2);
  if (context_.stopped()) return {};
  const Owned replacement =
      context_.fallible().cast(arguments.size() > 3 ? arguments[3] : Cell::null(), Type::array);
  if (machine_.count(machine_.read(array)) + machine_.count(*replacement) > max_array_size) {
    return context_.give_up(too_many_elements);
  }
  return context_.fallible().splice(array, offset, length, *replacement);
}

// It stops early where an integer key would overflow, or once a destructor has replaced the array.
void Stepper::fill_or_drain(Slot* array, Arguments& arguments, bool fills) {
  const bool has_prefix = arguments[2].is(Type::string);
  const Cell first = has_prefix ? arguments[2] : arguments.as(2, Type::integer);
  const std::size_t count = arguments.number(1);
  if (context_.stopped()) return;
  const std::string_view prefix = has_prefix ? machine_.bytes(first) : std::string_view{};
  // Colliding keys make each insert as slow as a walk of the table.
  const std::size_t cost = collision_mode_ != 0 ? 1000 : 1;
  if (!context_.charge(count * (cost + prefix.size() / 16))) return;
  context_.seen->bulk_elements += count;
  context_.filled += count;
  context_.fallible().separate(array);

  std::int64_t number = has_prefix ? 0 : first.integer();
  std::string text(prefix);
  for (std::size_t i = 0; i < count && machine_.read(array).is(Type::array); ++i) {
    Owned key = Owned::scalar(Cell::of_integer(number));
    if (has_prefix) {
      std::array<char, 20> digits{};
      text.resize(prefix.size());
      text.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr);
      key = context_.fallible().new_string(text);
    }
    if (fills) {
      Owned value = arguments.size() > 4 ? share(machine_, arguments[4]) : integer(i);
      context_.fallible().set_element(array, *key, std::move(value));
    } else {
      context_.fallible().erase(array, *key);
    }
    if (__builtin_add_overflow(number, arguments[3].integer(), &number)) break;
  }
}

Owned Stepper::on_cursor(Op op, Arguments& arguments) {
  const std::size_t cursor = arguments.number(0);
  const auto step = [&] {
    const Slot* const variable = machine_.cursor_variable(cursor);
    if (variable == nullptr) return Owned::scalar(Cell::null());
    const Cell array = machine_.read(variable);
    if (array.is(Type::array)) context_.reach(array);
    return context_.fallible().step_cursor(cursor);
  };
  switch (op) {
    case Op::zv_cursor_open: {
      // Closing may run a destructor that opens it again.
      while (machine_.cursor_variable(cursor) != nullptr) machine_.close_cursor(cursor);
      const Cell array = machine_.read(machine_.referent(arguments[1]));
      if (array.is(Type::object)) return context_.give_up(objects_not_walked);
      if (array.is(Type::array)) context_.fallible().open_cursor(cursor, arguments[1]);
      return step();
    }
    case Op::zv_cursor_next:
      return step();
    case Op::zv_cursor_get: {
      const Slot* const element = machine_.cursor_element(cursor);
      return share(machine_, element != nullptr ? machine_.read(element) : Cell::null());
    }
    case Op::zv_cursor_set:
      if (Slot* const element = machine_.cursor_element(cursor)) machine_.assign(element, arguments.take(1));
      return {};
    default:
      machine_.close_cursor(cursor);
      return {};
  }
}

}  // namespace zvfuzz
