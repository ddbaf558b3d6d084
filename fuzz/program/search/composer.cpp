// Turns an operation's row into a statement.
#include "fuzz/program/search/composer.hpp"

#include <algorithm>

#include "fuzz/program/search/cost.hpp"

namespace zvfuzz {
namespace {

constexpr Shape unknown;

Operand integer_operand(std::int64_t value) { return scalar_operand(integer_scalar(value)); }

// The operation that opens the handle which `op` needs, if it needs one.
std::optional<Op> opener_of(Op op) {
  switch (op) {
    case Op::zv_cursor_next:
    case Op::zv_cursor_get:
    case Op::zv_cursor_set:
    case Op::zv_cursor_close:
      return Op::zv_cursor_open;
    case Op::zv_release:
      return Op::zv_addref;
    case Op::zv_realloc:
    case Op::zv_free:
      return Op::zv_alloc;
    default:
      return std::nullopt;
  }
}

// An Error costs as much as twenty statements, so the fixtures that exist to be refused are called less.
bool meets_an_error(const Callable& callable) {
  return callable.name == "Shape" || callable.name == "Shape::sides" ||
         callable.name == "Record::getSecret" || callable.name == "title" ||
         callable.name == "zv_undefined" || callable.name.ends_with("::pry");
}

// The parameter that holds what the operation works on: its first array, object, resource or string.
const Parameter* subject_of(const Operation& row) {
  const auto found = std::ranges::find_if(row.parameters, [](const Parameter& parameter) {
    return parameter.hint >= Hint::array || parameter.hint == Hint::string;
  });
  return found == row.parameters.end() ? nullptr : &*found;
}

}  // namespace

Statement Composer::compose(Op op) {
  const Operation& row = operation(op);
  if (op == Op::value) return value();
  if (op == Op::reference) return reference();
  if (op == Op::call) return random_.percent(swarm_.objects) ? new_object() : call(any_callable());
  if (op == Op::concat && random_.one_in(2)) return append_to_string();
  if (row.syntax == Syntax::infix && op != Op::concat) return binary(op);
  if (op == Op::zv_global)
    return plain(op, {scalar_operand(string_scalar(operands_.literals().variable_name()))});

  Located subject{{}, &unknown};
  if (std::optional<Statement> first = prerequisite(row, subject)) return *first;
  if (op == Op::zv_on_destruct) {
    return may_be_a("Node", *subject.shape) ? destructor_for(subject.place) : new_object("Node");
  }
  if (op == Op::zv_drain && subject.shape->is_container() && subject.shape->members->last_fill != nullptr) {
    return drain(subject);
  }
  const std::size_t most =
      std::min<std::size_t>(row.max_operands, random_.one_in(4) ? max_operands : row.parameters.size() + 1);
  std::size_t count = row.min_operands;
  while (count < most && !random_.one_in(4)) ++count;
  const std::span<Operand> operands = arena_.make<Operand>(count);
  for (std::size_t index = 0; index < count; ++index) operands[index] = operand(row, index, subject);

  const Statement statement{.op = op, .operands = operands};
  // Results are compared whether or not they are stored, but only a stored array is audited.
  const bool is_rich = row.result >= Hint::array || row.result == Hint::string || op == Op::zv_intern;
  if (row.result == Hint::none || !random_.percent(is_rich ? 85 : swarm_.odd_values)) return statement;
  return store(statement, op == Op::zv_intern ? subject.shape->type : row.result);
}

// Finds what the operation works on, or else returns a statement that makes it.
std::optional<Statement> Composer::prerequisite(const Operation& row, Located& subject) {
  if (const std::optional<Op> opener = opener_of(row.op)) {
    const bool is_open = guess_.is_open(row.family, handle(row.family, true));
    if (!is_open && !random_.percent(swarm_.wild)) return compose(*opener);
  }
  const Parameter* parameter = subject_of(row);
  if (parameter == nullptr) return std::nullopt;
  if (random_.percent(swarm_.wild)) {
    subject.place = operands_.existing();
    return std::nullopt;
  }
  const Hint type = row.op == Op::zv_intern && random_.one_in(2) ? Hint::array : parameter->hint;
  if (type == Hint::string && random_.one_in(3)) return std::nullopt;
  if (const std::optional<Located> found = operands_.holding(type)) {
    subject = *found;
    return std::nullopt;
  }
  return type == Hint::string ? std::nullopt : std::optional(provide(type));
}

Statement Composer::provide(Hint type) {
  if (type == Hint::object) return new_object();
  if (type == Hint::resource) return store({.op = Op::zv_resource}, type);
  return assignment({.name = operands_.focus()}, operands_.array_literal());
}

Statement Composer::fresh_container(const Place& target) {
  if (!random_.percent(swarm_.objects)) return assignment(target, operands_.array_literal());
  Statement made = new_object();
  made.store = Store::assign;
  made.target = target;
  return made;
}

Statement Composer::store(Statement statement, Hint type) {
  statement.store = Store::assign;
  statement.target = operands_.target(type);
  return statement;
}

Statement Composer::plain(Op op, std::initializer_list<Operand> operands) {
  return {.op = op, .operands = arena_.copy(std::span(operands))};
}

Statement Composer::assignment(const Place& target, const Operand& value) {
  const std::span<Operand> operands = arena_.make<Operand>(1);
  operands[0] = value;
  return {.op = Op::value, .store = Store::assign, .target = target, .operands = operands};
}

Statement Composer::value() {
  if (random_.percent(swarm_.containers * swarm_.objects / 200)) return new_object();
  if (random_.percent(swarm_.variable_variables + swarm_.objects / 16)) {
    Literals& literals = operands_.literals();
    const bool names_variable =
        random_.below(swarm_.variable_variables + swarm_.objects / 16) < swarm_.variable_variables;
    return assignment(
        {.name = name_variable},
        scalar_operand(string_scalar(names_variable ? literals.variable_name() : literals.property_name())));
  }
  if (random_.one_in(12)) return plain(Op::value, {place_operand(operands_.existing())});
  const Operand stored = operands_.value(Hint::any);
  Hint type = stored.scalar.kind == Scalar::Kind::string ? Hint::string : Hint::any;
  if (stored.kind == Operand::Kind::array) type = Hint::array;
  if (stored.kind == Operand::Kind::place && stored.place.steps.empty())
    type = guess_.variable(stored.place.name).type;
  return assignment(operands_.target(type), stored);
}

Statement Composer::reference() {
  const auto side = [&] {
    if (random_.percent(60)) return operands_.writable(true);
    return Place{.name = random_.one_in(2) ? scalar_variable : operands_.container_variable()};
  };
  Statement statement = assignment(side(), place_operand(random_.one_in(3) ? operands_.existing() : side()));
  if (!statement.target.steps.empty() && random_.one_in(8)) {
    // A cycle, through what holds the target.
    Place holder = statement.target;
    holder.steps = holder.steps.first(random_.below(holder.steps.size()));
    if (holder.name != "this" || !holder.steps.empty())
      statement = assignment(statement.target, place_operand(holder));
  }
  statement.op = Op::reference;
  return statement;
}

// `.=`, with the string itself now and then, or a write to one of its bytes.
Statement Composer::append_to_string() {
  const std::optional<Located> found = operands_.holding(Hint::string);
  Place target = found ? found->place : operands_.target(Hint::string);
  if (found && random_.one_in(3)) {
    const std::span<Step> steps = arena_.make<Step>(target.steps.size() + 1);
    std::ranges::copy(target.steps, steps.begin());
    const Operand offset = position(*found->shape);
    steps.back() = {Step::Kind::key,
                    random_.one_in(6) ? operands_.literals().near(offset.scalar) : offset.scalar};
    target.steps = steps;
    if (random_.one_in(3)) return plain(random_.one_in(3) ? Op::isset : Op::value, {place_operand(target)});
    return assignment(target, operands_.value(Hint::string));
  }
  const bool doubles = found && found->shape->size < scale_ * bytes_per_element / 4 && random_.one_in(5);
  Statement statement = assignment(target, doubles ? place_operand(target) : operands_.value(Hint::string));
  statement.store = Store::concat;
  return statement;
}

// Operands of one type, or nearly equal, get furthest into a comparison.
Statement Composer::binary(Op op) {
  Hint type = random_.among({Hint::array, Hint::array, Hint::string, Hint::integer, Hint::real, Hint::any});
  if (op == Op::add ? random_.one_in(2) : random_.percent(swarm_.objects / 2))
    type = op == Op::add ? Hint::array : Hint::object;
  const Operand left = operands_.value(type);
  Operand right = operands_.value(random_.one_in(4) ? Hint::any : type);
  if (left.kind == Operand::Kind::scalar && random_.one_in(2)) {
    right = scalar_operand(random_.one_in(2) ? operands_.literals().near(left.scalar)
                                             : operands_.literals().of_type(Hint::any));
  } else if (left.kind == Operand::Kind::place && random_.one_in(2)) {
    right = place_operand({.name = operands_.container_variable(), .steps = left.place.steps});
  }
  const Statement statement = random_.one_in(2) ? plain(op, {left, right}) : plain(op, {right, left});
  return op == Op::add ? store(statement, type) : statement;
}

Statement Composer::new_object() {
  // The classes with a destructor or with declared properties deserve more than an even share.
  return new_object(random_.among<std::string_view>(
      {"Node", "Node", "Node", "Node", "stdClass", "stdClass", "Record", "Record", "Draft", "Magic"}));
}

Statement Composer::new_object(std::string_view class_name) {
  const std::span<const Callable> callables = guess_.callables();
  if (const auto found = std::ranges::find(callables, class_name, &Callable::name);
      found != callables.end()) {
    return call(*found);
  }
  return store(plain(Op::to_object, {operands_.array_literal()}), Hint::object);
}

const Callable& Composer::any_callable() {
  const Callable& drawn = random_.pick(guess_.callables());
  return meets_an_error(drawn) && !random_.one_in(6) ? any_callable() : drawn;
}

bool Composer::may_be_a(std::string_view class_name, const Shape& object) {
  return random_.percent(swarm_.wild * 4) ||
         (object.is_container() && object.members->class_name == class_name);
}

Statement Composer::call(const Callable& callable) {
  const bool is_method = callable.kind == CallKind::method;
  std::size_t arguments = callable.parameter == Hint::none ? 0 : 1;
  if (random_.percent(swarm_.wild * 2)) arguments = random_.below(4);
  // A function that takes anything and gives a container mostly wants that kind of container.
  const bool passes_on =
      callable.parameter == Hint::any && callable.result >= Hint::array && callable.name != "zv_strings";
  const Hint type = passes_on && !random_.one_in(8) ? callable.result : callable.parameter;
  const std::span<Operand> operands = arena_.make<Operand>(arguments + (is_method ? 1 : 0));
  for (Operand& argument : operands) {
    const bool is_coerced = type <= Hint::any && random_.one_in(2);
    argument = is_coerced ? scalar_operand(operands_.literals().of_type(Hint::any)) : operands_.value(type);
    if (type == Hint::object && argument.kind != Operand::Kind::place && !random_.one_in(8))
      return new_object();
  }
  if (is_method) {
    const std::optional<Located> object = operands_.holding(Hint::object);
    const std::string_view owner = callable.name == "setName" ? "Example"
                                   : random_.one_in(4)        ? "Draft"
                                                              : "Record";
    if (!object || !may_be_a(owner, *object->shape)) return new_object(owner);
    operands[0] = place_operand(object->place);
  }
  const Statement statement{
      .op = Op::call, .call_kind = callable.kind, .callee = callable.name, .operands = operands};
  return random_.one_in(8) ? statement : store(statement, callable.result);
}

Statement Composer::destructor_for(const Place& node) {
  // The script dwells on the array or object that holds the node, which is what is changing when it runs.
  if (node.name != "this") operands_.set_focus(node.name);
  return plain(Op::zv_on_destruct, {place_operand(node), script()});
}

Operand Composer::script() {
  const std::span<Statement> statements = arena_.make<Statement>(random_.among({1, 1, 2, 3, 5}));
  operands_.set_in_script(true);
  for (Statement& statement : statements) {
    Op op = random_.one_in(3) ? random_.among({Op::value, Op::unset, Op::zv_fill, Op::gc_collect_cycles})
                              : random_.pick(swarm_.operations);
    if (!operation(op).in_script) op = Op::value;
    statement = compose(op);
    if (random_.one_in(8))
      statement = assignment(operands_.target(Hint::object), place_operand({.name = "this"}));
    if (random_.one_in(12)) statement = assignment({.name = operands_.focus()}, operands_.value(Hint::any));
  }
  operands_.set_in_script(false);
  return {.kind = Operand::Kind::script, .script = statements};
}

Statement Composer::fill(std::int64_t count) {
  const Operation& row = operation(Op::zv_fill);
  const Scalar first = random_.one_in(2) ? integer_scalar(0) : operands_.literals().key();
  return plain(Op::zv_fill, {place_operand({.name = operands_.focus()}), integer_operand(count),
                             scalar_operand(first), integer_operand(number(row, row.parameter(3)))});
}

// Part of what the last fill made: its start, its end, or every few keys.
Statement Composer::drain(const Located& array) {
  const Operand* filled = array.shape->members->last_fill;
  const std::int64_t total = filled[1].scalar.integer;
  const std::int64_t every = random_.among({1, 1, 1, 2, 3});
  const std::int64_t count = random_.one_in(2) ? random_.between(0, total / every)
                                               : std::max<std::int64_t>(0, total / every - random_.below(3));
  Operand first = filled[2];
  std::int64_t stride = filled[3].scalar.integer;
  if (first.kind == Operand::Kind::scalar && first.scalar.kind == Scalar::Kind::integer &&
      random_.one_in(2)) {
    first.scalar.integer = wrapping_sum(first.scalar.integer, (total - 1) * stride);
    stride = -stride;
  }
  const Parameter& limits = operation(Op::zv_drain).parameter(3);
  return plain(Op::zv_drain, {place_operand(array.place), integer_operand(count), first,
                              integer_operand(std::clamp(stride * every, limits.min, limits.max))});
}

Operand Composer::operand(const Operation& row, std::size_t index, const Located& subject) {
  const Parameter& parameter = row.parameter(index);
  const bool has_subject = !subject.place.name.empty() || subject.place.name_source != nullptr;
  if (has_subject && index < row.parameters.size() && &parameter == subject_of(row))
    return place_operand(subject.place);
  switch (parameter.role) {
    case Role::number:
      return integer_operand(number(row, parameter));
    case Role::script:
      return script();
    case Role::write_place:
    case Role::unset_place:
    case Role::place:
      return place_operand(operands_.existing());
    case Role::value:
      break;
  }
  if (parameter.hint == Hint::integer) return position(*subject.shape);
  if (parameter.hint == Hint::key && !random_.one_in(8)) {
    if (row.family == Family::bulk && random_.one_in(2)) return integer_operand(subject.shape->size);
    return scalar_operand(row.op == Op::array_key_exists || random_.one_in(3)
                              ? operands_.key_for(*subject.shape)
                              : operands_.literals().key());
  }
  if (row.op == Op::array_splice && !random_.one_in(4)) return operands_.array_literal();
  if (row.op == Op::to_object && random_.one_in(3)) return operands_.property_literal();
  if (row.syntax == Syntax::cast) {
    const Hint container = random_.percent(swarm_.objects) ? Hint::object : Hint::array;
    if (row.result >= Hint::array && !random_.one_in(4)) return operands_.value(container);
    if (random_.one_in(2)) return scalar_operand(operands_.literals().of_type(Hint::any));
  }
  return operands_.value(parameter.hint);
}

// An offset or a length, within the subject or just past either end.
Operand Composer::position(const Shape& subject) {
  if (random_.one_in(16))
    return scalar_operand(operands_.literals().of_type(random_.one_in(2) ? Hint::none : Hint::integer));
  const std::int64_t size = subject.size;
  const std::int64_t distance = random_.among({random_.between(0, 2), random_.between(0, size + 1), size});
  return integer_operand(random_.one_in(4) ? -distance : distance);
}

std::int64_t Composer::number(const Operation& row, const Parameter& parameter) {
  Literals& literals = operands_.literals();
  const auto up_to = [&](std::int64_t most) {
    return std::max(parameter.min, literals.size(static_cast<std::uint32_t>(std::min(most, parameter.max))));
  };
  if (parameter.max == handle_count - 1) return handle(row.family, opener_of(row.op).has_value());
  if (parameter.min < 0) {
    const std::int64_t wide = std::int64_t{1} << random_.among({4, 16, 20, 32, 32, 40});
    return random_.among<std::int64_t>({1, 1, 1, 1, 1, -1, 2, 7, wide, wide, random_.between(-64, 64)});
  }
  switch (row.op) {
    case Op::zv_hash:
      return parameter.max < 256 ? random_.between(parameter.min, parameter.max) : random_.below(1U << 16);
    case Op::zv_fail_allocation:
      if (parameter.max == 1) return random_.one_in(5) ? 1 : 0;
      return random_.one_in(2) ? 1 : random_.any_magnitude(12);
    case Op::zv_memory_limit:
      return up_to(std::int64_t{4} << 20);
    case Op::zv_calloc:
      // A product that wraps, or a small one.
      if (&parameter != &row.parameter(1)) break;
      return random_.one_in(8) ? (parameter.max >> random_.between(1, 8)) + random_.below(3)
                               : random_.below(5);
    default:
      break;
  }
  if (parameter.max < 32) return random_.between(parameter.min, parameter.max);
  if (row.family == Family::heap) return up_to(std::int64_t{scale_} * bytes_per_element);
  return up_to(row.op == Op::zv_reserve ? std::int64_t{scale_} * 4
               : row.op == Op::zv_nest  ? scale_ / 4 + 1
                                        : scale_);
}

std::int64_t Composer::handle(Family family, bool should_be_open) {
  const std::int64_t drawn = random_.below(swarm_.handles);
  for (std::int64_t step = 0; should_be_open && step < handle_count; ++step) {
    const std::int64_t candidate = (drawn + step) % handle_count;
    if (!guess_.is_open(family, candidate)) continue;
    if (family == Family::cursor && guess_.walked_by(candidate) != "this")
      operands_.set_focus(guess_.walked_by(candidate));
    return candidate;
  }
  return drawn;
}

Statement Composer::redraw(const Statement& statement) {
  const Operation& row = operation(statement.op);
  Statement changed = statement;
  if (statement.store != Store::discard && (statement.operands.empty() || random_.one_in(2))) {
    changed.target = operands_.target(row.result);
    return changed;
  }
  if (statement.operands.empty() || statement.op == Op::call) return compose(statement.op);
  const std::span<Operand> operands = arena_.copy(statement.operands);
  const std::size_t index = random_.below(operands.size());
  const Located subject{{}, &guess_.variable(operands[0].place.name)};
  operands[index] = operand(row, index, subject);
  changed.operands = operands;
  return changed;
}

}  // namespace zvfuzz
