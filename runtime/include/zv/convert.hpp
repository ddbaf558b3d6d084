// PHP's casts and its `+`. Every function here looks through a reference.
#pragma once

#include <cstdint>
#include <string_view>
#include <zv/object.hpp>

namespace zv {

bool to_bool(const Value& value) noexcept;
std::int64_t to_int(const Value& value) noexcept;
double to_float(const Value& value) noexcept;
// An array gives "Array". An object throws Error.
String to_string(const Value& value);
// An object whose class declares nothing shares its table with the result, unless a name spells an integer.
Array to_array(const Value& value);
// An array with no integer key shares its table with the new stdClass object.
Object to_object(const Value& value);
// Borrows from `value`. An array or an object throws TypeError.
Key to_key(const Value& value);
inline Value to_value(Key key) { return key.is_int() ? Value(key.integer()) : Value(key.string()); }

// Integers that overflow give a float, and two arrays their union. Any other array, an object, a resource
// or a string that does not start with a number throws TypeError.
Value add(const Value& left, const Value& right);

// As in PHP's error messages: "int", "array", or the name of an object's class.
std::string_view type_name(const Value& value) noexcept;

}  // namespace zv
