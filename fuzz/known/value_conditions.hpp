// The conditions that arise from the values that an operation is given.
#pragma once

#include <span>

#include "fuzz/harness/cell.hpp"
#include "fuzz/known/conditions.hpp"
#include "fuzz/program/operations.hpp"

namespace zvfuzz {

// The arguments are the oracle's.
void check_values(Op op, std::span<const Cell> arguments, Holdings& holdings);

}  // namespace zvfuzz
