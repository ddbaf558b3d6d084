// The zv runtime as a subject. This header includes nothing of zv, so uninstrumented code may use it.
#pragma once

#include <memory>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

std::unique_ptr<Subject> make_zv_subject();

}  // namespace zvfuzz
