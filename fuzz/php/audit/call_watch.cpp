// The zend_execute_internal hook. A fatal error jumps out of these frames, so they own nothing during a call.
#include "fuzz/php/audit/call_watch.hpp"

#include <zend_exceptions.h>

#include <algorithm>
#include <bit>

#include "fuzz/php/calls/malloc_watch.hpp"

namespace zvfuzz::calls {
namespace {

CallWatch* watch = nullptr;

// A callee that has cost this many processes by being slow gets no more large numbers.
constexpr std::uint32_t max_restarts = 2;
// A call that allocates this much takes as long as hundreds of others.
constexpr std::size_t heavy_bytes = std::size_t{256} << 10;

bool is_type_error(const zend_object* exception) {
  return exception != nullptr && instanceof_function(exception->ce, zend_ce_type_error);
}

// It is an Error's first property.
std::string_view message_of(zend_object* error) {
  const zval* message = OBJ_PROP_NUM(error, 0);
  return Z_TYPE_P(message) == IS_STRING ? zend::view(Z_STR_P(message)) : std::string_view();
}

// Whether the statement can reach the handlers of an object in that place.
bool operates_on(const Statement& statement, const Place& place) {
  const bool only_moves = statement.op == Op::value || statement.op == Op::reference ||
                          statement.op == Op::unset || statement.op == Op::isset ||
                          &place == &statement.target;
  if (statement.op == Op::call && &place != &statement.target)
    return statement.callee == "zv_each" || statement.callee == "zv_revive";
  return !only_moves || !place.steps.empty();
}

// PHP refuses that, but in a shape a literal is a function's result, which it lets pass.
bool passes_literal_by_reference(const Statement& call, const Callee& callee) {
  const std::span arguments = call.operands.subspan(call.call_kind == CallKind::method ? 1 : 0);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Formal* formal = callee.formal(index);
    if (formal != nullptr && formal->by_reference && arguments[index].kind != Operand::Kind::place)
      return true;
  }
  return false;
}

const zend_class_entry* class_in(const Place& place) {
  zval* value = zend_hash_str_find(&EG(symbol_table), place.name.data(), place.name.size());
  if (value == nullptr) return nullptr;
  ZVAL_DEREF(value);
  return Z_TYPE_P(value) == IS_OBJECT ? Z_OBJCE_P(value) : nullptr;
}

}  // namespace

CallWatch::CallWatch(Reflection& reflection, Requests& requests, CallTable table,
                     std::span<std::uint8_t> features)
    : reflection_(reflection), requests_(requests), table_(table), features_(features) {
  watch = this;
  zend_execute_internal = on_call;
}

void CallWatch::take_in(const Finding& finding) { table_.take_in(row(*input.culprit), finding); }

void CallWatch::note_leftovers(bool has_leftovers) {
  if (input.known_leaks > 0) return;
  for (const std::size_t number : input.callees) table_.rows[number].note_input(has_leftovers);
}

void CallWatch::start_input() {
  table_.inputs->fetch_add(1, std::memory_order_relaxed);
  std::vector<std::size_t> callees = std::move(input.callees);
  callees.clear();
  input = {.culprit = borrows != nullptr ? &engine_ : nullptr, .callees = std::move(callees)};
}

// For the statements that run an extension's code without calling a function of it.
Callee* CallWatch::callee_for(const Statement& statement) {
  if (reflection_.catalogue.ancestors.empty()) return nullptr;
  if (statement.op == Op::call && statement.call_kind == CallKind::construct) {
    std::string name(statement.callee);
    zend_str_tolower(name.data(), name.size());
    const void* type = zend_hash_str_find_ptr(CG(class_table), name.data(), name.size());
    return type == nullptr ? nullptr : reflection_.constructor(static_cast<const zend_class_entry*>(type));
  }
  const auto operators_at = [&](const Place& place) {
    const zend_class_entry* type =
        !place.name.empty() && operates_on(statement, place) ? class_in(place) : nullptr;
    return type == nullptr ? nullptr : reflection_.operators(type);
  };
  Callee* callee = operators_at(statement.target);
  for (const Operand& operand : statement.operands) {
    if (callee == nullptr && operand.kind == Operand::Kind::place) callee = operators_at(operand.place);
  }
  return callee;
}

bool CallWatch::run(const Statement& statement) {
  input.statement = &statement;
  has_left_ = false;
  if (borrows != nullptr && !holders_.between_calls()) borrows->note(holders_, nullptr);
  Callee* callee = callee_for(statement);
  if (callee != nullptr && !enter(*callee)) return false;
  const bool done = requests_.run(statement);
  if (callee != nullptr && !has_left_) {
    leave(*callee, done, static_cast<std::uint64_t>(statement.op) << 1 | (done ? 1 : 0));
    check_variables(callee);
  }
  return done;
}

void CallWatch::check_variables(const Callee* callee) {
  if (input.damage || requests_.has_failed || input.culprit == nullptr) return;
  input.damage = holders_.between_calls();
  if (!input.damage && borrows != nullptr) borrows->note(holders_, callee);
}

// The more often a callee has been costly, the more seldom it gets the chance, so that the others get their
// time.
bool CallWatch::affords_large_numbers(const CallRow& shared) {
  const std::uint64_t one_in = std::min<std::uint64_t>(shared.heavy_calls + shared.cut_short, 256) + 1;
  return borrows != nullptr || (shared.restarts < max_restarts && ++large_inputs_ % one_in == 0);
}

bool CallWatch::enter(Callee& callee) {
  CallRow& shared = row(callee);
  input.is_refused = !table_.may_repeat(shared, callee.kind == CallKind::construct) ||
                     (*requests_.saw_large_number && !affords_large_numbers(shared));
  if (input.is_refused) return false;
  input.culprit = &callee;
  record_comparisons(&callee.compared);
  input.is_in_extension = true;
  spent_before_ = requests_.spent_bytes();
  // A replay blames the last call that leaks, so a known one after the others would hide theirs.
  constexpr std::uint64_t any_number = UINT32_MAX;
  if (shared.leaks_per_call > 0)
    input.known_leaks += input.has_new_suspect ? any_number : shared.leaks_per_call.load();
  input.has_new_suspect |= shared.leaks_per_call == 0;
  ++input.calls;
  shared.calls.fetch_add(1, std::memory_order_relaxed);
  return true;
}

void CallWatch::leave(const Callee& callee, bool is_parsed, std::uint64_t feature) {
  const std::size_t number = reflection_.catalogue.number(callee);
  has_left_ = true;
  input.is_in_extension = false;
  record_comparisons(nullptr);
  features_[((feature << 16 | number) * 0x9e3779b97f4a7c15 >> 32) % features_.size()] = 1;
  if (requests_.spent_bytes() - spent_before_ > heavy_bytes) ++table_.rows[number].heavy_calls;
  if (!is_parsed) return;
  table_.rows[number].parsed.fetch_add(1, std::memory_order_relaxed);
  if (!std::ranges::contains(input.callees, number)) input.callees.push_back(number);
}

void CallWatch::on_call(zend_execute_data* call, zval* result) {
  const Statement* statement = watch->input.statement;
  if (statement == nullptr || statement->op != Op::call) return execute_internal(call, result);
  const zend_function* function = call->func;
  const bool is_direct = watch->requests_.is_direct(call);
  if (is_direct && statement->call_kind == CallKind::construct && function->common.scope != nullptr) {
    Callee* callee = watch->reflection_.constructor(Z_OBJCE(call->This));
    return callee != nullptr ? watch->audit(*callee, call, result) : execute_internal(call, result);
  }
  const bool may_be_ours = function->internal_function.module == &watch->reflection_.module;
  Callee* callee = may_be_ours ? watch->reflection_.callee(function) : nullptr;
  if (callee == nullptr) return execute_internal(call, result);
  if (is_direct && watch->enter(*callee)) return watch->audit(*callee, call, result);

  // A string that happens to name a function must not get round --only and --skip as a callback.
  const zend_function* caller = call->prev_execute_data->func;
  const bool is_callback =
      function->common.scope == nullptr && caller != nullptr && !ZEND_USER_CODE(caller->type);
  if (!is_direct && !is_callback) return execute_internal(call, result);
  zend_throw_error(nullptr, "zvfuzz does not make this call");
}

void CallWatch::audit(Callee& callee, zend_execute_data* call, zval* result) {
  if (passes_literal_by_reference(*input.statement, callee)) {
    zend_throw_error(nullptr, "a literal cannot be passed by reference");
    return leave(callee, false, 0);
  }
  // Parameter parsing converts arguments where they lie.
  std::array<unsigned, max_operands> sorts{};
  const std::uint32_t count = std::min<std::uint32_t>(ZEND_CALL_NUM_ARGS(call), max_operands);
  for (std::uint32_t index = 0; index < count; ++index)
    sorts[index] = sort_of(ZEND_CALL_ARG(call, index + 1));
  arguments_.before(call, callee);
  if (arguments_.are_large()) *requests_.saw_large_number = true;
  const std::size_t blocks_before = zend::heap().blocks().size();
  [[maybe_unused]] const std::uint64_t warnings_before = requests_.warnings;

  const std::size_t mallocs_before = malloc_watch::count();
  malloc_watch::follow(true);
  fill_stack_below();
  execute_internal(call, result);
  malloc_watch::follow(false);
  if (requests_.has_failed) zend_bailout();
  if (malloc_watch::count() > mallocs_before) input.hoarders.push_back(reflection_.catalogue.number(callee));

  input.damage = holders_.after_call(call, callee, arguments_, result, borrows != nullptr);
  if (!input.damage) input.damage = arguments_.check();
  input.is_argument_damaged = input.damage && arguments_.has_part(input.damage->block);
  // The VM would go on to release what is miscounted, and bury this finding under a crash.
  if (input.damage) zend_bailout();
  if (survivors != nullptr) arguments_.name_retained(survivors->arguments);
  if (borrows != nullptr) borrows->note(holders_, &callee);
  arguments_.release_pins();
  show_to_collector(result);

  bool is_parsed = !is_type_error(EG(exception));
#if PHP_VERSION_ID < 80000
  if (requests_.warnings != warnings_before && Z_TYPE_P(result) == IS_NULL) is_parsed = false;
#endif
  if (is_parsed) learn(callee, {sorts.data(), count}, result);
  if (is_type_error(EG(exception))) callee.learn_from_complaint(message_of(EG(exception)));
  if (is_parsed && EG(exception) == nullptr && !input.broken_type &&
      (row(callee).known_slips & breaks_type) == 0) {
    if (const std::optional<std::string> declared = broken_return_type(call->func, result)) {
      input.broken_type = {.kind = Kind::mismatch,
                           .topic = std::string(topic::return_type),
                           .message = "returns " + type_name(result) + ", but declares " + *declared};
    }
  }
  leave(callee, is_parsed, is_parsed ? feature_of(result, zend::heap().blocks().size() - blocks_before) : 0);
}

void CallWatch::learn(Callee& callee, std::span<const unsigned> sorts, const zval* result) {
  callee.accepted_counts |= 1U << sorts.size();
  for (std::size_t index = 0; index < sorts.size(); ++index) callee.accepted_sorts[index] |= sorts[index];
  if (EG(exception) != nullptr || callee.kind == CallKind::construct) return;
  callee.result.sorts |= sort_of(result);
  if (Z_TYPE_P(result) == IS_STRING) reflection_.catalogue.add_sample(zend::view(Z_STR_P(result)));
  // What merely hands back any value is no way to get an object of one class.
  const bool returns_anything =
      (callee.result.sorts & sort::string) != 0 && (callee.result.sorts & sort::array) != 0;
  if (Z_TYPE_P(result) != IS_OBJECT || returns_anything) return;
  const std::string_view name = zend::view(Z_OBJCE_P(result)->name);
  std::vector<std::string>& classes = callee.result.classes;
  if (reflection_.catalogue.ancestors.contains(name) && !std::ranges::contains(classes, name)) {
    classes.emplace_back(name);
  }
}

// All that guides the search in an extension without instrumentation: how the call ended, and how much it
// did.
std::uint64_t CallWatch::feature_of(const zval* result, std::size_t blocks_made) const {
  std::uint64_t outcome = Z_TYPE_P(result);
  std::size_t size = 0;
  if (Z_TYPE_P(result) == IS_STRING) size = Z_STRLEN_P(result);
  if (Z_TYPE_P(result) == IS_ARRAY) size = zend_hash_num_elements(Z_ARR_P(result));
  if (EG(exception) != nullptr) outcome = 16 + ZSTR_LEN(EG(exception)->ce->name);
  const auto magnitude = [](std::size_t number) {
    return std::min<std::uint64_t>(std::bit_width(number), 7);
  };
  return (outcome << 3 | magnitude(size)) << 3 | magnitude(blocks_made);
}

}  // namespace zvfuzz::calls
