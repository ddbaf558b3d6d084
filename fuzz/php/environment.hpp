// What the host reads from its environment, beyond what every fuzz target does.
#pragma once

namespace zvfuzz {

// If set, known differences are reported like any other finding.
inline constexpr const char* no_known_variable = "ZVFUZZ_NO_KNOWN";
// For the self-test: `leak` or `use-after-free` has the subject make that mistake.
inline constexpr const char* plant_variable = "ZVFUZZ_PLANT";

}  // namespace zvfuzz
