// Generates whole programs from a seed.
#pragma once

#include <cstdint>

#include "fuzz/program/profiles.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

// A valid program, which depends on the arguments alone. The fuzz targets start from programs like it.
Program generate(const Profile& profile, std::uint64_t seed);

}  // namespace zvfuzz
