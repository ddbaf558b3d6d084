// Reads symbol tables, and the suspended frames of the generators that stand for cursors.
#include "fuzz/subjects/zend/variables.hpp"

#include <zend_generators.h>

#include "fuzz/subjects/zend/values.hpp"

namespace zvfuzz::zend {
namespace {

zval* library_state(std::string_view name) {
  auto* holder = static_cast<zend_class_entry*>(zend_hash_str_find_ptr(EG(class_table), ZEND_STRL("zv")));
  return zend_read_static_property(holder, name.data(), name.size(), false);
}

const zval* referent(const zval* value) {
  return value != nullptr && Z_ISREF_P(value) ? Z_REFVAL_P(value) : value;
}

const zend_array* as_array(const zval* value) {
  value = referent(value);
  return value != nullptr && Z_TYPE_P(value) == IS_ARRAY ? Z_ARR_P(value) : nullptr;
}

// The second parameter of zv_loop.
const zval* walked_variable(zend_object* loop) {
  return ZEND_CALL_ARG(reinterpret_cast<zend_generator*>(loop)->execute_data, 2);
}

// All that a generator's frame holds, as it tells the collector.
std::span<const zval> held_by(zend_object* loop) {
  zval* values = nullptr;
  int count = 0;
#if PHP_VERSION_ID >= 80000
  loop->handlers->get_gc(loop, &values, &count);
#else
  zval object;
  ZVAL_OBJ(&object, loop);
  loop->handlers->get_gc(&object, &values, &count);
#endif
  return {values, static_cast<std::size_t>(count)};
}

void report_loop(zend_object* loop, std::uint32_t cursor, HeapReport& report) {
  const Tracking collectors_buffer(false);
  Cell variable = cell_of(walked_variable(loop));
  for (const zval& value : held_by(loop)) {
    const bool is_variable = cell_of(&value) == variable;
    report.root(is_variable ? RootKind::cursor_variable : RootKind::internal, cursor, cell_of(&value));
    if (is_variable) variable = {};
  }
}

}  // namespace

void Variables::start_request() {
  calls_.clear();
  loops_ = library_state("loops");
  elements_ = library_state("elements");
}

bool Variables::leave_call() {
  if (calls_.empty()) return false;
  zend_array* left = calls_.back();
  calls_.pop_back();
  zend_array_destroy(left);
  return true;
}

bool Variables::has_cursors() const { return zend_hash_num_elements(Z_ARR_P(loops_)) != 0; }

void Variables::drop_globals() {
  for (zval* state : {loops_, elements_}) {
    zval_ptr_dtor(state);
    ZVAL_EMPTY_ARRAY(state);
  }
  zend_hash_clean(&EG(symbol_table));
}

zend_object* Variables::loop(std::size_t cursor) const {
  const zval* generator = zend_hash_index_find(Z_ARR_P(loops_), cursor);
  return generator != nullptr ? Z_OBJ_P(generator) : nullptr;
}

void Variables::report_roots(HeapReport& report) const {
  std::uint32_t depth = 0;
  report.root(RootKind::variables, depth++, Cell::of_block(Type::array, &EG(symbol_table)));
  for (const zend_array* call : calls_)
    report.root(RootKind::variables, depth++, Cell::of_block(Type::array, call));
  for (std::uint32_t cursor = 0; cursor < handle_count; ++cursor) {
    if (zend_object* generator = loop(cursor)) report_loop(generator, cursor, report);
    const zval* element = zend_hash_index_find(Z_ARR_P(elements_), cursor);
    if (element != nullptr) report.root(RootKind::cursor_element, cursor, cell_of(element));
  }
}

bool Variables::is_bookkeeping(const void* block) const {
  for (std::size_t cursor = 0; cursor < handle_count; ++cursor) {
    if (block == loop(cursor)) return true;
  }
  return block == Z_ARR_P(loops_) || block == Z_ARR_P(elements_);
}

// Follows literal keys only. That is enough to guide a search, and cannot run any code.
const zend_array* Variables::table_at(const Place& place, bool wants_container) const {
  if (place.name_source != nullptr) return nullptr;
  const zend_array* table = as_array(zend_hash_str_find(active(), place.name.data(), place.name.size()));
  std::span<const Step> steps = place.steps;
  if (wants_container && steps.empty()) return nullptr;
  for (const Step& step : steps.first(steps.size() - (wants_container ? 1 : 0))) {
    if (table == nullptr || step.kind != Step::Kind::key) return nullptr;
    const Scalar& key = step.scalar;
    table = as_array(key.text.empty() ? zend_hash_index_find(table, static_cast<zend_ulong>(key.integer))
                                      : zend_hash_str_find(table, key.text.data(), key.text.size()));
  }
  return table;
}

const zend_array* Variables::table_reached_by(const Statement& statement) const {
  if (statement.op == Op::zv_cursor_next) {
    zend_object* generator = loop(static_cast<std::size_t>(statement.operands[0].scalar.integer));
    return generator != nullptr ? as_array(walked_variable(generator)) : nullptr;
  }
  const bool works_on_operand = statement.op != Op::value && statement.op != Op::reference;
  if (statement.store != Store::discard && !works_on_operand) {
    if (const zend_array* table = table_at(statement.target, true)) return table;
  }
  for (const Operand& operand : statement.operands) {
    if (operand.kind != Operand::Kind::place) continue;
    const bool wants_container = !works_on_operand || statement.op == Op::unset || statement.op == Op::isset;
    if (const zend_array* table = table_at(operand.place, wants_container)) return table;
  }
  return nullptr;
}

}  // namespace zvfuzz::zend
