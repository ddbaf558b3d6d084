// What a fuzz target reads from its environment, and the totals that it publishes while it runs.
#pragma once

#include <array>
#include <cstdint>

namespace zvfuzz {

// Names a profile to use in place of the binary's own.
inline constexpr const char* target_variable = "ZVFUZZ_TARGET";
// If set, libFuzzer's byte mutation with no state feedback: the yardstick for the search.
inline constexpr const char* plain_variable = "ZVFUZZ_PLAIN";
// Names the file that holds the Totals.
inline constexpr const char* totals_variable = "ZVFUZZ_TOTALS";
// With this after its name, that file holds earlier inputs that a crash may depend on, as one program.
inline constexpr const char* history_suffix = "-history";

// The whole of that file. The target creates it if need be, maps it shared and adds to it, so it is current
// at any moment and after a crash. Give each process that runs at once a file of its own.
struct Totals {
  std::uint64_t executions = 0;  // counted as an input starts
  std::uint64_t operations = 0;  // ran on both machines and were compared; a bulk one counts once
  std::uint64_t bulk_elements = 0;
  std::uint64_t excused = 0;  // inputs whose finding was a known difference
  std::uint64_t errors = 0;   // operations that PHP answers with an Error
  std::array<std::uint64_t, 256> by_opcode{};
  // Operations that reached a table, by the bit width of its element count.
  std::array<std::uint64_t, 33> by_table_size{};
};

}  // namespace zvfuzz
