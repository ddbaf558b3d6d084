// Numbers as text and text as numbers, by PHP's rules and whatever the C locale is.
#pragma once

#include <cstdint>
#include <string_view>

namespace zv {

// The number that a string starts with. A string that starts with none reads as the integer 0.
struct NumericString {
  enum class Form : std::uint8_t {
    none,     // "abc"
    leading,  // "12abc"
    whole,    // " 12 ", "1e3"
  };

  Form form = Form::none;
  bool is_int = true;
  // The digits before any point or exponent are too many for an int. Comparison distrusts such a float.
  bool overflowed = false;
  std::int64_t int_value = 0;  // Only if `is_int`.
  double float_value = 0;      // Always; "-0" keeps its sign here.
};

NumericString parse_numeric(std::string_view text) noexcept;

// False for NAN too.
constexpr bool fits_int(double value) noexcept { return value >= -0x1p63 && value < 0x1p63; }

// `(int) $float`: wraps modulo 2^64; NAN and the infinities give 0.
std::int64_t wrap_to_int(double value) noexcept;

// A printed number, held by value so that printing allocates nothing.
class NumberText {
 public:
  static NumberText of_int(std::int64_t value) noexcept;
  // 14 significant digits, as `(string) $float`.
  static NumberText rounded(double value) noexcept;
  // The fewest digits that read back as the same float, as `var_dump`.
  static NumberText exact(double value) noexcept;

  std::string_view view() const noexcept { return {bytes_, size_}; }

 private:
  NumberText() = default;
  static NumberText of_float(double value, bool shortest) noexcept;
  void add(std::string_view text) noexcept;
  void add_scientific(std::string_view digits, int exponent) noexcept;
  void add_plain(std::string_view digits, int exponent) noexcept;

  char bytes_[31];  // The longest is "-1.2345678901234567E-308".
  std::uint8_t size_ = 0;
};

}  // namespace zv
