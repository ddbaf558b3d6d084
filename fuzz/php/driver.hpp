// What the extension calls in the preloaded library, which holds libFuzzer and needs no PHP headers.
#pragma once

#include <vector>

#include "fuzz/harness/subject.hpp"
#include "fuzz/known/catalogue.hpp"
#include "fuzz/targets/fuzz_loop.hpp"

namespace zvfuzz {

// Behaves as the main function of a fuzz target for that subject. `arguments` begins with the launcher, which
// libFuzzer runs again to merge or to fork.
[[noreturn]] void drive(Subject& subject, PhpVersion version, std::vector<char*> arguments);
// The same for any checker. The set-up starts as `fuzz_setup()`.
[[noreturn]] void drive(std::unique_ptr<Checker> checker, FuzzSetup setup, std::vector<char*> arguments);
FuzzSetup fuzz_setup();

// Each kind of host defines this. The module calls it once it has taken over the engine.
[[noreturn]] void run_host(std::vector<char*> arguments);

}  // namespace zvfuzz
