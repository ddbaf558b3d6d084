// Casts, keys, parameters and `+`. Arguments are never references, and an undefined result is PHP's Error.
#pragma once

#include "oracle/value.hpp"

namespace oracle {

inline constexpr Class std_class{"stdClass"};

bool to_bool(const Value& value);
std::int64_t to_integer(const Value& value);
double to_real(const Value& value);
Value to_string(const Value& value);
Value cast(World& world, const Value& value, Type type);

// The value is neither an array nor an object.
Key to_key(const Value& value);

// As a parameter of an internal function takes it.
Value coerce(World& world, const Value& value, Type type);

Value add(const Value& left, const Value& right);

}  // namespace oracle
