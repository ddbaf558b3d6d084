// How often each operation met each state of a table: what zvfuzz-census counts for `zvfuzz cov`.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "fuzz/harness/observation.hpp"

namespace zvfuzz {

struct CensusColumn {
  std::string_view group;
  std::string_view name;
  bool (*holds)(const TableState&);
};

inline constexpr auto census_columns = [] {
  using Table = const TableState&;
  return std::to_array<CensusColumn>({
      {"layout", "packed", [](Table it) { return it.form == 1; }},
      {"layout", "tiny", [](Table it) { return it.form == 2; }},
      {"layout", "indexed", [](Table it) { return it.form == 3; }},
      {"layout", "stepped", [](Table it) { return it.form == 4; }},
      {"elements", "0", [](Table it) { return it.count == 0; }},
      {"elements", "1-9", [](Table it) { return it.count > 0 && it.count < 10; }},
      {"elements", "10-999", [](Table it) { return it.count >= 10 && it.count < 1000; }},
      {"elements", "1,000+", [](Table it) { return it.count >= 1000; }},
      {"storage", "holes", [](Table it) { return it.holes > 0; }},
      {"storage", "full", [](Table it) { return it.count > 0 && it.count + it.holes == it.capacity; }},
      {"storage", "shared", [](Table it) { return it.shared; }},
      {"positions", "cursor", [](Table it) { return it.has_cursors; }},
      {"positions", "moved", [](Table it) { return it.pointer_moved; }},
      {"positions", "at end", [](Table it) { return it.pointer_at_end && it.count > 0; }},
  });
}();

struct CensusRow {
  std::uint64_t runs = 0;
  std::array<std::uint64_t, census_columns.size()> by_column{};
};

// By opcode. Storing a plain operand is too common to share a row with reading one, and takes the unused 0.
using Census = std::array<CensusRow, 256>;
inline constexpr std::size_t assignment_row = 0;

}  // namespace zvfuzz
