// Mutates programs that call an extension.
#pragma once

#include "fuzz/php/calls/call_table.hpp"
#include "fuzz/php/calls/catalogue.hpp"
#include "fuzz/program/mutator.hpp"

namespace zvfuzz::calls {

class CallMutator {
 public:
  CallMutator(const Catalogue& catalogue, CallTable table, ByteMutator mutate_bytes)
      : catalogue_(catalogue), table_(table), mutate_bytes_(mutate_bytes) {}

  // As FuzzSetup::mutate.
  void operator()(Program& program, std::span<const Statement> donor, std::uint64_t seed);

 private:
  class Rewrite;

  const Catalogue& catalogue_;
  CallTable table_;
  ByteMutator mutate_bytes_;
  std::vector<Statement> output_;
};

}  // namespace zvfuzz::calls
