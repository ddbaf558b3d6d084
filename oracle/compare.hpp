// Comparing and sorting. No result means PHP's Error: the left side is recursive.
#pragma once

#include <optional>

#include "oracle/value.hpp"

namespace oracle {

// -1, 0 or 1, as `<=>`. Values that cannot be compared give 1 both ways.
std::optional<int> compare(const Value& left, const Value& right);
std::optional<bool> identical(const Value& left, const Value& right);

// Stable. If the elements have no one order, it changes nothing and sets `World::order_is_open`.
void sort(Array& array, bool by_key, bool renumber);

}  // namespace oracle
