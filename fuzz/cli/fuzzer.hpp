// One libFuzzer process, from its start to a crash or to being told to stop.
#pragma once

#include <functional>
#include <optional>

#include "fuzz/cli/engine.hpp"
#include "fuzz/harness/finding.hpp"
#include "fuzz/targets/totals.hpp"

namespace zvfuzz {

inline constexpr std::size_t max_fuzzed_size = 4096;

struct FuzzOrder {
  std::string target;
  std::vector<fs::path> corpora;  // new inputs go to the first
  fs::path crash_file;
  fs::path totals_file;
  std::uint32_t seed = 0;
  bool plain = false;
};

struct FuzzState {
  Totals totals;
  double cpu_seconds = 0;
  bool has_loaded_corpus = false;
  std::size_t edges = 0;
  std::size_t features = 0;
};

struct Crash {
  std::string input;
  Finding finding;  // as far as the log tells
  std::string log;
  std::string history{};  // earlier inputs that it may depend on
};

struct FuzzResult {
  FuzzState state;
  std::optional<Crash> crash;  // its input stays in the crash file too
  bool gave_up = false;        // on an input that it could not judge, so it should be started again
};

// Asks `go_on` many times a second. Throws if the process ends with no input to blame, or the disk is full.
FuzzResult fuzz(const Engine& engine, const FuzzOrder& order,
                const std::function<bool(const FuzzState&)>& go_on);

}  // namespace zvfuzz
