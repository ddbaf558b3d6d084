// Reads what a dying process printed, and says what kind of fault killed it.
#pragma once

#include <optional>
#include <string_view>

#include "fuzz/harness/finding.hpp"
#include "fuzz/triage/ledger.hpp"

namespace zvfuzz {

// None if the report names no cause, as after a plain abort. The message holds no address, so it is the same
// from run to run. Without a ledger, faults in the subject's own allocator cannot be told apart.
std::optional<Finding> read_crash(std::string_view report, const Ledger* ledger);

// For a process that ended with this wait status and no explanation.
Finding unexplained_death(int status);

}  // namespace zvfuzz
