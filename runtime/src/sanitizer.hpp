// Tells AddressSanitizer which parts of the request heap may be touched.
#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define ZV_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ZV_ASAN 1
#endif
#endif

#ifdef ZV_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace zv::detail {

#ifdef ZV_ASAN
inline constexpr bool under_asan = true;
inline void poison(const void* memory, std::size_t size) noexcept {
  __asan_poison_memory_region(memory, size);
}
inline void unpoison(const void* memory, std::size_t size) noexcept {
  __asan_unpoison_memory_region(memory, size);
}
#else
inline constexpr bool under_asan = false;
inline void poison(const void*, std::size_t) noexcept {}
inline void unpoison(const void*, std::size_t) noexcept {}
#endif

}  // namespace zv::detail
