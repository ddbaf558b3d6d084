// What `zvfuzz ext` and the processes that it starts tell each other.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "fuzz/harness/finding.hpp"

namespace zvfuzz::calls {

// The path of the extension's library, or the name of a built-in one.
inline constexpr const char* extension_variable = "ZVFUZZ_EXTENSION";
// If set, the host prints a line for each callee, in the catalogue's order, and ends.
inline constexpr const char* list_variable = "ZVFUZZ_LIST";
inline constexpr std::string_view list_prefix = "zvfuzz callee: ";
// A fuzzing process that fails logs its culprit after the first, and the second if it has seen a fatal error.
inline constexpr std::string_view culprit_prefix = "zvfuzz culprit: ",
                                  fatal_mark = "zvfuzz: after a fatal error";
// Names the file of the CallTable.
inline constexpr const char* table_variable = "ZVFUZZ_CALLS";

// In place of a function, in a finding that needs no call of the extension.
inline constexpr std::string_view php_itself = "PHP itself";

// The topics of an audit's findings that both sides act on.
namespace topic {
inline constexpr std::string_view argument = "argument", return_type = "return-type",
                                  extra_addref = "extra-addref", release = "release", borrowed = "borrowed",
                                  kept = "kept", persistent = "persistent";
}

// Mistakes that damage nothing, so that fuzzing goes on through them once they are known.
enum Slip : std::uint8_t { no_slip = 0, leaks = 1, breaks_type = 2 };
Slip slip_of(const Finding& finding);

// One for each callee.
struct CallRow {
  std::atomic<std::uint64_t> calls;
  std::atomic<std::uint64_t> parsed;     // got past parameter parsing
  std::atomic<std::uint64_t> cut_short;  // by a fatal error, the memory budget or slowness that was asked for
  std::atomic<std::uint32_t> restarts;   // of those, the ones that cost a process
  std::atomic<std::uint64_t> heavy_calls;
  std::atomic<std::uint64_t> untidy_inputs;  // in a row, that called it and left something behind
  std::atomic<std::uint32_t> failures;
  std::atomic<std::uint64_t> rests_until;  // a number of inputs
  std::atomic<std::uint8_t> known_slips;
  std::atomic<std::uint32_t> leaks_per_call;  // at most, as far as is known
  bool is_chosen;
  bool is_allowed;  // chosen, or a constructor that others may need

  // Whether inputs that call it mostly need their request ended, which takes as long as a hundred calls.
  [[nodiscard]] bool is_costly() const { return (known_slips & leaks) != 0 || untidy_inputs > 16; }
  void note_input(bool has_leftovers) { untidy_inputs = has_leftovers ? untidy_inputs + 1 : 0; }
};

// Shared by every job.
struct CallTable {
  // Maps the file, which is made if need be, for the rest of the process's life. Throws std::system_error.
  static CallTable map(const std::string& file, std::size_t size);

  // So that one shallow fault leaves time for the other callees, it rests longer after each failure.
  void take_in(CallRow& row, const Finding& finding) const;
  [[nodiscard]] bool may_call(const CallRow& row) const {
    return row.is_allowed && *inputs >= row.rests_until;
  }
  // Whether a call that has passed before may be made again. Methods need their constructor even if it rests.
  [[nodiscard]] bool may_repeat(const CallRow& row, bool is_constructor) const {
    return may_call(row) || (row.is_allowed && is_constructor && row.failures < 4);
  }

  std::atomic<std::uint64_t>* inputs = nullptr;  // that have run: a clock that no other work can slow down
  std::span<CallRow> rows{};
};

}  // namespace zvfuzz::calls
