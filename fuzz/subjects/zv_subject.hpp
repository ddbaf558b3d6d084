// The zv runtime as a subject. This header includes nothing of zv, so uninstrumented code may use it.
#pragma once

#include <memory>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

// An untracked heap takes the allocator's inline paths, as a release build does. It cannot list its blocks or
// fail the nth allocation, and ASan rules it out.
enum class ZvHeap : std::uint8_t { tracked, untracked };

// Only one may exist at a time, as the fixtures keep their classes in globals.
std::unique_ptr<Subject> make_zv_subject(ZvHeap heap = ZvHeap::tracked);

}  // namespace zvfuzz
