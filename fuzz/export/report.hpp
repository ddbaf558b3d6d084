// What the reporting functions of library.php must print, worked out from the oracle's side.
#pragma once

#include <string>

#include "fuzz/export/rehearsal.hpp"
#include "fuzz/harness/snapshot.hpp"

namespace zvfuzz {

// What a reference holds, or else the value itself.
Snapshot::Link look_through(const Snapshot& heap, Snapshot::Link value);
// As zv_variables describes it.
std::string describe_variable(const Snapshot& heap, Snapshot::Link value);
std::string expected_report(const Rehearsal& rehearsal);

}  // namespace zvfuzz
