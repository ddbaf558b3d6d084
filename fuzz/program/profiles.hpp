// The fuzz targets. They share one input format and differ only in what they favour.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "fuzz/program/operations.hpp"

namespace zvfuzz {

inline constexpr std::size_t family_count = static_cast<std::size_t>(Family::request) + 1;

struct Profile {
  std::string_view name;  // the binary is zvfuzz-NAME, and its seeds are in corpus/NAME
  std::string_view purpose;
  std::array<std::uint8_t, family_count> weights;  // by Family; 0 leaves the family out
  // Typical shares, in percent. Each program strays from them.
  std::uint8_t nesting;     // of places that go below a variable's own elements
  std::uint8_t containers;  // of stored values that are arrays or objects
  std::uint8_t strings;     // of keys and stored values that are strings

  [[nodiscard]] unsigned weight(Family family) const { return weights[static_cast<std::size_t>(family)]; }
};

std::span<const Profile> profiles();
// Null if there is none of that name.
const Profile* find_profile(std::string_view name);

}  // namespace zvfuzz
