// What a statement is likely to cost. A few statements can double a value again and again, and one such
// program takes as long as ten thousand others, so the search must see them coming.
#pragma once

#include <cstdint>

#include "fuzz/program/program.hpp"
#include "fuzz/program/search/guess.hpp"

namespace zvfuzz {

// Copying or filling this many bytes costs about as much as inserting one element.
inline constexpr std::uint32_t bytes_per_element = 128;

// In elements touched, beyond the constant cost of any statement.
std::uint64_t cost_of(const Statement& statement, const Guess& guess);

}  // namespace zvfuzz
