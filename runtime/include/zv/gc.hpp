// The cycle collector.
#pragma once

#include <cstddef>

namespace zv::gc {

inline constexpr std::size_t default_threshold = 10'000;

// Runs the destructors of unreachable objects, frees what is then still unreachable, and returns how
// many arrays, objects and references took part. Inside a collection it does nothing and returns 0.
std::size_t collect() noexcept;

// A release collects once this many possible roots are buffered; 0 means never. While collections
// meet more live blocks than this, they are spaced out to match, which keeps their total time linear.
void set_threshold(std::size_t roots) noexcept;

std::size_t buffered_roots() noexcept;

}  // namespace zv::gc
