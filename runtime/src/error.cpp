// The end of the road for a misuse.
#include <cstdio>
#include <cstdlib>
#include <zv/error.hpp>

namespace zv {

void misuse(const char* what) noexcept {
  std::fprintf(stderr, "zv: misuse: %s\n", what);
  std::abort();
}

}  // namespace zv
