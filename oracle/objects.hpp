// PHP's rules for properties, as code outside the class meets them. A name is a string Value.
#pragma once

#include "oracle/value.hpp"

namespace oracle {

// Null if it is missing or out of reach. Never calls the getter.
const Value* find_property(Object& object, const Value& name);
bool needs_getter(Object& object, const Value& name);
// Undefined for an Error.
Value read_property(const Value& object, const Value& name);
// Inserts null if it is missing. Null for an Error.
Value* write_property(Object& object, const Value& name);
// False for an Error.
bool unset_property(Object& object, const Value& name);

Value clone(Object& object);
Value object_to_array(Object& object);
Value array_to_object(const Value& array, const Class& type);

}  // namespace oracle
