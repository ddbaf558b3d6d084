// Catches each way in which an extension can end or stall the process, while there is time to say why.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

#include "fuzz/harness/finding.hpp"

namespace zvfuzz::calls {

struct Death {
  Finding finding;                          // its message says what the extension did: `aborts`
  std::span<const std::uintptr_t> stack{};  // innermost first
  std::string_view report{};                // ASan's
};

class Witness {
 public:
  virtual void dying_of(const Death& death) = 0;
  // Ends the process and blames nobody.
  [[noreturn]] virtual void give_up() = 0;
  // A check has failed in good order, and the process aborts so that libFuzzer saves the input.
  virtual void aborting() = 0;

  // Read by signal handlers.
  std::atomic<std::uint64_t> progress = 0;  // changes with each statement
  std::atomic<bool> is_running = false;     // an input
  std::atomic<bool> may_be_slow = false;  // the input holds a large number, so it may have asked for the work

 protected:
  ~Witness() = default;
};

// Call it in the process that runs the inputs, once libFuzzer has set its signal handlers.
// A statement that takes more CPU time than `patience_seconds` is a hang.
void watch_for_deaths(Witness& witness, double patience_seconds);

}  // namespace zvfuzz::calls
