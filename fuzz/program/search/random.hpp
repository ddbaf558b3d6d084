// A fast seeded generator. The standard distributions differ between libraries; these do not.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace zvfuzz {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // SplitMix64.
  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  // 0 if the bound is. Bounds stay below 2^32.
  std::uint32_t below(std::size_t bound) {
    return static_cast<std::uint32_t>(((bits() >> 32) * bound) >> 32);
  }
  // Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + below(static_cast<std::size_t>(high - low) + 1);
  }
  bool one_in(std::size_t chances) { return below(chances) == 0; }
  bool percent(unsigned share) { return below(100) < share; }

  // From 1 to `most`, each power of two as likely as the next.
  std::uint32_t any_magnitude(std::uint32_t most) {
    const std::uint32_t floor = 1U << below(static_cast<std::size_t>(std::bit_width(most)));
    const std::uint32_t drawn = floor + below(floor);
    return drawn < most ? drawn : most;
  }

  template <class Range>
  const auto& pick(const Range& choices) {
    return choices[below(std::size(choices))];
  }
  template <class Choice, std::size_t count>
  Choice among(const Choice (&choices)[count]) {
    return choices[below(count)];
  }

 private:
  std::uint64_t state_;
};

}  // namespace zvfuzz
