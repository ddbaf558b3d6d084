// Makes the map of a user's adapter the subject of a fuzz binary.
#include <sanitizer/allocator_interface.h>

#include "fuzz/subjects/flat_subject.hpp"
#include "fuzz/targets/target.hpp"

namespace zvfuzz {

const char* own_profile() { return "table"; }

std::unique_ptr<Subject> make_own_subject() {
  return make_flat_subject(make_map, __sanitizer_get_current_allocated_bytes);
}

}  // namespace zvfuzz
