// What the host reads from its environment, beyond what every fuzz target does.
#pragma once

#include <array>
#include <string>
#include <utility>

namespace zvfuzz {

// If set, known differences are reported like any other finding.
inline constexpr const char* no_known_variable = "ZVFUZZ_NO_KNOWN";
// For the self-test: `leak` or `use-after-free` has the subject make that mistake.
inline constexpr const char* plant_variable = "ZVFUZZ_PLANT";

// For a plain php. Zend's allocator and glibc's cache leave a freed block as it was, which hides most
// dangling reads.
inline constexpr auto spoiling_environment = std::to_array<std::pair<const char*, const char*>>({
    {"USE_ZEND_ALLOC", "0"},
    {"GLIBC_TUNABLES", "glibc.malloc.perturb=219:glibc.malloc.tcache_count=0"},
});

// The same, as a shell takes it.
inline std::string spoiling_settings() {
  std::string text;
  for (const auto& [name, value] : spoiling_environment)
    text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
  return text;
}

}  // namespace zvfuzz
