// The checks of one machine's heap against itself.
#pragma once

#include <optional>

#include "fuzz/harness/finding.hpp"
#include "fuzz/harness/snapshot.hpp"

namespace zvfuzz {

// Invariants hold, every held block is live, and each block's refcount is the number of its holders.
std::optional<Finding> audit_holders(const Snapshot& heap, const Capabilities& capabilities);

// For a heap that should hold no garbage. `when` ends the message.
std::optional<Finding> audit_unreachable(const Snapshot& heap, std::string_view when);

}  // namespace zvfuzz
