// PHP 8.5's conversions, type by type.
#include "oracle/convert.hpp"

#include <charconv>
#include <cmath>
#include <string>

#include "oracle/arrays.hpp"
#include "oracle/numbers.hpp"
#include "oracle/objects.hpp"
#include "oracle/world.hpp"

namespace oracle {
namespace {

constexpr double two_to_63 = 0x1p63;

bool fits_integer(double value) { return value >= -two_to_63 && value < two_to_63; }

std::int64_t wrap(double value) {
  if (!std::isfinite(value)) return 0;
  const auto magnitude = static_cast<std::uint64_t>(std::fmod(std::fabs(value), 2 * two_to_63));
  return static_cast<std::int64_t>(value < 0 ? 0 - magnitude : magnitude);
}

std::int64_t saturate(double value) {
  if (fits_integer(value) || !std::isfinite(value)) return wrap(value);
  return value < 0 ? std::numeric_limits<std::int64_t>::min() : std::numeric_limits<std::int64_t>::max();
}

// For arithmetic and parameters, which take fewer values than a cast does.
Value to_number(const Value& value, bool allow_trailing_text) {
  if (value.is_number()) return value;
  if (value.is(Type::null) || value.is(Type::boolean)) return Value::of_integer(to_integer(value));
  if (!value.is(Type::string)) return {};
  const Numeric numeric = parse_numeric(value.string());
  return numeric.is_whole || allow_trailing_text ? numeric.number : Value{};
}

Value to_array(World& world, const Value& value) {
  if (value.is(Type::object)) return object_to_array(value.object());
  Value result = world.new_array();
  if (!value.is(Type::null)) *append_element(result.array()) = value;
  return result;
}

Value to_object(World& world, const Value& value) {
  if (value.is(Type::array)) return array_to_object(value, std_class);
  Value result = world.new_object(std_class);
  if (!value.is(Type::null)) *write_property(result.object(), Value::of_string("scalar")) = value;
  return result;
}

}  // namespace

bool to_bool(const Value& value) {
  if (value.is(Type::real)) return value.real() != 0;
  if (value.is(Type::string)) return !value.string().empty() && value.string() != "0";
  return to_integer(value) != 0;
}

std::int64_t to_integer(const Value& value) {
  switch (value.type()) {
    case Type::boolean:
    case Type::integer:
      return value.integer();
    case Type::real:
      return wrap(value.real());
    case Type::string: {
      const Value number = parse_numeric(value.string()).number;
      return number.is(Type::real) ? saturate(number.real()) : to_integer(number);
    }
    case Type::array:
      return value.array().table.empty() ? 0 : 1;
    case Type::object:
      return 1;
    case Type::resource:
      return value.resource().id;
    default:
      return 0;
  }
}

double to_real(const Value& value) {
  if (value.is(Type::real)) return value.real();
  if (value.is(Type::string)) return parse_numeric(value.string()).as_real;
  return static_cast<double>(to_integer(value));
}

Value to_string(const Value& value) {
  switch (value.type()) {
    case Type::integer:
      return Value::of_string(std::to_string(value.integer()));
    case Type::real:
      return Value::of_string(real_to_string(value.real()));
    case Type::string:
      return value;
    case Type::array:
      return Value::of_string("Array");
    case Type::object:
      return {};
    case Type::resource:
      return Value::of_string("Resource id #", std::to_string(value.resource().id));
    default:
      return Value::of_string(to_bool(value) ? "1" : "");
  }
}

Value cast(World& world, const Value& value, Type type) {
  if (value.is(type)) return value;
  switch (type) {
    case Type::boolean:
      return Value::of_bool(to_bool(value));
    case Type::integer:
      return Value::of_integer(to_integer(value));
    case Type::real:
      return Value::of_real(to_real(value));
    case Type::string:
      return to_string(value);
    case Type::array:
      return to_array(world, value);
    default:
      return to_object(world, value);
  }
}

Key to_key(const Value& value) {
  if (value.is(Type::null)) return Key::of_string(to_string(value));
  if (!value.is(Type::string)) return Key::of_integer(to_integer(value));
  // A string is an integer key exactly when that integer prints as the string.
  const std::string_view text = value.string();
  std::int64_t integer = 0;
  const bool parsed = std::from_chars(text.begin(), text.end(), integer).ec == std::errc{};
  return parsed && std::to_string(integer) == text ? Key::of_integer(integer) : Key::of_string(value);
}

Value coerce(World& world, const Value& value, Type type) {
  if (value.is(type)) return value;
  if (value.is_counted() || type >= Type::array) return {};
  if (type == Type::boolean || type == Type::string) return cast(world, value, type);
  const Value number = to_number(value, false);
  if (number.is(Type::undefined)) return {};
  if (type == Type::integer && number.is(Type::real) && !fits_integer(number.real())) return {};
  return cast(world, number, type);
}

Value add(const Value& left, const Value& right) {
  if (left.is(Type::array) && right.is(Type::array)) return unite(left.array(), right.array());
  const Value a = to_number(left, true);
  const Value b = to_number(right, true);
  if (!a.is_number() || !b.is_number()) return {};
  std::int64_t sum = 0;
  if (a.is(Type::integer) && b.is(Type::integer) && !__builtin_add_overflow(a.integer(), b.integer(), &sum)) {
    return Value::of_integer(sum);
  }
  return Value::of_real(to_real(a) + to_real(b));
}

}  // namespace oracle
