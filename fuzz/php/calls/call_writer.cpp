// Chooses a call's receiver and arguments, and keeps a guess at what each variable holds.
#include "fuzz/php/calls/call_writer.hpp"

#include <bit>

namespace zvfuzz::calls {
namespace {

unsigned sort_of(const Operand& operand) {
  static_assert(sort::string == 1U << static_cast<unsigned>(Scalar::Kind::string));
  return operand.kind == Operand::Kind::scalar ? 1U << static_cast<unsigned>(operand.scalar.kind)
                                               : sort::array;
}

}  // namespace

void CallWriter::add(const Statement& statement) {
  output_.push_back(statement);
  if (statement.op == Op::zv_end_request) guesses_ = {};
  const bool unsets = statement.op == Op::unset;
  const Place& target = unsets ? statement.operands[0].place : statement.target;
  if ((!unsets && statement.store != Store::assign) || guess(target) == nullptr) return;
  Guess now = unsets ? Guess{} : guess_result(statement);
  now.is_needed = guess(target.name).is_needed;
  guess(target.name) = now;
}

CallWriter::Guess CallWriter::guess_result(const Statement& statement) const {
  if (const Callee* callee = callee_of(statement)) {
    return {callee->result.sorts == 0 ? sort::any : callee->result.sorts, callee->result.classes, true};
  }
  switch (statement.op) {
    case Op::value:
    case Op::reference:
    case Op::clone:
    case Op::zv_intern: {
      const Operand& source = statement.operands[0];
      if (source.kind == Operand::Kind::place)
        return guess(source.place) ? *guess(source.place) : Guess{sort::null};
      Guess literal{sort_of(source)};
      if (!source.elements.empty() && source.elements[0].has_key) literal.key = source.elements[0].key;
      return literal;
    }
    case Op::call:
    case Op::to_object:
      return {sort::object};
    default:
      return {operation(statement.op).result == Hint::array ? sort::array : sort::string};
  }
}

const CallWriter::Guess* CallWriter::guess(const Place& place) const {
  if (place.name.size() != 1 || !place.steps.empty()) return nullptr;
  const auto number = static_cast<std::size_t>(place.name[0] - 'a');
  return number < guesses_.size() ? &guesses_[number] : nullptr;
}

const Callee* CallWriter::callee_of(const Statement& statement) const {
  if (statement.op != Op::call) return nullptr;
  const Guess* self = statement.call_kind == CallKind::method ? guess(statement.operands[0].place) : nullptr;
  const bool knows_class = self != nullptr && !self->classes.empty();
  return catalogue_.find(statement, knows_class ? self->classes[0] : std::string_view());
}

bool CallWriter::is_futile(const Statement& call, const Callee& callee) const {
  const std::size_t first = call.call_kind == CallKind::method ? 1 : 0;
  const std::size_t count = call.operands.size() - first;
  if (callee.accepted_counts != 0 && (callee.accepted_counts >> count & 1) == 0) return true;
  for (std::size_t index = 0; index < call.operands.size(); ++index) {
    const Guess* held = guess(call.operands[index].place);
    const Formal* formal = index < first ? nullptr : callee.formal(index - first);
    if (held != nullptr && held->sorts == 0 && (formal == nullptr || !formal->by_reference)) return true;
  }
  return false;
}

bool CallWriter::suits(unsigned sorts, std::span<const std::string> classes, const Wanted& wanted) const {
  const unsigned common = sorts & wanted.sorts & ~sort::null;
  if (common != sort::object || wanted.classes.empty()) return common != 0;
  // A declared result may be an interface of the class that it really has.
  return std::ranges::find_first_of(classes, wanted.classes, [this](const auto& has, const auto& needs) {
           return catalogue_.is_a(has, needs) || catalogue_.is_a(needs, has);
         }) != classes.end();
}

void CallWriter::begin() {
  for (Guess& each : guesses_) each.is_needed = false;
}

Place CallWriter::fresh_variable() {
  const auto is_free = [](const Guess& each) { return each.sorts == 0 && !each.is_needed; };
  auto number = static_cast<std::size_t>(std::ranges::find_if(guesses_, is_free) - guesses_.begin());
  for (int tries = 0; tries < 8 && (number == names.size() || guesses_[number].is_needed); ++tries) {
    number = random_.below(names.size());
  }
  guesses_[number].is_needed = true;
  return {.name = names[number]};
}

// Results weigh more, so that one call feeds the next.
std::optional<Place> CallWriter::find_variable(const Wanted& wanted) {
  std::optional<Place> found;
  unsigned total = 0;
  for (const std::string_view name : names) {
    const Guess& each = guess(name);
    if (!suits(each.sorts, each.classes, wanted)) continue;
    const unsigned weight = each.is_result ? 3 : 1;
    total += weight;
    if (random_.below(total) < weight) found = {.name = name};
  }
  if (found) guess(found->name).is_needed = true;
  return found;
}

void CallWriter::call(const Callee& callee) {
  begin();
  if (callee.is_operators()) return operate_on(receiver(callee));
  write_call(callee,
             callee.kind == CallKind::construct || (callee.result.sorts != sort::null && !random_.one_in(4)));
}

Place CallWriter::write_call(const Callee& callee, bool keeps_result) {
  const std::size_t first = callee.kind == CallKind::method ? 1 : 0;
  const std::span<Operand> operands =
      arena_.make<Operand>(std::min(first + argument_count(callee), max_operands));
  if (first == 1) operands[0] = Operand::of(receiver(callee));
  for (std::size_t index = first; index < operands.size(); ++index)
    operands[index] = argument(callee, index - first);
  const Place target = keeps_result ? fresh_variable() : Place{};
  add({Op::call, keeps_result ? Store::assign : Store::discard, callee.kind, target, callee.name, operands});
  return target;
}

void CallWriter::vary(const Statement& call, const Callee& callee) {
  begin();
  for (const Operand& operand : call.operands) {
    if (guess(operand.place) != nullptr) guess(operand.place.name).is_needed = true;
  }
  const std::size_t first = call.call_kind == CallKind::method ? 1 : 0;
  const std::size_t before = call.operands.size();
  const std::size_t wanted =
      random_.one_in(3) ? std::min(first + argument_count(callee), max_operands) : before;
  const std::span<Operand> operands = arena_.make<Operand>(wanted);
  const std::size_t replaced = wanted == before ? first + random_.below(before - first) : wanted;
  for (std::size_t index = 0; index < wanted; ++index) {
    operands[index] =
        index < before && index != replaced ? call.operands[index] : argument(callee, index - first);
  }
  Statement varied = call;
  varied.operands = operands;
  add(varied);
}

std::size_t CallWriter::argument_count(const Callee& callee) {
  // Old extensions declare no parameters, whatever they take.
  const bool is_undeclared = callee.formals.empty() && callee.accepted_counts == 0;
  if (is_undeclared ? !random_.one_in(3) : random_.one_in(40))
    return random_.below(callee.formals.size() + 5);
  const std::size_t most = callee.formals.size() + (callee.is_variadic ? 2 : 0);
  if (callee.accepted_counts == 0 || (most > 0 && random_.one_in(2))) {
    return callee.required + random_.below(most - std::min(most, callee.required) + 1);
  }
  for (;;) {
    const unsigned count = random_.below(static_cast<std::size_t>(std::bit_width(callee.accepted_counts)));
    if ((callee.accepted_counts >> count & 1) != 0) return count;
  }
}

Operand CallWriter::argument(const Callee& callee, std::size_t index) {
  scalars_.callee = &callee;
  const Formal* formal = callee.formal(index);
  Wanted wanted;
  if (formal != nullptr && formal->type.sorts != 0) {
    wanted = {formal->type.sorts, formal->type.classes};
  } else if (callee.demanded[index].sorts != 0) {
    wanted = {callee.demanded[index].sorts, callee.demanded[index].classes};
  } else if (callee.accepted_sorts[index] != 0 && !random_.one_in(4)) {
    wanted.sorts = callee.accepted_sorts[index];
  }
  const Operand operand = value(random_.one_in(20) ? Wanted{} : wanted);
  return formal != nullptr && formal->by_reference ? Operand::of(in_variable(operand)) : operand;
}

Place CallWriter::receiver(const Callee& callee) {
  const Wanted wanted{sort::object, {&callee.owner, 1}};
  if (const std::optional<Place> found = random_.one_in(10) ? std::nullopt : find_variable(wanted))
    return *found;
  return in_variable(object(wanted));
}

// Calls something of the extension's that is known to return such a value.
std::optional<Place> CallWriter::produce(const Wanted& wanted) {
  if (depth_ >= max_depth) return std::nullopt;
  const Callee* found = nullptr;
  unsigned total = 0;
  for (const Callee& callee : catalogue_.callees) {
    if (!suits(callee.result.sorts, callee.result.classes, wanted)) continue;
    const unsigned weight = callee.kind == CallKind::method ? 1 : 24;
    if (!table_.may_call(table_.rows[catalogue_.number(callee)])) continue;
    total += weight;
    if (random_.below(total) < weight) found = &callee;
  }
  if (found == nullptr) return std::nullopt;
  ++depth_;
  const Place result = write_call(*found, true);
  --depth_;
  return result;
}

void CallWriter::operate_on(const Place& object) {
  const Operand self = Operand::of(object);
  const Place part = element(
      object, random_.one_in(3) ? Step{Step::Kind::property, Scalar::of_string(scalars_.property_name())}
                                : Step{Step::Kind::key, scalars_.key()});
  switch (random_.below(9)) {
    case 0:
      make(Op::clone, {self});
      return;
    case 1:
      make(random_.among({Op::to_array, Op::to_array, Op::to_string, Op::to_int, Op::to_bool, Op::count}),
           {self});
      return;
    case 2:
      make(random_.among({Op::equal, Op::compare, Op::add}), {self, value({sort::object | sort::integer})});
      return;
    case 3:
      make(random_.among({Op::value, Op::value, Op::isset, Op::reference}), {Operand::of(part)});
      return;
    case 4:
      return run(Op::unset, {Operand::of(part)});
    case 5:
      return assign(random_.one_in(3) ? element(object, {}) : part, Op::value, {value({})});
    case 6:
      return run(Op::var_dump, {self});
    default:
      make(CallKind::function, random_.among<std::string_view>({"zv_each", "zv_each", "zv_revive"}), {self});
  }
}

void CallWriter::disturb() {
  begin();
  if (random_.one_in(12)) return run(random_.one_in(16) ? Op::zv_end_request : Op::gc_collect_cycles, {});
  const std::optional<Place> variable = find_variable({});
  if (!variable) return;
  const unsigned sorts = guess(variable->name).sorts;
  if (random_.one_in(3)) return run(Op::unset, {Operand::of(*variable)});
  if ((sorts & sort::array) != 0 && !random_.one_in(4)) return reshape(*variable);
  if ((sorts & sort::string) == 0) return assign(fresh_variable(), Op::value, {Operand::of(*variable)});
  // An encoder's output, cut short or with one byte wrong.
  const Scalar offset = Scalar::of_integer(random_.between(-8, 16));
  if (random_.one_in(2)) {
    return assign(*variable, Op::substr,
                  {Operand::of(*variable), Operand::of(Scalar::of_integer(0)), Operand::of(offset)});
  }
  const char byte = static_cast<char>(random_.bits());
  assign(element(*variable, {Step::Kind::key, offset}), Op::value,
         {Operand::of(Scalar::of_string(arena_.copy(std::string_view(&byte, 1))))});
}

Place CallWriter::element(const Place& base, const Step& step) {
  return {.name = base.name, .steps = arena_.copy<Step>({&step, 1})};
}

void CallWriter::run(Op op, std::initializer_list<Operand> operands) {
  add({.op = op, .operands = arena_.copy<Operand>(operands)});
}

void CallWriter::assign(const Place& target, Op op, std::initializer_list<Operand> operands) {
  add({.op = op, .store = Store::assign, .target = target, .operands = arena_.copy<Operand>(operands)});
}

Operand CallWriter::make(Op op, std::initializer_list<Operand> operands) {
  const Place target = fresh_variable();
  assign(target, op, operands);
  return Operand::of(target);
}

Operand CallWriter::make(CallKind kind, std::string_view callee, std::initializer_list<Operand> operands) {
  const Place target = fresh_variable();
  add({Op::call, Store::assign, kind, target, callee, arena_.copy<Operand>(operands)});
  return Operand::of(target);
}

}  // namespace zvfuzz::calls
