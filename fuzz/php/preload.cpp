// What must be in place before PHP starts: ASan's options, and a dlopen that ASan accepts.
#include <dlfcn.h>

extern "C" {

// This library comes before ASan's, which ASan would refuse. Leaks are counted per input instead of at exit.
const char* __asan_default_options() {
  return "verify_asan_link_order=0:detect_leaks=0:malloc_context_size=0:quarantine_size_mb=8:allocator_"
         "release_to_os_interval_ms=-1";
}

// PHP loads extensions with RTLD_DEEPBIND, which would give them libc's malloc in place of ASan's.
void* dlopen(const char* file, int mode) noexcept {
  static const auto next = reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"));
  return next(file, mode & ~RTLD_DEEPBIND);
}
}
