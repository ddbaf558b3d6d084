// The fixture classes and functions, in the oracle's terms.
#pragma once

#include "fuzz/program/fixtures.hpp"
#include "oracle/value.hpp"

namespace zvfuzz {

// Undefined for an Error.
oracle::Value call_in_oracle(oracle::World& world, const Callable& callable, const oracle::Value& object,
                             std::span<const oracle::Value> arguments);

}  // namespace zvfuzz
