// PHP's comparisons. They look through references and use the heap, not the stack, for nested values.
//
// Each throws Error on meeting a left-hand array or object inside itself, and can throw OutOfMemory.
#pragma once

#include <zv/value.hpp>

namespace zv {

// `<=>`: -1, 0 or 1. Values that have no order, such as NAN and 0, give 1 both ways round.
int compare(const Value& left, const Value& right);

// `==`.
inline bool equal(const Value& left, const Value& right) { return compare(left, right) == 0; }

// `===`.
bool identical(const Value& left, const Value& right);

}  // namespace zv
