// The real Zend engine as a subject.
#pragma once

#include <memory>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz::zend {

// A mistake made on purpose after each statement, to show that it would be seen.
enum class Plant : std::uint8_t { nothing, leak, use_after_free };

// At most one, after `take_over_engine`. It starts and ends requests as it needs.
std::unique_ptr<Subject> make_subject(Plant plant);

}  // namespace zvfuzz::zend
