// A PHP installation as the engine under test.
#pragma once

#include "fuzz/cli/engine.hpp"

namespace zvfuzz {

// Builds the host if need be. Throws unless its self-test passes.
Engine php_engine(const EngineOptions& options);

}  // namespace zvfuzz
