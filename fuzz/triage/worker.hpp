// The replay worker: how the zvfuzz command runs single programs on the subject inside a fuzz target.
#pragma once

#include <functional>
#include <span>

#include "fuzz/harness/runner.hpp"

namespace zvfuzz {

// Whether a finding is a known difference. It is asked in the process that made the run, straight after it.
using Excuse = std::function<bool(const Finding&, std::span<const Statement>)>;

// Returns at once unless the environment asks for a worker (see protocol.hpp), and otherwise never. Call it
// before libFuzzer installs its signal handlers. Every run is made in a fork of the calling process.
void serve_if_asked(Checker& checker, const Excuse& excuse = {});
void serve_if_asked(Subject& subject, const Excuse& excuse = {});

}  // namespace zvfuzz
