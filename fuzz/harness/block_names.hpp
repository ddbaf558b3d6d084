// Words for the parts of a Snapshot, for the messages of findings. All are safe to print on a terminal.
#pragma once

#include <string>
#include <vector>

#include "fuzz/harness/snapshot.hpp"

namespace zvfuzz {

// As `describe(Summary)`, looking through a reference.
std::string describe_value(const Snapshot& snapshot, Snapshot::Link value);
// Such as `string "7"` or `array(2)`.
std::string describe_block(const Snapshot& snapshot, const Snapshot::Block& block);
// Such as `[0]` or `["name"]`.
std::string describe_subscript(const Snapshot& snapshot, Snapshot::Link key);
// A root's place, and empty for the global symbol table.
std::string describe_root(const Snapshot::Root& root);
// The place of one entry of `owner`, whose own place is `path`.
std::string describe_entry(const Snapshot& snapshot, const Snapshot::Block& owner, const std::string& path,
                           Snapshot::Link key);
// The places of a block's first few holders, such as `$a[0], $b[0]`.
std::string describe_holders(const Snapshot& snapshot, std::uint32_t block);

}  // namespace zvfuzz
