// The conditions that arise from the values that an operation is given.
#pragma once

#include <span>

#include "fuzz/harness/cell.hpp"
#include "fuzz/known/conditions.hpp"
#include "fuzz/program/operations.hpp"

namespace zvfuzz {

// A numeric string that ends in white space.
bool is_spaced_number(Cell value);
// Where PHP may look for a number at the start of a string.
void check_read_as_number(Cell value, Holdings& holdings);

// The arguments are the oracle's.
void check_values(Op op, std::span<const Cell> arguments, Holdings& holdings);
// After an operation that has a result, or that failed as its values were recursive.
void check_swapped(Op op, std::span<const Cell> arguments, bool was_recursive, Holdings& holdings);
// After a sort whose values have no total order.
void check_open_sort(Cell array, Holdings& holdings);
// After the operation. The result is undefined if there is none.
void check_result(Op op, std::span<const Cell> arguments, Cell result, Holdings& holdings);

}  // namespace zvfuzz
