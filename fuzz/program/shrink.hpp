// Makes a failing program as small and as plain as it can be while it still fails.
#pragma once

#include <functional>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// Whether a candidate fails in the way that matters. It is never asked twice about one program, and is only
// given valid ones. To stop early, answer false from then on.
using StillFails = std::function<bool(const Program&)>;

// `program` is taken to fail. The result is the last candidate that the predicate accepted, or else a copy of
// `program`, and owns its strings. Operations are swapped for simpler ones where the predicate allows, so one
// that ignores the guilty statement's family brings the programs of one root cause together.
Program shrink(const Program& program, const StillFails& still_fails);

}  // namespace zvfuzz
