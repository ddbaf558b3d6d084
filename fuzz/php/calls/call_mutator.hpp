// Mutates programs that call an extension.
#pragma once

#include "fuzz/php/calls/call_table.hpp"
#include "fuzz/php/calls/catalogue.hpp"
#include "fuzz/program/mutator.hpp"

namespace zvfuzz::calls {

class CallMutator {
 public:
  // `rows` has one for each callee.
  CallMutator(const Catalogue& catalogue, std::span<const CallRow> rows, ByteMutator mutate_bytes)
      : catalogue_(catalogue), rows_(rows), mutate_bytes_(mutate_bytes) {}

  // As FuzzSetup::mutate.
  void operator()(Program& program, std::span<const Statement> donor, std::uint64_t seed);

 private:
  class Rewrite;

  const Catalogue& catalogue_;
  std::span<const CallRow> rows_;
  ByteMutator mutate_bytes_;
  std::vector<Statement> output_;
};

}  // namespace zvfuzz::calls
