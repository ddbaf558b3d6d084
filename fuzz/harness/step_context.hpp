// What the parts of the stepper share: the machine, how the running statement stands, and the limits.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <string_view>

#include "fuzz/harness/machine.hpp"
#include "fuzz/harness/step_watcher.hpp"

namespace zvfuzz {

// A few statements can double a value again and again. These keep one input to a fraction of a second.
inline constexpr std::size_t max_string_size = std::size_t{4} << 20;
inline constexpr std::size_t max_array_size = 400'000;
inline constexpr std::size_t max_walk_depth = 1000;
// In elements visited by bulk operations, dumps and comparisons.
inline constexpr std::size_t max_work = 4'000'000;
inline constexpr std::size_t max_script_runs = 256;

inline constexpr std::string_view string_too_long = "a string would pass 4 MiB";
inline constexpr std::string_view objects_not_walked =
    "the model has no internal pointer or foreach for objects";

// Converts to whatever a step returns when it stops early.
struct Stopped {
  operator Owned() const { return {}; }
  operator Slot*() const { return nullptr; }
};

class StepContext {
 public:
  // One statement in progress. Those of a destructor nest inside the one that ran it.
  struct Frame {
    std::uint32_t number = 0;
    std::uint32_t primitives = 0;
    Cell self{};  // $this
    Outcome outcome = Outcome::done;
    std::string_view reason{};
  };

  explicit StepContext(Machine& stepped) : machine(stepped) {}

  // The machine, for one call that may allocate. Both machines count these alike, so the oracle can give up
  // at the very primitive where the subject met a failure, and each primitive is held to changing nothing.
  Machine& fallible() {
    const FailurePoint here{frame->number, ++frame->primitives};
    if (!failures_to_replay.empty() && std::ranges::contains(failures_to_replay, here))
      throw std::bad_alloc();
    return machine;
  }

  [[nodiscard]] bool stopped() const { return frame->outcome != Outcome::done; }
  Stopped error(std::string_view reason) {
    if (watcher != nullptr) watcher->failed(reason);
    return stop(Outcome::error, reason);
  }
  // Passes on a primitive's result, in which nothing means an Error.
  template <class Result>
  Result or_error(Result result, std::string_view reason) {
    if (!result) error(reason);
    return result;
  }
  // The statement is outside the model, and has changed nothing yet.
  Stopped skip(std::string_view reason) {
    return frame->number == 0 ? stop(Outcome::skipped, reason) : give_up(reason);
  }
  // The statement cannot go on, and may be half done, so the input ends.
  Stopped give_up(std::string_view reason) {
    if (gave_up_because.empty()) gave_up_because = reason;
    return stop(Outcome::skipped, reason);
  }
  // False if that was too much.
  bool charge(std::size_t elements) {
    work += elements;
    if (work > max_work) give_up("bulk operations, dumps and comparisons have used up their budget");
    return work <= max_work;
  }

  // Keeps the state of the last table that a statement reaches, which is the one that it works on.
  void reach(Cell array) { seen->table = machine.table_state(array); }

  Machine& machine;
  StepWatcher* watcher = nullptr;
  Frame* frame = nullptr;
  Observation* seen = nullptr;
  std::span<const FailurePoint> failures_to_replay;
  std::size_t work = 0;
  std::size_t filled = 0;  // by bulk operations
  // How far one dump or comparison may walk, on top of a few steps for each element filled.
  std::size_t walk_limit = max_work;
  std::string_view gave_up_because;

 private:
  Stopped stop(Outcome outcome, std::string_view reason) {
    frame->outcome = outcome;
    frame->reason = reason;
    return {};
  }
};

}  // namespace zvfuzz
