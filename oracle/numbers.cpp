// PHP's grammar of numeric strings, and its two ways to print a float.
#include "oracle/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace oracle {
namespace {

constexpr std::string_view white_space = " \t\n\r\v\f";
constexpr std::string_view decimal_digits = "0123456789";

// Consumes up to `most` of these characters, and says how many.
std::size_t skip(std::string_view& text, std::string_view characters,
                 std::size_t most = std::string_view::npos) {
  std::size_t count = 0;
  while (count < std::min(most, text.size()) && std::ranges::contains(characters, text[count])) ++count;
  text.remove_prefix(count);
  return count;
}

// `precision` is to_chars' own, if any. The notation is plain while the exponent is from -4 to below `limit`.
template <class... Precision>
std::string print_real(double value, int limit, Precision... precision) {
  if (std::isnan(value)) return "NAN";
  const std::string sign = std::signbit(value) ? "-" : "";
  if (std::isinf(value)) return sign + "INF";
  if (value == 0) return sign + "0";

  std::array<char, 32> buffer{};
  std::to_chars(buffer.begin(), buffer.end(), std::fabs(value), std::chars_format::scientific, precision...);
  std::string digits = buffer.data();
  const int exponent = std::stoi(digits.substr(digits.find('e') + 1));
  digits.resize(digits.find('e'));
  std::erase(digits, '.');
  digits.resize(digits.find_last_not_of('0') + 1);

  if (exponent < -4 || exponent >= limit) {
    const std::string fraction = digits.size() > 1 ? digits.substr(1) : "0";
    return sign + digits[0] + "." + fraction + (exponent < 0 ? "E" : "E+") + std::to_string(exponent);
  }
  if (exponent < 0) return sign + "0." + std::string(static_cast<std::size_t>(-exponent - 1), '0') + digits;
  const std::size_t whole = static_cast<std::size_t>(exponent) + 1;
  if (digits.size() <= whole) return sign + digits + std::string(whole - digits.size(), '0');
  return sign + digits.insert(whole, ".");
}

}  // namespace

Numeric parse_numeric(std::string_view text) {
  skip(text, white_space);
  std::string_view rest = text;
  skip(rest, "+-", 1);
  const std::size_t zeros = skip(rest, "0");
  const std::size_t whole_digits = skip(rest, decimal_digits);
  std::size_t digits = zeros + whole_digits;
  bool is_integer = skip(rest, ".", 1) == 0;
  digits += skip(rest, decimal_digits);
  if (digits == 0) return {};
  if (std::string_view exponent = rest; skip(exponent, "eE", 1) != 0) {
    skip(exponent, "+-", 1);
    if (skip(exponent, decimal_digits) != 0) {
      rest = exponent;
      is_integer = false;
    }
  }
  std::string_view written = text.substr(0, text.size() - rest.size());
  skip(rest, white_space);
  skip(written, "+", 1);

  Numeric numeric{.is_whole = rest.empty()};
  std::int64_t integer = 0;
  // PHP gives up on an integer at its 20th digit, whatever follows.
  numeric.overflowed = is_integer ? std::from_chars(written.begin(), written.end(), integer).ec != std::errc{}
                                  : whole_digits >= 20;
  numeric.as_real = static_cast<double>(integer);
  // That leaves floats, overflows and "-0".
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): an arena string ends in NUL, as strtod needs.
  if (integer == 0) numeric.as_real = std::strtod(Value::of_string(written).string().data(), nullptr);
  numeric.number =
      is_integer && !numeric.overflowed ? Value::of_integer(integer) : Value::of_real(numeric.as_real);
  return numeric;
}

std::string real_to_string(double value) { return print_real(value, 14, 13); }
std::string real_to_shortest(double value) { return print_real(value, 17); }

}  // namespace oracle
