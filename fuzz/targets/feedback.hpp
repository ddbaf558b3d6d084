// State feedback: tells libFuzzer which operation met which state of a table.
//
// Edge coverage is saturated within seconds, and cannot tell a compaction with a cursor at the end from one
// without. These counters keep the inputs that reach a new combination.
#pragma once

#include <cstdint>
#include <span>

#include "fuzz/harness/observation.hpp"
#include "fuzz/targets/fuzz_loop.hpp"

namespace zvfuzz {

void record_state(const Statement& statement, const Observation& seen,
                  std::span<std::uint8_t, state_counter_count> counters);

}  // namespace zvfuzz
