// The replay worker: how the zvfuzz command runs single programs on the subject inside a fuzz target.
#pragma once

#include "fuzz/harness/runner.hpp"

namespace zvfuzz {

// Returns at once unless the environment asks for a worker (see protocol.hpp), and otherwise never. Call it
// before libFuzzer installs its signal handlers. Every run is made in a fork of the calling process.
void serve_if_asked(Checker& checker);
void serve_if_asked(Subject& subject);

}  // namespace zvfuzz
