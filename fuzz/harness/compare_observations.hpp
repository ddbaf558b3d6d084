// The check after each statement.
#pragma once

#include <optional>

#include "fuzz/harness/finding.hpp"
#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

// Compares as much as the subject reports. With `any_order`, the destructors are compared as a set.
std::optional<Finding> compare_observations(const Observation& expected, const Observation& actual,
                                            const Capabilities& capabilities, bool any_order);

}  // namespace zvfuzz
