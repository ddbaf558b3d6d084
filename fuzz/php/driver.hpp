// What the extension calls in the preloaded library, which holds libFuzzer and needs no PHP headers.
#pragma once

#include <vector>

#include "fuzz/harness/subject.hpp"
#include "fuzz/known/catalogue.hpp"

namespace zvfuzz {

// Behaves as the main function of a fuzz target for that subject. `arguments` begins with the launcher, which
// libFuzzer runs again to merge or to fork.
[[noreturn]] void drive(Subject& subject, PhpVersion version, std::vector<char*> arguments);

}  // namespace zvfuzz
