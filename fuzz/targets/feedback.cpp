// Folds an observation into a few features.
#include "fuzz/targets/feedback.hpp"

#include <algorithm>
#include <bit>

namespace zvfuzz {
namespace {

enum class Aspect : std::uint8_t { layout, size, destructors, failure };

// Sets the counter for one combination of facts, each below 64. Counts would only add noise.
template <class... Facts>
void mark(std::span<std::uint8_t, state_counter_count> counters, Facts... facts) {
  std::uint64_t combination = 0;
  ((combination = combination * 64 + static_cast<std::uint64_t>(facts)), ...);
  counters[(combination * 0x9e3779b97f4a7c15) >> (64 - std::countr_zero(state_counter_count))] = 1;
}

// Exact for the smallest tables, then one class for each factor of four.
unsigned size_class(std::uint32_t count) {
  return count < 2 ? count : 2 + static_cast<unsigned>(std::bit_width(count) - 1) / 2;
}

unsigned hole_class(const TableState& table) {
  return table.holes == 0 ? 0 : table.holes < table.count ? 1 : 2;
}
unsigned pointer_class(const TableState& table) {
  return table.pointer_at_end ? 2 : table.pointer_moved ? 1 : 0;
}

}  // namespace

void record_state(const Statement& statement, const Observation& seen,
                  std::span<std::uint8_t, state_counter_count> counters) {
  const TableState& table = seen.table;
  const Operation& row = operation(statement.op);
  if (table.form != 0) {
    const bool is_full = table.count + table.holes == table.capacity;
    const bool changes = row.separates || statement.store != Store::discard || row.family == Family::cursor;
    if (changes) {
      const Op op = row.separates || row.family == Family::cursor ? row.op : Op::value;
      mark(counters, op, Aspect::layout, table.form, hole_class(table), pointer_class(table), table.shared,
           table.has_cursors, is_full);
    }
    mark(counters, row.family, Aspect::size, table.form, size_class(table.count), table.holes != 0,
         table.shared);
  }
  if (!seen.destructed.empty()) {
    mark(counters, row.op, Aspect::destructors, std::min<std::size_t>(seen.destructed.size(), 3), table.form,
         table.has_cursors);
  }
  for (const FailurePoint& point : seen.failures) {
    mark(counters, row.op, Aspect::failure, point.statement != 0, std::min(point.primitive, 4U), table.form,
         table.shared);
  }
}

}  // namespace zvfuzz
