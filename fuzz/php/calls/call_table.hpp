// What `zvfuzz ext` and the processes that it starts tell each other.
#pragma once

#include <atomic>
#include <chrono>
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
// Names the file of CallRows.
inline constexpr const char* table_variable = "ZVFUZZ_CALLS";

// The topics of an audit's findings that both sides act on.
namespace topic {
inline constexpr std::string_view argument = "argument", return_type = "return-type",
                                  extra_addref = "extra-addref", release = "release", kept = "kept",
                                  persistent = "persistent";
}

// Mistakes that damage nothing, so that fuzzing goes on through them once they are known.
enum Slip : std::uint8_t { no_slip = 0, leaks = 1, breaks_type = 2 };
Slip slip_of(const Finding& finding);

// One for each callee, shared by every job.
struct CallRow {
  using Clock = std::chrono::steady_clock;

  std::atomic<std::uint64_t> calls;
  std::atomic<std::uint64_t> parsed;     // got past parameter parsing
  std::atomic<std::uint64_t> cut_short;  // by a fatal error, the memory budget or slowness that was asked for
  std::atomic<std::uint32_t> restarts;   // of those, the ones that cost a process
  std::atomic<std::uint32_t> failures;
  std::atomic<Clock::rep> rests_until;
  std::atomic<std::uint8_t> known_slips;
  bool is_chosen;
  bool is_allowed;  // chosen, or a constructor that others may need

  // So that one shallow fault leaves time for the other callees, it rests longer after each failure.
  void take_in(const Finding& finding);
  [[nodiscard]] bool may_be_called() const {
    return is_allowed && (rests_until == 0 || Clock::now().time_since_epoch().count() > rests_until);
  }
};

// Maps the file, which is made if need be, for the rest of the process's life. Throws std::system_error.
std::span<CallRow> map_call_table(const std::string& file, std::size_t rows);

}  // namespace zvfuzz::calls
