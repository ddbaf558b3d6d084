// Makes the scalars of generated programs.
#include "fuzz/program/search/literals.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "fuzz/program/fixtures.hpp"

namespace zvfuzz {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::size_t longest_integer = 20;

// The limits of integer keys, and what only looks like a number.
constexpr std::array odd_numbers{"-0"sv,
                                 "00"sv,
                                 "-"sv,
                                 "."sv,
                                 "-."sv,
                                 "1e"sv,
                                 "0x1"sv,
                                 "1e1000"sv,
                                 "-1e1000"sv,
                                 "1e-1000"sv,
                                 "INF"sv,
                                 "NAN"sv,
                                 " "sv,
                                 ""sv,
                                 "9223372036854775808"sv,
                                 "9223372036854775809"sv,
                                 "-9223372036854775809"sv,
                                 "18446744073709551616"sv,
                                 "18446744073709551617"sv,
                                 "99999999999999999999"sv,
                                 "99999999999999999998.5"sv,
                                 "9999999999999999999.5"sv,
                                 "0.01e-999"sv,
                                 "\r1\v"sv,
                                 "100000000000000000000000"sv};

// Names that are mangled, reserved or no identifiers.
constexpr std::array odd_names{""sv,      "this"sv,      "0"sv,         "7"sv,
                               "-1"sv,    "07"sv,        "a b"sv,       "\0"sv,
                               "\0a"sv,   "\xc3\xa9"sv,  "\0*\0kind"sv, "\0a\0"sv,
                               "\0\0a"sv, "\0a\0b\0c"sv, "\0a\0b"sv,    "\0Record\0secret"sv};

Scalar boolean_scalar(bool value) { return {.kind = Scalar::Kind::boolean, .integer = value ? 1 : 0}; }
Scalar real_scalar(double value) { return {.kind = Scalar::Kind::real, .real = value}; }

}  // namespace

Scalar Literals::key() {
  if (random_.percent(swarm_.string_keys)) return string_scalar(string());
  if (random_.percent(swarm_.wild)) return of_type(Hint::any);
  return integer_scalar(integer());
}

Scalar Literals::value() {
  if (random_.percent(swarm_.string_values)) return string_scalar(string());
  return random_.percent(swarm_.odd_values / 2) ? of_type(Hint::any) : integer_scalar(random_.below(40));
}

Scalar Literals::of_type(Hint hint) {
  switch (hint) {
    case Hint::none:
      return {};
    case Hint::boolean:
      return boolean_scalar(random_.one_in(2));
    case Hint::integer:
      return integer_scalar(random_.one_in(4) ? boundary() : integer());
    case Hint::real:
      return real_scalar(real());
    case Hint::string:
      return string_scalar(string());
    case Hint::key:
      return key();
    default:
      // These mostly go to conversions and comparisons, so numeric strings come whatever the swarm.
      if (random_.one_in(4))
        return string_scalar(random_.one_in(3)   ? random_.pick(odd_numbers)
                             : random_.one_in(2) ? near_numeric()
                                                 : real_text());
      return of_type(
          random_.among({Hint::none, Hint::boolean, Hint::integer, Hint::real, Hint::real, Hint::string}));
  }
}

Scalar Literals::near(const Scalar& original) {
  if (original.kind == Scalar::Kind::string) return string_scalar(near_text(original.text));
  if (original.kind == Scalar::Kind::real) {
    return real_scalar(random_.one_in(2) ? -original.real : std::nextafter(original.real, 0.0));
  }
  switch (random_.below(8)) {
    case 0:
      return string_scalar(numbered("", original.integer));
    case 1:
      return real_scalar(static_cast<double>(original.integer));
    case 2:
    case 3:
      return integer_scalar(original.integer ^
                            (std::int64_t{1} << random_.among({8, 16, 31, 32, 32, 33, 63})));
    default:
      return integer_scalar(wrapping_sum(original.integer, random_.among({-2, -1, -1, 1, 1, 2})));
  }
}

std::int64_t Literals::integer() {
  const std::int64_t small = random_.below(swarm_.key_range);
  switch (random_.pick(swarm_.integer_kinds)) {
    case IntegerKind::small:
      return small;
    case IntegerKind::negative:
      return -1 - small;
    case IntegerKind::boundary:
      return boundary();
    case IntegerKind::same_low_half:
      return small % 4 + random_.between(-2, 4) * (std::int64_t{1} << 32);
    case IntegerKind::shifted:
      return small << random_.among({4, 8, 20, 48});
    case IntegerKind::any:
      break;
  }
  return static_cast<std::int64_t>(random_.bits()) >> random_.below(56);
}

std::int64_t Literals::boundary() {
  const std::uint64_t power = std::uint64_t{1}
                              << random_.among({0, 7, 8, 15, 16, 31, 32, 53, 62, 63, 63, 63});
  const auto edge = static_cast<std::int64_t>(random_.one_in(3) ? 0 - power : power);
  return wrapping_sum(edge, random_.among({-2, -1, -1, 0, 0, 1}));
}

double Literals::real() {
  using Limits = std::numeric_limits<double>;
  const double sign = random_.one_in(4) ? -1 : 1;
  switch (random_.below(6)) {
    case 0:
      return sign *
             random_.among({0.0, 0.0, Limits::infinity(), Limits::max(), Limits::denorm_min(), 0.1 + 0.2});
    case 1:
      return random_.one_in(3) ? Limits::quiet_NaN() : static_cast<double>(boundary());
    case 2:
      return sign * random_.among({1e-5, 1e-4, 1.5e-7, 1e13, 1e14, 1e15, 1e16, 1e17, 1e19, 1.5e25, 1e100});
    case 3:
      return std::ldexp(sign * static_cast<double>(random_.bits() >> 11),
                        static_cast<int>(random_.between(-80, 30)));
    default:
      return sign * random_.below(std::size_t{4} * swarm_.key_range) / 4;
  }
}

std::int64_t Literals::size(std::uint32_t most) {
  const std::uint32_t drawn = random_.any_magnitude(most);
  if (random_.one_in(2)) return drawn - random_.below(2);
  // Capacities and size classes are powers of two, or a few eighths of one.
  const std::uint32_t unit = std::max(1U, std::bit_floor(drawn) >> random_.among({0, 0, 1, 2, 3}));
  return std::clamp<std::int64_t>(drawn - drawn % unit + random_.between(-1, 1), 0, most);
}

std::string_view Literals::string() {
  switch (random_.pick(swarm_.string_kinds)) {
    case StringKind::word:
      return word();
    case StringKind::numeric:
      return numbered("", random_.one_in(6) ? boundary() : integer());
    case StringKind::near_numeric:
      return near_numeric();
    case StringKind::real:
      return real_text();
    case StringKind::name:
      return property_name();
    case StringKind::sized:
      return sized_text();
    case StringKind::binary:
      break;
  }
  return binary_text();
}

std::string_view Literals::property_name(unsigned odd_share) {
  if (random_.percent(odd_share)) return random_.pick(odd_names);
  return random_.one_in(2) ? random_.pick(fixture_properties) : word();
}

std::string_view Literals::variable_name() {
  if (random_.one_in(5)) return random_.one_in(2) ? "this" : random_.pick(odd_names);
  return letters.substr(random_.below(swarm_.variables + 1), 1);
}

std::string_view Literals::numbered(std::string_view prefix, std::int64_t number, std::string_view suffix) {
  const std::span<char> text = arena_.make<char>(prefix.size() + longest_integer + suffix.size());
  char* end = std::ranges::copy(prefix, text.data()).out;
  end = std::to_chars(end, end + longest_integer, number).ptr;
  return {text.data(), std::ranges::copy(suffix, end).out};
}

std::string_view Literals::word() {
  const std::uint32_t number = random_.below(swarm_.key_range);
  return number < letters.size() ? letters.substr(number, 1) : numbered("k", number);
}

std::string_view Literals::near_numeric() {
  if (random_.one_in(4)) return random_.pick(odd_numbers);
  const std::string_view prefix =
      random_.among({""sv, ""sv, ""sv, "0"sv, "+"sv, "-"sv, " "sv, "\n"sv, "-0"sv});
  const std::string_view suffix =
      random_.among({""sv, ""sv, " "sv, "\t"sv, "\0"sv, "0"sv, "x"sv, ":"sv, "/"sv});
  return numbered(prefix, random_.one_in(4) ? boundary() : integer(), suffix);
}

std::string_view Literals::real_text() {
  const std::string_view prefix = random_.among({""sv, ""sv, ""sv, "."sv, "-."sv, "0."sv, "1e"sv, " "sv});
  const std::string_view suffix = random_.among({""sv, "."sv, ".0"sv, ".5"sv, "e3"sv, "E-2"sv, "e+19"sv,
                                                 "e400"sv, "e-400"sv, "e"sv, "e+"sv, ".5x"sv, ".0 "sv});
  return numbered(prefix, integer(), suffix);
}

// Texts of one length differ in a single byte, so only a full comparison tells them apart.
std::string_view Literals::sized_text() {
  const auto length = static_cast<std::size_t>(size(random_.one_in(16) ? 300 : 40));
  const std::span<char> text = arena_.make<char>(length);
  std::ranges::fill(text, 'x');
  if (length > 0 && random_.one_in(2)) text[random_.below(length)] = 'y';
  return {text.data(), text.size()};
}

std::string_view Literals::binary_text() {
  const std::span<char> text = arena_.make<char>(random_.below(5));
  for (char& byte : text) byte = random_.pick("\0\0aA\x7f\x80\xff\"$\\"sv);
  return {text.data(), text.size()};
}

std::string_view Literals::near_text(std::string_view original) {
  if (!original.empty() && random_.one_in(4)) return original.substr(0, original.size() - 1);
  const bool grows = original.empty() || random_.one_in(2);
  const std::span<char> text = arena_.make<char>(original.size() + (grows ? 1 : 0));
  std::ranges::copy(original, text.begin());
  if (grows) {
    text.back() = random_.pick("\0 0a"sv);
  } else {
    char& changed = random_.one_in(2) ? text.back() : text[random_.below(text.size())];
    changed = static_cast<char>(changed ^ random_.among({0x01, 0x20, 0x80}));
  }
  return {text.data(), text.size()};
}

}  // namespace zvfuzz
