// Numbers as text, both ways.
#pragma once

#include <string>
#include <string_view>

#include "oracle/value.hpp"

namespace oracle {

// The number that a string starts with, after any white space.
struct Numeric {
  Value number{};           // undefined if there is none
  bool is_whole = false;    // only white space follows
  bool overflowed = false;  // starts as an integer that is too large for one
  double as_real = 0;       // keeps the sign of "-0"
};
Numeric parse_numeric(std::string_view text);

// As `(string)` does, to 14 digits.
std::string real_to_string(double value);
// As var_dump does, with the fewest digits that give the same float back.
std::string real_to_shortest(double value);

}  // namespace oracle
