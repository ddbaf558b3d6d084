// Makes the zv runtime, with its heap as in a release build, the subject of a fuzz binary.
#include "fuzz/subjects/zv_subject.hpp"
#include "fuzz/targets/target.hpp"

namespace zvfuzz {

std::unique_ptr<Subject> make_own_subject() { return make_zv_subject(ZvHeap::untracked); }

}  // namespace zvfuzz
