// What libFuzzer's three callbacks do, for any subject.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "fuzz/harness/runner.hpp"
#include "fuzz/program/fixtures.hpp"
#include "fuzz/program/mutator.hpp"
#include "fuzz/program/profiles.hpp"

namespace zvfuzz {

// The size of the array that the module holding libFuzzer puts in the section __libfuzzer_extra_counters.
inline constexpr std::size_t state_counter_count = std::size_t{1} << 14;

// The mutator's guess misses some cycles, and one dump of those can take as long as a thousand inputs.
inline constexpr std::size_t fuzzing_walk_limit = 2000;

struct FuzzSetup {
  std::span<std::uint8_t, state_counter_count> state_counters;
  ByteMutator mutate_bytes;  // LLVMFuzzerMutate
  // Unless the environment names another.
  Profile profile;
  // What generated calls name.
  std::span<const Callable> callables = fixture_callables;
  // If set, it takes the place of the Mutator. `donor` is empty unless a crossover is wanted.
  std::function<void(Program&, std::span<const Statement> donor, std::uint64_t seed)> mutate{};
};

// Puts the flags that suit the search before libFuzzer's command line, where the user's own override them.
void add_default_flags(int& argc, char**& argv);

// Obeys the variables of totals.hpp. Make one and keep it.
class FuzzLoop {
 public:
  // Throws std::runtime_error if the environment names an unknown target or a file that cannot be mapped.
  FuzzLoop(std::unique_ptr<Checker> checker, FuzzSetup setup);
  FuzzLoop(Subject& subject, FuzzSetup setup);
  ~FuzzLoop();

  // On a finding, prints it and aborts, so that libFuzzer saves the input. The result is libFuzzer's: -1
  // keeps an input out of the corpus, as for one that is excused or that the oracle gave up on.
  int test_one_input(std::span<const std::uint8_t> input);
  // These two return the size of what they wrote.
  std::size_t mutate(std::span<std::uint8_t> buffer, std::size_t size, unsigned seed);
  std::size_t cross_over(std::span<const std::uint8_t> first, std::span<const std::uint8_t> second,
                         std::span<std::uint8_t> buffer, unsigned seed);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace zvfuzz
