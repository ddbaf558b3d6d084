# Stops at a libstdc++ from before GCC 16. Clang takes the library of whichever GCC it finds, so its own version
# says nothing. libc++, which OSS-Fuzz uses, passes.
try_compile(ZVFUZZ_LIBRARY_IS_CURRENT SOURCE_FROM_CONTENT library_version.cpp [[
#include <version>
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 16
#error
#endif
int main() {}
]] NO_CACHE)
if(NOT ZVFUZZ_LIBRARY_IS_CURRENT)
  message(FATAL_ERROR "zvfuzz needs GCC 16, or Clang on GCC 16's library, and ${CMAKE_CXX_COMPILER} is neither. "
                      "docs/installing.md says how to set them up.")
endif()
