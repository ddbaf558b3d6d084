// Casts between PHP's types, and addition.
#include <algorithm>
#include <cmath>
#include <limits>
#include <zv/convert.hpp>
#include <zv/resource.hpp>

#include "number.hpp"
#include "throw_error.hpp"

namespace zv {
namespace {

using detail::throw_error;

// Unlike a float, a numeric string that is out of range saturates.
std::int64_t string_to_int(std::string_view text) noexcept {
  const NumericString numeric = parse_numeric(text);
  if (numeric.is_int) return numeric.int_value;
  const double real = numeric.float_value;
  if (fits_int(real) || std::isinf(real)) return wrap_to_int(real);
  return real > 0 ? std::numeric_limits<std::int64_t>::max() : std::numeric_limits<std::int64_t>::min();
}

// "\0*\0name" if protected, "\0Class\0name" if private.
String mangled_name(const Property& property) {
  if (property.visibility == Visibility::Public) return property.name;
  constexpr std::string_view nul("\0", 1);
  String name = String::concat(
      nul, property.visibility == Visibility::Private ? property.owner->name() : std::string_view("*"));
  name.append(nul);
  name.append(property.name);
  return name;
}

Key as_array_key(Key name) noexcept { return Key(name.view()).is_int() ? Key(name.view()) : name; }

bool has_key(const Array& array, bool (*wanted)(Key)) noexcept {
  for (const Element element : array) {
    if (wanted(element.key)) return true;
  }
  return false;
}

Array properties_to_array(const Object& object) {
  const std::span<const Value> declared = object.declared();
  const auto spells_integer = [](Key name) { return as_array_key(name).is_int(); };
  if (declared.empty() && !has_key(object.dynamic(), spells_integer)) return object.dynamic();

  Array array;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    if (declared[i].is_undef()) continue;
    array.set(mangled_name(object.class_entry().properties()[i]), declared[i].unwrap_lone());
  }
  for (const auto [name, value] : object.dynamic()) array.set(as_array_key(name), value.unwrap_lone());
  return array;
}

Array array_to_properties(const Array& array) {
  if (!has_key(array, [](Key key) { return key.is_int(); })) return array;
  Array properties;
  for (const auto [key, value] : array) {
    const NumberText digits = NumberText::of_int(key.is_int() ? key.integer() : 0);
    properties.set(key.is_int() ? Key::verbatim(digits.view()) : key, value.unwrap_lone());
  }
  return properties;
}

// Both are held by value: separating releases the left table, and a release can run any destructor.
Array array_union(Array left, Array right) {  // NOLINT(performance-unnecessary-value-param)
  left.separate();
  for (const auto [key, value] : right) {
    if (left.find(key) == nullptr) left.set(key, value.unwrap_lone());
  }
  return left;
}

// An int or a float; null if arithmetic refuses the value.
Value to_operand(const Value& value) noexcept {
  if (value.is_double()) return value;
  if (!value.is_counted()) return to_int(value);
  if (!value.is_string()) return {};
  const NumericString numeric = parse_numeric(value.as_string());
  return numeric.form == NumericString::Form::none ? Value() : detail::number_of(numeric);
}

}  // namespace

bool to_bool(const Value& value) noexcept {
  const Value& plain = value.deref();
  switch (plain.type()) {
    case Type::Int:
      return plain.as_int() != 0;
    case Type::Double:
      return plain.as_double() != 0;
    case Type::String:
      return !plain.as_string().empty() && plain.as_string().view() != "0";
    case Type::Array:
      return !plain.as_array().empty();
    default:
      return plain.type() >= Type::True;
  }
}

std::int64_t to_int(const Value& value) noexcept {
  const Value& plain = value.deref();
  switch (plain.type()) {
    case Type::Int:
      return plain.as_int();
    case Type::Double:
      return wrap_to_int(plain.as_double());
    case Type::String:
      return string_to_int(plain.as_string());
    case Type::Resource:
      return static_cast<std::int64_t>(plain.as_resource().id());
    default:
      return static_cast<std::int64_t>(to_bool(plain));
  }
}

double to_float(const Value& value) noexcept {
  const Value& plain = value.deref();
  if (plain.is_double()) return plain.as_double();
  if (plain.is_string()) return parse_numeric(plain.as_string()).float_value;
  return static_cast<double>(to_int(plain));
}

String to_string(const Value& value) {
  const Value& plain = value.deref();
  switch (plain.type()) {
    case Type::True:
    case Type::Int:
      return String(NumberText::of_int(to_int(plain)).view());
    case Type::Double:
      return String(NumberText::rounded(plain.as_double()).view());
    case Type::String:
      return plain.as_string();
    case Type::Array:
      return String("Array");
    case Type::Object:
      throw_error(ErrorKind::Error,
                  {"Object of class ", type_name(plain), " could not be converted to string"});
    case Type::Resource:
      return String::concat("Resource id #", NumberText::of_int(to_int(plain)).view());
    default:
      return {};
  }
}

Array to_array(const Value& value) {
  const Value& plain = value.deref();
  if (plain.is_array()) return plain.as_array();
  if (plain.is_object()) return properties_to_array(plain.as_object());
  Array list;
  if (plain.type() > Type::Null) list.append(plain);
  return list;
}

Object to_object(const Value& value) {
  const Value& plain = value.deref();
  if (plain.is_object()) return plain.as_object();
  Array properties;
  if (plain.is_array()) {
    properties = array_to_properties(plain.as_array());
  } else if (plain.type() > Type::Null) {
    properties.set("scalar", plain);
  }
  // Last, so that a failure uses up no id.
  Object object(ClassEntry::standard());
  object.dynamic() = std::move(properties);
  return object;
}

Key to_key(const Value& value) {
  const Value& plain = value.deref();
  if (plain.is_string()) return plain.as_string();
  if (plain.type() <= Type::Null) return "";
  if (plain.is_array() || plain.is_object()) {
    throw_error(ErrorKind::TypeError, {"Cannot access offset of type ", type_name(plain), " on array"});
  }
  return to_int(plain);
}

Value add(const Value& left, const Value& right) {
  if (left.deref().is_array() && right.deref().is_array()) {
    return array_union(left.deref().as_array(), right.deref().as_array());
  }
  const Value augend = to_operand(left.deref());
  const Value addend = to_operand(right.deref());
  if (augend.is_null() || addend.is_null()) {
    throw_error(ErrorKind::TypeError,
                {"Unsupported operand types: ", type_name(left), " + ", type_name(right)});
  }
  std::int64_t sum = 0;
  if (augend.is_int() && addend.is_int() && !__builtin_add_overflow(augend.as_int(), addend.as_int(), &sum)) {
    return sum;
  }
  return to_float(augend) + to_float(addend);
}

std::string_view type_name(const Value& value) noexcept {
  static constexpr std::string_view names[] = {"null", "null", "bool",   "bool",  "int",    "float",
                                               "",     "",     "string", "array", "object", "resource"};
  const Value& plain = value.deref();
  if (plain.is_object()) return plain.as_object().class_entry().name();
  return names[static_cast<std::size_t>(plain.type())];
}

}  // namespace zv
