// Matching a tag agrees with a plain loop. Built with ZV_PORTABLE, which the other tests do not use.
#include <gtest/gtest.h>

#include <random>
#include <zv/detail/group.hpp>

namespace zv::detail {
namespace {

TEST(PortableGroup, MatchesExactlyTheEqualBytes) {
  // Neighbours of these are where a borrow between bytes would give a false match.
  constexpr std::uint8_t awkward[] = {0, 1, 2, 0x7F, 0x80, 0x81, 0xFE, 0xFF};
  std::mt19937 random(1);
  for (int turn = 0; turn < 10'000; ++turn) {
    const std::uint8_t tag = awkward[random() % 8];
    Tags tags{.bytes = {}, .overflow = tag * 0x01010101U};
    unsigned expected = 0;
    for (unsigned lane = 0; lane < Tags::lanes; ++lane) {
      const std::uint8_t present = awkward[random() % 8];
      tags.toggle(lane, present * 0x01010101U);
      if (present == tag) expected |= 1U << lane;
    }
    ASSERT_EQ(tags.match(tag * 0x01010101U), expected) << "turn " << turn;
    const unsigned empty = tags.match_empty();
    tags.remove(tag * 0x01010101U);
    ASSERT_EQ(tags.match_empty(), empty | expected) << "turn " << turn;
  }
}

}  // namespace
}  // namespace zv::detail
