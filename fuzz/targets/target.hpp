// The two things in which fuzz binaries differ. Each links one definition of both.
#pragma once

#include <memory>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

// For the runtime's targets, the build writes this definition.
const char* own_profile();
std::unique_ptr<Subject> make_own_subject();

}  // namespace zvfuzz
