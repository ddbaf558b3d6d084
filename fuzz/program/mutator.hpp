// Structure-aware mutation and crossover. Once its buffers have grown it seldom allocates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "fuzz/program/fixtures.hpp"
#include "fuzz/program/profiles.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

class Guess;

// As LLVMFuzzerMutate: changes bytes in place and returns their new number.
using ByteMutator = std::size_t (*)(std::uint8_t* data, std::size_t size, std::size_t max_size);

class Mutator {
 public:
  // `callables` is not empty, and outlives the mutator. Literals are also put through `mutate_bytes`.
  Mutator(const Profile& profile, std::span<const Callable> callables, ByteMutator mutate_bytes);
  ~Mutator();

  // Each of these changes a valid program into another. New nodes go in its arena.
  void mutate(Program& program, std::uint64_t seed);
  // The result shares nodes with `donor`.
  void cross_over(Program& program, std::span<const Statement> donor, std::uint64_t seed);

 private:
  class Rewrite;

  Profile profile_;
  std::span<const Callable> callables_;
  ByteMutator mutate_bytes_;
  std::unique_ptr<Guess> guess_;
  std::vector<Statement> output_;
};

}  // namespace zvfuzz
