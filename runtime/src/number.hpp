// Digits, and the int or float that arithmetic, comparison and typed parameters see in a string.
#pragma once

#include <zv/numeric.hpp>
#include <zv/value.hpp>

namespace zv::detail {

inline bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

inline Value number_of(const NumericString& numeric) noexcept {
  return numeric.is_int ? Value(numeric.int_value) : Value(numeric.float_value);
}

}  // namespace zv::detail
