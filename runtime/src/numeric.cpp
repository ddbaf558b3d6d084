// Reads numeric strings and prints numbers; <charconv> does the rounding in both directions.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>
#include <zv/numeric.hpp>

#include "number.hpp"

namespace zv {
namespace {

constexpr int cast_digits = 14;   // PHP's default `precision`.
constexpr int exact_digits = 17;  // Enough for any double.
constexpr std::size_t int_digits = 19;
constexpr int smallest_plain_exponent = -4;

using detail::is_digit;
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_zero(char c) { return c == '0'; }

// Removes and returns the longest prefix whose bytes all pass `test`.
std::string_view take_while(std::string_view& text, bool (*test)(char)) {
  std::size_t size = 0;
  while (size < text.size() && test(text[size])) ++size;
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

// Removes an optional sign and says whether it was a minus.
bool take_sign(std::string_view& text) { return !take(text, '+') && take(text, '-'); }

// An unsigned decimal number, in the parts that decide its type and size.
struct Decimal {
  std::string_view text;      // All of it; empty if there is no number.
  std::string_view integer;   // Without leading zeros.
  std::string_view fraction;  // The digits after the point.
  std::int64_t exponent = 0;  // Capped far beyond the length of any string.
  bool is_integer = true;     // It has neither point nor exponent.
};

void take_exponent(std::string_view& text, Decimal& decimal) {
  constexpr std::int64_t cap = std::int64_t{1} << 56;
  std::string_view rest = text;
  if (!take(rest, 'e') && !take(rest, 'E')) return;
  const bool negative = take_sign(rest);
  const std::string_view digits = take_while(rest, is_digit);
  if (digits.empty()) return;
  for (const char digit : digits) decimal.exponent = std::min(decimal.exponent * 10 + (digit - '0'), cap);
  if (negative) decimal.exponent = -decimal.exponent;
  decimal.is_integer = false;
  text = rest;
}

Decimal take_decimal(std::string_view& text) {
  const std::string_view start = text;
  Decimal decimal;
  const std::string_view zeros = take_while(text, is_zero);
  decimal.integer = take_while(text, is_digit);
  if (take(text, '.')) {
    decimal.fraction = take_while(text, is_digit);
    decimal.is_integer = false;
  }
  if (zeros.size() + decimal.integer.size() + decimal.fraction.size() == 0) return {};
  take_exponent(text, decimal);
  decimal.text = start.substr(0, start.size() - text.size());
  return decimal;
}

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 200000
// This libc++ has no from_chars for floats. Without a decimal point, strtod does not depend on the locale.
double float_value(const Decimal& decimal) {
  const std::string exponent = std::to_string(decimal.exponent - std::ssize(decimal.fraction));
  const std::string digits = std::string("0").append(decimal.integer).append(decimal.fraction);
  return std::strtod((digits + 'e' + exponent).c_str(), nullptr);
}
#else
// from_chars reports "too large" and "too small" alike, so the position of the first digit tells them apart.
double out_of_range_value(Decimal decimal) {
  const std::int64_t position = decimal.integer.empty() ? -std::ssize(take_while(decimal.fraction, is_zero))
                                                        : std::ssize(decimal.integer);
  return position + decimal.exponent > 0 ? std::numeric_limits<double>::infinity() : 0.0;
}

double float_value(const Decimal& decimal) {
  double value = 0;
  const auto result = std::from_chars(decimal.text.data(), decimal.text.data() + decimal.text.size(), value);
  return result.ec == std::errc() ? value : out_of_range_value(decimal);
}
#endif

// The value of at most 19 digits, which cannot overflow; the largest value for more.
std::uint64_t magnitude_of(std::string_view digits) {
  if (digits.size() > int_digits) return std::numeric_limits<std::uint64_t>::max();
  std::uint64_t value = 0;
  for (const char digit : digits) value = value * 10 + static_cast<unsigned>(digit - '0');
  return value;
}

std::int64_t with_sign(std::uint64_t magnitude, bool negative) {
  return static_cast<std::int64_t>(negative ? ~magnitude + 1 : magnitude);
}

}  // namespace

NumericString parse_numeric(std::string_view text) noexcept {
  // Most strings that get compared are words.
  if (text.empty() || text.front() > '9') return {};
  take_while(text, is_space);
  const bool negative = take_sign(text);
  const Decimal decimal = take_decimal(text);
  if (decimal.text.empty()) return {};
  take_while(text, is_space);

  NumericString number;
  number.form = text.empty() ? NumericString::Form::whole : NumericString::Form::leading;
  const std::uint64_t magnitude = magnitude_of(decimal.integer);
  const std::uint64_t largest = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
  number.is_int = decimal.is_integer && magnitude <= largest;
  number.overflowed = decimal.is_integer ? !number.is_int : decimal.integer.size() > int_digits;
  if (number.is_int) number.int_value = with_sign(magnitude, negative);
  const double size = number.is_int ? static_cast<double>(magnitude) : float_value(decimal);
  number.float_value = negative ? -size : size;
  return number;
}

std::int64_t wrap_to_int(double value) noexcept {
  if (fits_int(value)) return static_cast<std::int64_t>(value);
  if (!std::isfinite(value)) return 0;
  return with_sign(static_cast<std::uint64_t>(std::fmod(std::fabs(value), 0x1p64)), value < 0);
}

NumberText NumberText::of_int(std::int64_t value) noexcept {
  NumberText text;
  const char* end = std::to_chars(text.bytes_, std::end(text.bytes_), value).ptr;
  text.size_ = static_cast<std::uint8_t>(end - text.bytes_);
  return text;
}

NumberText NumberText::rounded(double value) noexcept { return of_float(value, false); }

NumberText NumberText::exact(double value) noexcept { return of_float(value, true); }

NumberText NumberText::of_float(double value, bool shortest) noexcept {
  NumberText text;
  if (std::isnan(value)) {
    text.add("NAN");
    return text;
  }
  if (std::signbit(value)) text.add("-");
  if (std::isinf(value)) {
    text.add("INF");
    return text;
  }

  // "d.ddde+xx" becomes the digits "dddd" and the exponent.
  char buffer[32];
  constexpr auto format = std::chars_format::scientific;
  char* end = shortest
                  ? std::to_chars(buffer, std::end(buffer), std::fabs(value), format).ptr
                  : std::to_chars(buffer, std::end(buffer), std::fabs(value), format, cast_digits - 1).ptr;
  char* mark = std::find(buffer, end, 'e');
  int exponent = 0;
  std::from_chars(mark[1] == '+' ? mark + 2 : mark + 1, end, exponent);
  std::string_view digits(buffer, std::remove(buffer, mark, '.'));
  while (digits.size() > 1 && digits.back() == '0') digits.remove_suffix(1);

  if (exponent < smallest_plain_exponent || exponent >= (shortest ? exact_digits : cast_digits)) {
    text.add_scientific(digits, exponent);
  } else {
    text.add_plain(digits, exponent);
  }
  return text;
}

void NumberText::add(std::string_view text) noexcept {
  size_ += static_cast<std::uint8_t>(text.copy(bytes_ + size_, sizeof bytes_ - size_));
}

void NumberText::add_scientific(std::string_view digits, int exponent) noexcept {
  add(digits.substr(0, 1));
  add(".");
  add(digits.size() > 1 ? digits.substr(1) : "0");
  add(exponent < 0 ? "E-" : "E+");
  add(of_int(std::abs(exponent)).view());
}

void NumberText::add_plain(std::string_view digits, int exponent) noexcept {
  if (exponent < 0) {
    add("0.");
    for (int place = -1; place > exponent; --place) add("0");
    add(digits);
    return;
  }
  const std::size_t whole = static_cast<std::size_t>(exponent) + 1;
  add(digits.substr(0, whole));
  for (std::size_t place = digits.size(); place < whole; ++place) add("0");
  if (digits.size() > whole) {
    add(".");
    add(digits.substr(whole));
  }
}

}  // namespace zv
