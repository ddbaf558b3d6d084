// Scalars worth trying: boundaries, near misses of one another, and strings that almost read as numbers.
#pragma once

#include <cstdint>
#include <string_view>

#include "fuzz/program/program.hpp"
#include "fuzz/program/search/random.hpp"
#include "fuzz/program/search/swarm.hpp"

namespace zvfuzz {

inline Scalar integer_scalar(std::int64_t value) { return {.kind = Scalar::Kind::integer, .integer = value}; }
inline Scalar string_scalar(std::string_view text) {
  return {.kind = Scalar::Kind::string, .integer = 0, .text = text};
}

// As zv_fill does its arithmetic.
inline std::int64_t wrapping_sum(std::int64_t left, std::int64_t right) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

class Literals {
 public:
  Literals(Arena& arena, Random& random, const Swarm& swarm)
      : arena_(arena), random_(random), swarm_(swarm) {}

  Scalar key();
  Scalar value();
  // Any scalar where the hint names no scalar type.
  Scalar of_type(Hint hint);
  // One that a careless comparison or conversion would take for the original.
  Scalar near(const Scalar& original);

  std::int64_t integer();
  std::string_view string();
  std::string_view property_name(unsigned odd_share = 10);
  // Mostly one that the program uses as a variable.
  std::string_view variable_name();
  // Up to `most`, often at or beside a size where a container or an allocator changes its ways.
  std::int64_t size(std::uint32_t most);
  std::string_view numbered(std::string_view prefix, std::int64_t number, std::string_view suffix = {});

 private:
  std::int64_t boundary();
  double real();
  std::string_view word();
  std::string_view near_numeric();
  std::string_view real_text();
  std::string_view sized_text();
  std::string_view binary_text();
  std::string_view near_text(std::string_view original);

  Arena& arena_;
  Random& random_;
  const Swarm& swarm_;
};

}  // namespace zvfuzz
