// Scalar arguments: the usual boundaries, and what the extension itself names, compares with or returns.
#pragma once

#include <optional>

#include "fuzz/php/calls/catalogue.hpp"
#include "fuzz/program/mutator.hpp"
#include "fuzz/program/search/literals.hpp"

namespace zvfuzz::calls {

class Scalars {
 public:
  Scalars(const Catalogue& catalogue, Arena& arena, Random& random, ByteMutator mutate_bytes);

  // Of exactly one scalar sort.
  Scalar of_sort(unsigned wanted);
  Scalar any();
  Scalar key();
  Scalar changed(const Scalar& original);
  std::string_view string();
  std::string_view property_name();

  // Now and then, one that the callee compares with, or its neighbour.
  std::optional<std::int64_t> compared();

  const Callee* callee = nullptr;  // that the scalars are for, if that is known

 private:
  std::int64_t integer();
  [[nodiscard]] bool has_own_words() const { return callee != nullptr && !callee->words.empty(); }
  std::string_view phrase();
  std::string_view mutated(std::string_view text);

  const Catalogue& catalogue_;
  Arena& arena_;
  Random& random_;
  ByteMutator mutate_bytes_;
  Literals literals_;
};

}  // namespace zvfuzz::calls
