// Values as text, for people to read.
#pragma once

#include <cstddef>
#include <zv/value.hpp>

namespace zv {

// Indentation makes a dump grow with the square of its depth, so more levels of arrays and objects than
// this throw Error.
inline constexpr std::size_t max_dump_depth = 1024;

// What PHP's var_dump() prints.
String var_dump(const Value& value);

// The format of PHP's debug_zval_dump(), with the counts as they are: the call holds nothing itself.
String refcount_dump(const Value& value);

}  // namespace zv
