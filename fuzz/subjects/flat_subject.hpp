// Any insertion-ordered map as a subject: one map a variable, with integers and strings for keys and values.
#pragma once

#include <zvfuzz/ordered_map.hpp>

namespace zvfuzz {

class Subject;

using MapFactory = std::unique_ptr<OrderedMap> (*)();
// How much memory the process has allocated and not freed.
using HeapGauge = std::size_t (*)();

// Leaks are found only with a gauge.
std::unique_ptr<Subject> make_flat_subject(MapFactory factory, HeapGauge gauge = nullptr);

}  // namespace zvfuzz
