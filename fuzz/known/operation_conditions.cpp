// Says which conditions an operation meets.
#include "fuzz/known/operation_conditions.hpp"

#include <algorithm>
#include <cmath>

#include "fuzz/known/value_conditions.hpp"
#include "fuzz/program/parts.hpp"

namespace zvfuzz {
namespace {

using oracle::Array;

// The array that a value is, or that a reference holds; null if there is none.
Array* array_in(Cell cell) {
  if (cell.is(Type::array)) return cell.block<Array>();
  if (!cell.is(Type::reference)) return nullptr;
  const oracle::Value& value = cell.block<oracle::Reference>()->value;
  return value.is(oracle::Type::array) ? &value.array() : nullptr;
}

bool has_same_keys(Array& left, Array& right) {
  return std::equal(left.table.begin(), left.table.end(), right.table.begin(), right.table.end(),
                    [](const auto& one, const auto& other) { return one.second.key == other.second.key; });
}

// The stepper's reasons for the Errors that older versions do not throw.
constexpr auto failures = std::to_array<std::pair<std::string_view, Condition>>({
    {"an argument is not an array", "argument-of-wrong-type"},
    {"an argument has the wrong type", "argument-of-wrong-type"},
    {"only an array or null takes an element", "element-of-scalar-written"},
    {"only an array has elements to unset", "element-of-scalar-unset"},
    {"only an object takes a property", "property-of-scalar-written"},
    {"an array or object cannot be a key", "illegal-key"},
    {"the next key is taken", "next-key-taken"},
    {"a string offset must be an integer", "illegal-string-offset"},
    {"an empty string has no byte to assign", "empty-string-assigned-to-offset"},
    {"the values are recursive", "recursive-values-compared"},
    {"these cannot be added", "non-number-added"},
});

// Whether it has a `->$name` or a `$$name`.
bool names_at_run_time(const Statement& statement) {
  return std::ranges::any_of(Parts({&statement, 1}).places, [](const Place* place) {
    return place->name_source != nullptr ||
           std::ranges::contains(place->steps, Step::Kind::variable_property, &Step::kind);
  });
}

// Whether it has a `->property->$name`.
bool names_in_property(const Statement& statement) {
  const auto has_one = [](const Place& place) {
    return std::ranges::adjacent_find(place.steps, [](const Step& outer, const Step& inner) {
             return outer.is_property() && inner.kind == Step::Kind::variable_property;
           }) != place.steps.end();
  };
  return has_one(statement.target) || std::ranges::any_of(statement.operands, has_one, &Operand::place);
}

}  // namespace

void OperationConditions::began(const Statement& statement, bool in_script) {
  if (in_script) scripted_.push_back(&statement);
  unsets_property_ |= statement.op == Op::unset && !statement.operands[0].place.steps.empty() &&
                      statement.operands[0].place.steps.back().is_property();
  if (!running_.empty()) interrupted(running_.back(), statement);
  arrays_.within_property_assignment = std::ranges::any_of(running_, &Frame::assigns_container);
  running_.push_back({&statement, in_script, oracle_->scheduled_destructors()});
  arrays_.names_in_property = names_in_property(statement);
  if (statement.op == Op::gc_collect_cycles) arrays_.starts_collection();
}

void OperationConditions::reorder_scripts() {
  for (const Statement* const statement : scripted_) may_run_script_half_way(*statement, true);
  if (unsets_property_) holdings_.hold("object-freed-during-unset");
}

void OperationConditions::may_run_script_half_way(const Statement& statement, bool in_script) {
  if (statement.store == Store::concat) holdings_.hold("script-during-concatenation");
  // The subject uses the result of any splice outside a script.
  if (statement.op == Op::array_splice && statement.store == Store::discard && in_script)
    holdings_.hold("script-during-discarded-splice");
}

// A destructor's script runs in the middle of the frame's statement.
void OperationConditions::interrupted(const Frame& frame, const Statement& by) {
  if (by.op == Op::gc_collect_cycles) holdings_.hold("collection-during-statement");
  may_run_script_half_way(*frame.statement, frame.in_script);
  if (frame.assigns_container) holdings_.hold("script-during-property-assignment");
  if (frame.wrote_element_of_object) holdings_.hold("script-during-refused-element");
  if (frame.statement->store == Store::assign || frame.statement->op == Op::reference)
    holdings_.hold("script-during-assignment");
  if (frame.statement->op == Op::gc_collect_cycles) holdings_.hold("script-during-collection");
}

void OperationConditions::setting_property(Cell object, Cell value) {
  running_.back().object = object.block<oracle::Object>();
  running_.back().assigns_container = value.type > Type::string;
}

void OperationConditions::using_offset(Cell key) {
  running_.back().drops_result = true;
  check_read_as_number(key, holdings_);
  if (is_spaced_number(key)) holdings_.hold("spaced-number-used");
}

void OperationConditions::making_string(Cell value) {
  const double size = value.is(Type::real) ? std::fabs(value.real()) : 0;
  if (size >= 1e14 && size < 1e15 && std::fmod(size, 100) == 5)
    holdings_.hold("float-rounded-down-to-a-zero");
}

void OperationConditions::ended() {
  const Frame frame = running_.back();
  running_.pop_back();
  if (frame.popped != nullptr && (frame.drops_result || frame.statement->store == Store::concat))
    arrays_.dropped(*frame.popped);
  if (frame.statement->op == Op::gc_collect_cycles &&
      frame.scheduled_destructors != oracle_->scheduled_destructors()) {
    holdings_.hold("collection-runs-destructor");
  }
  // A store into an element, or a script, could move the loop again.
  if (frame.yielded_key && frame.statement->target.steps.empty() && scripted_.empty() && !frame.drops_result)
    holdings_.loop_is_seen();
  if (frame.object == nullptr || frame.object->holders != 0) return;
  if (frame.statement->op == Op::unset) holdings_.hold("object-freed-during-unset");
}

void OperationConditions::made_array_literal(Cell array) {
  holdings_.widen_to_statement(*array_in(array));
  if (array_in(array)->table.empty()) array_in(array)->notes |= history::began_empty;
}

void OperationConditions::operating(std::span<const Cell> arguments) {
  const Op op = running_.back().statement->op;
  if (arguments.empty()) return;
  check_values(op, arguments, holdings_);
  for (const Cell argument : arguments) {
    if (op == Op::call || op == Op::strlen || op == Op::substr) making_string(argument);
    Array* const array = array_in(argument);
    if (array == nullptr) continue;
    const bool sorts_in_vain = operation(op).family == Family::sort && array->table.size() == 1;
    if (op == Op::zv_compact || op == Op::zv_reserve || sorts_in_vain) may_close_holes(*array, holdings_);
    // Whatever copies its elements unwraps the references that are lone in PHP.
    if (has(*array, history::copied_early)) holdings_.used(*array, false);
  }
}

void OperationConditions::operated(std::span<const Cell> arguments, Cell result) {
  const Op op = running_.back().statement->op;
  const bool met_recursion = running_.back().met_recursion;
  if (met_recursion || result.is(Type::boolean)) check_swapped(op, arguments, met_recursion, holdings_);
  if ((op == Op::array_pop || op == Op::array_shift) && (result.is(Type::array) || result.is(Type::object))) {
    running_.back().popped = result.block<oracle::Counted>();
  }
  running_.back().yielded_key = op == Op::zv_cursor_next && !result.is_nullish();
  check_result(op, arguments, result, holdings_);
  if (op == Op::to_object || op == Op::to_array || op == Op::clone) converted(arguments[0], result);
  if (op == Op::array_splice) converted(arguments.back(), {});
  if (operation(op).family == Family::sort && oracle_->order_is_open())
    check_open_sort(arguments[0], holdings_);
  // The store then goes through the sorted array, or takes an element that looks like the expected one.
  const Statement& statement = *running_.back().statement;
  const Family family = operation(op).family;
  if ((family == Family::sort && !statement.target.steps.empty()) ||
      (family == Family::pointer && statement.store != Store::discard && result.type > Type::string)) {
    if (const Array* const array = array_in(arguments[0])) holdings_.widen_to_statement(*array);
  }
  if (result.is(Type::array)) derived(op, arguments, *array_in(result));
  if (family == Family::pointer && arguments[0].is(Type::reference)) {
    if (Array* const array = array_in(arguments[0])) array->notes &= ~history::pointer_on_hole;
  }
}

void OperationConditions::converted(Cell argument, Cell result) {
  for (const Cell each : {argument, result}) {
    const oracle::Object* const object = each.is(Type::object) ? each.block<oracle::Object>() : nullptr;
    if (object != nullptr && object->declared.empty()) arrays_.shared_properties(*object);
  }
  if (argument.is(Type::array) && result.is(Type::object)) {
    Array& array = *array_in(argument);
    if (array.table.empty() && array.next_key != Array::no_next_key) array.notes |= history::cast_while_empty;
  }
}

void OperationConditions::derived(Op op, std::span<const Cell> arguments, Array& result) {
  if (result.table.empty() && result.holders == 1) result.notes |= history::began_empty;
  if (op == Op::array_splice) {
    Array& spliced = *array_in(arguments[0]);
    holdings_.spliced(spliced, result);
    if (arguments.size() > 3 && arguments[3].is(Type::array))
      holdings_.spliced(*array_in(arguments[3]), spliced);
  }
  if (op == Op::to_array && arguments[0].is(Type::object) && has(result, history::cast_while_empty)) {
    holdings_.hold("emptied-array-cast-to-object-and-back", &result);
  }
  for (const Cell argument : arguments) {
    if (!argument.is(Type::array) || !has_same_keys(*array_in(argument), result)) continue;
    if (op == Op::array_values) returned_argument("values-of-list", *array_in(argument), result);
    if (op == Op::array_keys && result.table.empty()) {
      returned_argument("keys-of-empty-array", *array_in(argument), result);
    }
    if (op == Op::array_merge && arguments.size() == 2) {
      returned_argument("merged-with-empty-array", *array_in(argument), result);
    }
  }
  if (op == Op::array_merge && !arguments.empty() && array_in(arguments[0])->table.empty() &&
      result.next_key == Array::no_next_key)
    holdings_.hold("merged-onto-empty-array", &result);
}

// In PHP the two are one table, so the result has the argument's history, and its loops.
void OperationConditions::returned_argument(Condition condition, Array& argument, Array& result) {
  argument.notes |= history::copied_early;
  holdings_.hold(condition, &argument);
  result.notes |= argument.notes;
  holdings_.hold(condition, &result);
}

void OperationConditions::failed(std::string_view reason) {
  running_.back().drops_result = true;
  running_.back().met_recursion = reason == "the values are recursive";
  running_.back().wrote_element_of_object = reason == "an object takes no element";
  for (const auto& [why, condition] : failures) {
    if (reason == why) holdings_.hold(condition);
  }
  if (reason == "an object cannot become a string" && names_at_run_time(*running_.back().statement)) {
    holdings_.hold("object-used-as-name");
    if (names_in_property(*running_.back().statement)) holdings_.hold("named-property-added-through-itself");
  }
}

}  // namespace zvfuzz
