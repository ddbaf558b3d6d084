// Follows statements with a rough model of PHP.
#include "fuzz/program/search/guess.hpp"

#include <algorithm>

#include "fuzz/program/search/literals.hpp"

namespace zvfuzz {
namespace {

constexpr Shape nothing;
// Keeps sums of sizes from wrapping.
constexpr std::uint32_t largest_size = 1U << 24;

std::size_t slot_of(std::string_view name) {
  return name.empty() ? 0 : static_cast<unsigned char>(name[0]) % 32;
}

// Spares the call to memcmp, which the sanitizers and libFuzzer both intercept.
bool looks_equal(const Scalar& left, const Scalar& right) {
  if (left.kind != Scalar::Kind::string)
    return left.integer == right.integer && right.kind != Scalar::Kind::string;
  return right.kind == Scalar::Kind::string && left.text.size() == right.text.size() &&
         (left.text.empty() ||
          (left.text.front() == right.text.front() && left.text.back() == right.text.back()));
}

Shape shape_of(const Scalar& literal) {
  static constexpr std::array types{Hint::none, Hint::boolean, Hint::integer, Hint::real, Hint::string};
  return {types[static_cast<std::size_t>(literal.kind)], static_cast<std::uint32_t>(literal.text.size()),
          &literal};
}

std::uint32_t grown(std::uint32_t size, std::uint64_t more) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(size + more, largest_size));
}

std::uint64_t number(const Statement& statement, std::size_t operand) {
  return static_cast<std::uint64_t>(statement.operands[operand].scalar.integer);
}

void renumber(Shape& array) {
  Members& members = *array.members;
  std::int64_t strings = 0;
  std::int64_t next_key = 0;
  for (Members::Member& member : std::span(members.slots.data(), members.used)) {
    if (member.key.kind == Scalar::Kind::string) {
      ++strings;
    } else {
      member.key = integer_scalar(next_key++);
    }
  }
  members.next_key = std::max(next_key, array.size - strings);
}

void remove(Shape& container, Members::Member* member) {
  if (member != nullptr) *member = container.members->slots[--container.members->used];
  if (member != nullptr || container.size > container.members->used)
    container.size -= container.size > 0 ? 1 : 0;
}

}  // namespace

Members::Member* Members::find(const Scalar& key) {
  for (Member& member : std::span(slots.data(), used)) {
    if (looks_equal(member.key, key)) return &member;
  }
  return nullptr;
}

void Guess::start(std::span<const Callable> callables) {
  callables_ = callables;
  variables_ = {};
  open_handles_ = {};
  call_depth_ = 0;
  nodes_.clear();
  keys_collide_ = false;
}

const Shape& Guess::variable(std::string_view name) const {
  const Shape* shape = variables_[slot_of(name)];
  return shape == nullptr ? nothing : *shape;
}

const Shape& Guess::at(const Place& place) const {
  const Shape* shape = find(place, place.steps.size());
  return shape == nullptr ? nothing : *shape;
}

bool Guess::is_open(Family family, std::int64_t handle) const {
  return (open_handles_[static_cast<std::size_t>(family)] >> handle & 1) != 0;
}

void Guess::observe(const Statement& statement) {
  if (statement.op == Op::reference) {
    Shape* const source = write(statement.operands[0].place);
    write(statement.target) = source;
    return;
  }
  const Shape result = evaluate(statement);
  if (statement.store == Store::discard) return;
  Shape& target = *write(statement.target);
  target = statement.store == Store::assign ? result : Shape{Hint::string, grown(target.size, result.size)};
}

Shape* Guess::new_shape(const Shape& shape) { return &(nodes_.make<Shape>(1).front() = shape); }

Shape Guess::new_container(Hint type) { return {.type = type, .members = nodes_.make<Members>(1).data()}; }

Shape Guess::copy_of(const Shape& shape) {
  if (shape.type != Hint::array) return shape;
  Shape copy = new_container(Hint::array);
  copy.size = shape.size;
  copy.members->next_key = shape.members->next_key;
  copy.members->last_fill = shape.members->last_fill;
  const std::size_t used = shape.members->used;
  for (std::size_t index = 0; index < used; ++index) {
    const Members::Member& original = shape.members->slots[index];
    copy.members->slots[index] = {original.key, new_shape(*original.shape)};
  }
  copy.members->used = used;
  return copy;
}

Shape*& Guess::member(Shape& container, const Scalar& key) {
  Members& members = *container.members;
  if (Members::Member* found = members.find(key)) return found->shape;
  if (key.kind == Scalar::Kind::integer && key.integer >= members.next_key) {
    members.next_key = wrapping_sum(key.integer, 1);
  }
  // Once it is full, the first members stay, as they are the ones that positions start on.
  constexpr std::size_t kept = Members::capacity / 3;
  const std::size_t index =
      members.used < Members::capacity ? members.used++ : kept + container.size % (Members::capacity - kept);
  ++container.size;
  members.slots[index] = {key, new_shape({})};
  return members.slots[index].shape;
}

std::size_t Guess::root_of(const Place& place) const {
  if (place.name_source == nullptr) return slot_of(place.name);
  const Scalar* name = at(*place.name_source).literal;
  return name == nullptr ? 0 : slot_of(name->text);
}

Scalar Guess::key_of(const Step& step, const Shape& container) const {
  if (step.kind == Step::Kind::append) return integer_scalar(container.members->next_key);
  if (step.kind == Step::Kind::key || step.kind == Step::Kind::property) return step.scalar;
  const Scalar* literal = variable(step.scalar.text).literal;
  return literal == nullptr ? Scalar{} : *literal;
}

Shape* Guess::find(const Place& place, std::size_t steps) const {
  Shape* shape = variables_[root_of(place)];
  for (const Step& step : place.steps.first(steps)) {
    if (shape == nullptr || !shape->is_container()) return nullptr;
    const Members::Member* found = shape->members->find(key_of(step, *shape));
    shape = found == nullptr ? nullptr : found->shape;
  }
  return shape;
}

Shape*& Guess::write(const Place& place) {
  Shape** slot = &variables_[root_of(place)];
  if (*slot == nullptr) *slot = new_shape({});
  for (const Step& step : place.steps) {
    Shape& container = **slot;
    if (container.type == Hint::none && !step.is_property()) container = new_container(Hint::array);
    if (container.type != (step.is_property() ? Hint::object : Hint::array)) {
      // A string offset or an Error: the write goes to the slot that no variable has.
      return variables_[0] = new_shape({});
    }
    slot = &member(container, key_of(step, container));
  }
  return *slot;
}

Shape Guess::read(const Operand& operand) {
  if (operand.kind == Operand::Kind::scalar) return shape_of(operand.scalar);
  if (operand.kind == Operand::Kind::place) {
    const Shape* found = find(operand.place, operand.place.steps.size());
    return found == nullptr ? Shape{Hint::any} : *found;
  }
  Shape array = new_container(Hint::array);
  for (const Element& element : operand.elements) {
    const Shape value = copy_of(read(element.value));
    *member(array, element.has_key ? element.key : integer_scalar(array.members->next_key)) = value;
  }
  return array;
}

Shape Guess::evaluate(const Statement& statement) {
  const std::span<const Operand> operands = statement.operands;
  const Operation& row = operation(statement.op);
  switch (statement.op) {
    case Op::value:
      return operands[0].kind == Operand::Kind::place ? copy_of(read(operands[0])) : read(operands[0]);
    case Op::zv_intern:
    case Op::clone:
      return copy_of(read(operands[0]));
    case Op::unset:
      unset(operands[0].place);
      return {};
    case Op::call:
      return call(statement);
    case Op::concat:
      return {Hint::string, grown(read(operands[0]).size, read(operands[1]).size)};
    case Op::to_array:
    case Op::to_object:
    case Op::add:
    case Op::array_slice:
    case Op::array_merge:
    case Op::array_keys:
    case Op::array_values:
      return derive(statement);
    case Op::zv_nest: {
      Shape list = new_container(Hint::array);
      *member(list, integer_scalar(0)) =
          number(statement, 1) == 1 ? copy_of(read(operands[0])) : new_container(Hint::array);
      return list;
    }
    case Op::zv_hash:
      keys_collide_ = number(statement, 1) != 0;
      break;
    default:
      if (row.family == Family::request) change_scope(statement);
      if (row.family == Family::cursor || row.family == Family::heap || row.family == Family::refcount) {
        track_handle(statement);
      } else if (!operands.empty() && row.parameters[0].role == Role::write_place) {
        change_array(statement);
      }
  }
  return row.result == Hint::array ? new_container(Hint::array) : Shape{row.result};
}

Shape Guess::call(const Statement& statement) {
  const auto callable = std::ranges::find(callables_, statement.callee, &Callable::name);
  const Hint type = callable == callables_.end() ? Hint::any : callable->result;
  if (type != Hint::array && type != Hint::object) return {type};
  const Shape made = new_container(type);
  made.members->class_name = statement.callee;
  return made;
}

Shape Guess::derive(const Statement& statement) {
  if (statement.operands.empty()) return new_container(Hint::array);
  Shape source = read(statement.operands[0]);
  if (statement.op == Op::add && !source.is_container()) return {Hint::integer};
  if (source.is_container()) source.type = Hint::array;
  Shape made = source.is_container() ? copy_of(source) : new_container(Hint::array);
  if (statement.op == Op::add || statement.op == Op::array_merge) {
    for (const Operand& more : statement.operands.subspan(1)) made.size = grown(made.size, read(more).size);
  }
  if (statement.op == Op::array_keys) made.members->used = 0;
  if (statement.op == Op::to_object) made.type = Hint::object;
  if (operation(statement.op).family == Family::derive && statement.op != Op::add) renumber(made);
  return made;
}

void Guess::change_array(const Statement& statement) {
  Shape& array = *write(statement.operands[0].place);
  // The operations that PHP lacks start an array where there is nothing.
  if (array.type == Hint::none && statement.op > Op::zv_hash) array = new_container(Hint::array);
  if (array.type != Hint::array) return;
  Members& members = *array.members;
  switch (statement.op) {
    case Op::zv_add:
      if (const Scalar* key = read(statement.operands[1]).literal) {
        const Shape value = copy_of(read(statement.operands[2]));
        *member(array, *key) = value;
      }
      return;
    case Op::zv_clear:
      array = new_container(Hint::array);
      return;
    case Op::zv_fill:
      members.last_fill = statement.operands.data();
      if (statement.operands.size() > 4) {
        const Shape value = copy_of(read(statement.operands[4]));
        *member(array, statement.operands[2].scalar) = value;
      }
      array.size = grown(array.size, number(statement, 1));
      return;
    case Op::array_pop:
      remove(array, members.used == 0 ? nullptr : &members.slots[members.used - 1]);
      return;
    case Op::array_shift:
      remove(array, members.used == 0 ? nullptr : members.slots.data());
      renumber(array);
      break;
    case Op::array_unshift:
    case Op::array_splice:
      array.size = grown(array.size, read(statement.operands.back()).size + 1);
      [[fallthrough]];
    case Op::sort:
      renumber(array);
      break;
    default:
      break;
  }
}

void Guess::unset(const Place& place) {
  if (place.steps.empty()) {
    variables_[root_of(place)] = nullptr;
    return;
  }
  Shape* container = find(place, place.steps.size() - 1);
  if (container == nullptr || !container->is_container()) return;
  remove(*container, container->members->find(key_of(place.steps.back(), *container)));
}

void Guess::change_scope(const Statement& statement) {
  if (statement.op == Op::zv_global) {
    const std::size_t slot = slot_of(statement.operands[0].scalar.text);
    if (call_depth_ > 0) variables_[slot] = globals_[slot];
  } else if (statement.op == Op::zv_enter) {
    if (call_depth_++ == 0) globals_ = variables_;
    variables_ = {};
  } else if (statement.op == Op::zv_end_request) {
    variables_ = {};
    open_handles_ = {};
    call_depth_ = 0;
  } else if (call_depth_ > 0) {
    variables_ = --call_depth_ == 0 ? globals_ : Variables{};
  }
}

void Guess::track_handle(const Statement& statement) {
  std::uint8_t& open = open_handles_[static_cast<std::size_t>(operation(statement.op).family)];
  const std::uint64_t handle = number(statement, 0);
  switch (statement.op) {
    case Op::zv_cursor_close:
    case Op::zv_release:
    case Op::zv_free:
      open &= static_cast<std::uint8_t>(~(1U << handle));
      return;
    case Op::zv_cursor_open:
      walked_[handle] = statement.operands[1].place.name;
      break;
    case Op::zv_alloc:
    case Op::zv_realloc:
    case Op::zv_calloc:
    case Op::zv_addref:
    case Op::zv_strdup:
      break;
    default:
      return;
  }
  open |= static_cast<std::uint8_t>(1U << handle);
}

}  // namespace zvfuzz
