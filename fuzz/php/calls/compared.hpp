// The constants that an instrumented callee compares with. libFuzzer's own table serves all code at once, and
// is made for bytes, so it seldom puts the right number in the right argument.
#pragma once

#include <array>
#include <cstdint>

namespace zvfuzz::calls {

// By hash, with 0 for none.
using Compared = std::array<std::int64_t, 32>;

// Where they go from now on; null for nowhere.
void record_comparisons(Compared* constants);

}  // namespace zvfuzz::calls
