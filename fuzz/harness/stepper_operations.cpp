// The step of each operation, apart from those on arrays.
#include <algorithm>

#include "fuzz/harness/stepper.hpp"

namespace zvfuzz {
namespace {

bool is_container(Cell value) { return value.is(Type::array) || value.is(Type::object); }

// Sizes a value as a dump or a comparison walks it: a shared array counts each time that it is met.
class Walk final : public Visitor {
 public:
  explicit Walk(StepContext& context) : context_(context) {}

  bool visit(Cell /*key*/, Cell value) override {
    const std::size_t text = value.is(Type::string) ? context_.machine.bytes(value).size() : 0;
    if (!context_.charge(1 + (depth_ + text) / 16)) return false;
    if (++steps_ > context_.walk_limit + 4 * context_.filled) {
      context_.give_up("a value to dump, compare or intern has too many paths through it");
      return false;
    }
    const std::span<const std::uint64_t> path = std::span(path_).first(depth_);
    if (!is_container(value) || std::ranges::contains(path, value.bits)) return true;
    if (depth_ == max_walk_depth) {
      context_.give_up("a value to dump, compare or intern is more than 1,000 deep");
      return false;
    }
    path_[depth_++] = value.bits;
    context_.machine.visit(value, false, *this);
    --depth_;
    return !context_.stopped();
  }

 private:
  StepContext& context_;
  std::array<std::uint64_t, max_walk_depth> path_;  // uninitialised past the depth
  std::size_t depth_ = 0;
  std::size_t steps_ = 0;
};

// PHP walks an object's properties for these, in ways that the model leaves out.
bool accepts_object(Op op) { return operation(op).family == Family::pointer || op == Op::zv_cursor_open; }

}  // namespace

bool Stepper::can_walk(Cell value) { return !is_container(value) || Walk(context_).visit({}, value); }

Owned Stepper::operate(const Statement& statement) {
  const Op op = statement.op;
  const std::span<const Operand> operands = statement.operands;
  if (op == Op::value) return places_.evaluate(operands[0]);
  if (op == Op::reference) return places_.make_reference(operands[0].place);
  if (op == Op::isset) return places_.isset(operands[0].place);
  if (op == Op::unset) {
    places_.unset(operands[0].place);
    return {};
  }
  if (accepts_object(op) && operands.back().kind == Operand::Kind::place &&
      places_.peek(operands.back().place).value.is(Type::object)) {
    return context_.skip(objects_not_walked);
  }

  const Operation& row = operation(op);
  Arguments arguments(context_, statement);
  if (!arguments.evaluate(places_, row)) return {};
  if (context_.watcher == nullptr) return on_arguments(row, arguments);
  context_.watcher->operating(arguments.from(0));
  Owned result = on_arguments(row, arguments);
  context_.watcher->operated(arguments.from(0), *result);
  return result;
}

Owned Stepper::on_arguments(const Operation& row, Arguments& arguments) {
  const Op op = row.op;
  if (row.family == Family::cursor) return on_cursor(op, arguments);
  if (!row.parameters.empty() && row.parameters[0].role == Role::write_place)
    return change_array(op, arguments);
  return on_values(op, arguments);
}

Owned Stepper::on_values(Op op, Arguments& arguments) {
  const auto cast = [&](Type type) { return context_.fallible().cast(arguments[0], type); };
  switch (op) {
    case Op::to_bool:
      return cast(Type::boolean);
    case Op::to_int:
      return cast(Type::integer);
    case Op::to_float:
      return cast(Type::real);
    case Op::to_string:
      return places_.to_string(arguments[0]);
    case Op::to_array:
      return cast(Type::array);
    case Op::to_object:
      return cast(Type::object);
    case Op::concat:
      return concat(arguments[0], arguments[1]);
    case Op::add:
      return context_.or_error(context_.fallible().binary(op, arguments[0], arguments[1]),
                               "these cannot be added");
    case Op::equal:
    case Op::identical:
    case Op::compare:
      if (arguments[0].is(arguments[1].type) && !can_walk(arguments[0])) return {};
      return context_.or_error(context_.fallible().binary(op, arguments[0], arguments[1]),
                               "the values are recursive");
    case Op::clone:
      if (!arguments[0].is(Type::object)) return context_.error("only an object can be cloned");
      return context_.fallible().clone(arguments[0]);
    case Op::call:
      return call(arguments);
    case Op::strlen: {
      const Cell text = arguments.as(0, Type::string);
      if (context_.stopped()) return {};
      return Owned::scalar(Cell::of_integer(static_cast<std::int64_t>(machine_.bytes(text).size())));
    }
    case Op::substr: {
      const Cell text = arguments.as(0, Type::string);
      const std::int64_t offset = arguments.as(1, Type::integer).integer();
      const std::optional<std::int64_t> length = arguments.optional_integer(2);
      return context_.stopped() ? Owned{} : context_.fallible().substr(text, offset, length);
    }
    case Op::var_dump:
    case Op::zv_debug_dump:
      for (const Cell value : arguments.from(0)) {
        if (!can_walk(value)) break;
        context_.fallible().dump(value, op == Op::zv_debug_dump, context_.seen->output);
      }
      return {};
    case Op::zv_nest:
      return nest(arguments.take(0), arguments.number(1));
    case Op::zv_intern:
      return can_walk(arguments[0]) ? context_.fallible().intern(arguments[0]) : Owned{};
    case Op::array_merge:
      return merge(arguments);
    case Op::count:
    case Op::array_key_exists:
    case Op::current:
    case Op::key:
    case Op::array_slice:
    case Op::array_keys:
    case Op::array_values:
    case Op::zv_iterate:
      return read_array(op, arguments);
    default:
      return on_engine(op, arguments);
  }
}

Owned Stepper::on_engine(Op op, Arguments& arguments) {
  const auto number = [&](std::size_t i) { return arguments.number(i); };
  switch (op) {
    case Op::gc_collect_cycles:
      machine_.collect_cycles();
      break;
    case Op::zv_gc_threshold:
      machine_.set_collection_threshold(number(0));
      break;
    case Op::zv_addref:
      held_[number(0)] = share(machine_, arguments[1]);
      break;
    case Op::zv_release:
      return held_[number(0)] ? std::move(held_[number(0)]) : Owned::scalar(Cell::null());
    case Op::zv_alloc:
      raw_blocks_.allocate(number(0), number(1), number(2) != 0);
      break;
    case Op::zv_calloc:
      raw_blocks_.allocate_zeroed(number(0), number(1), number(2), number(3) != 0);
      break;
    case Op::zv_realloc:
      raw_blocks_.reallocate(number(0), number(1));
      break;
    case Op::zv_strdup:
      if (const Cell text = arguments.as(1, Type::string); !context_.stopped()) {
        raw_blocks_.duplicate(number(0), machine_.bytes(text), number(2) != 0);
      }
      break;
    case Op::zv_free:
      raw_blocks_.free(number(0));
      break;
    case Op::zv_memory_limit:
      machine_.set_memory_limit(number(0));
      break;
    case Op::zv_fail_allocation:
      machine_.fail_allocation(number(0), number(1) != 0);
      break;
    case Op::zv_end_request:
      restart_request();
      break;
    case Op::zv_on_destruct:
      if (summarise(arguments[0]) != Summary::of_object("Node"))
        return context_.error("only a Node takes a script");
      node(arguments[0]).script = arguments.statement().operands[1].script;
      break;
    case Op::zv_resource:
      return context_.fallible().open_resource();
    case Op::zv_close:
      context_.or_error(arguments[0].is(Type::resource) && machine_.close_resource(arguments[0]),
                        "that is not an open resource");
      break;
    case Op::zv_enter:
      context_.fallible().enter_call();
      ++calls_;
      break;
    case Op::zv_leave:
      if (calls_ == 0) break;
      --calls_;
      machine_.leave_call();
      break;
    case Op::zv_global:
      if (const Cell name = arguments.as(0, Type::string); !context_.stopped()) {
        context_.or_error(context_.fallible().bind_global(machine_.bytes(name)), "$this cannot be changed");
      }
      break;
    default:  // zv_hash, which `start` has read
      break;
  }
  return {};
}

Owned Stepper::call(Arguments& arguments) {
  const Callable& callable = *find_fixture(arguments.statement());
  const bool is_method = callable.kind == CallKind::method;
  if (is_method && !arguments[0].is(Type::object)) return context_.error("only an object has methods");
  const std::span<const Cell> passed = arguments.from(is_method ? 1 : 0);
  return context_.or_error(context_.fallible().call(callable, is_method ? arguments[0] : Cell{}, passed),
                           "there is no such method, or it refuses the arguments");
}

Owned Stepper::concat(Cell left, Cell right) {
  const Owned head = places_.to_string(left);
  const Owned tail = head ? places_.to_string(right) : Owned{};
  if (!tail) return {};
  if (machine_.bytes(*head).size() + machine_.bytes(*tail).size() > max_string_size) {
    return context_.give_up(string_too_long);
  }
  return context_.fallible().concat(*head, *tail);
}

Owned Stepper::nest(Owned value, std::size_t depth) {
  context_.seen->bulk_elements += depth;
  for (; depth > 0; --depth) {
    Owned outer = context_.fallible().new_array();
    context_.fallible().build(outer, {}, std::move(value));
    value = std::move(outer);
  }
  return value;
}

}  // namespace zvfuzz
