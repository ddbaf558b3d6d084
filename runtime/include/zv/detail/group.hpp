// Matching one tag against a group of them. The only file with intrinsics; ZV_PORTABLE does without.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#if defined(__SSE2__) && !defined(ZV_PORTABLE)
#define ZV_SSE2 1
#include <emmintrin.h>
#endif

namespace zv::detail {

static_assert(std::endian::native == std::endian::little && sizeof(void*) == 8);

// A tag is the top byte of a hash, with 0 kept for an empty lane, repeated in each byte of a word.
using TagWord = std::uint32_t;
inline constexpr auto tag_words = [] {
  std::array<TagWord, 256> words{};
  for (TagWord top = 0; top < words.size(); ++top) words[top] = (top == 0 ? 1 : top) * 0x01010101U;
  return words;
}();
inline TagWord tag_of(std::uint32_t hash) noexcept { return tag_words[hash >> 24]; }

// Bit i of the result says whether byte i of the 8 or 16 at `tags` equals the tag.
#ifdef ZV_SSE2
inline unsigned match_vector(__m128i tags, TagWord tag) noexcept {
  return static_cast<unsigned>(
      _mm_movemask_epi8(_mm_cmpeq_epi8(tags, _mm_set1_epi32(static_cast<int>(tag)))));
}
inline unsigned match_8(const void* tags, TagWord tag) noexcept {
  return match_vector(_mm_loadl_epi64(static_cast<const __m128i*>(tags)), tag) & 0xFFU;
}
inline unsigned match_16(const void* tags, TagWord tag) noexcept {
  return match_vector(_mm_loadu_si128(static_cast<const __m128i*>(tags)), tag);
}
#else
inline unsigned match_8(const void* tags, TagWord tag) noexcept {
  constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
  constexpr std::uint64_t gather = 0x0102040810204080;  // sends bit 8i to bit 56 + i
  std::uint64_t word;
  std::memcpy(&word, tags, sizeof word);
  word ^= std::uint64_t{tag} << 32 | tag;
  const std::uint64_t zero_bytes = ~(((word & low_bits) + low_bits) | word | low_bits);
  return static_cast<unsigned>((zero_bytes >> 7) * gather >> 56);
}
inline unsigned match_16(const void* tags, TagWord tag) noexcept {
  return match_8(tags, tag) | match_8(static_cast<const char*>(tags) + 8, tag) << 8;
}
#endif

// One cache line of an array's index.
struct Group {
  static constexpr unsigned lanes = 12;

  std::uint8_t tags[lanes];
  std::uint32_t overflow;  // how many keys found this group full and went on: 0 ends a probe
  std::uint32_t slots[lanes];

  unsigned match(TagWord tag) const noexcept { return match_16(this, tag) & ((1U << lanes) - 1); }
  unsigned match_empty() const noexcept { return match(0); }
};

static_assert(sizeof(Group) == 64);

inline unsigned first_lane(unsigned matches) noexcept {
  return static_cast<unsigned>(__builtin_ctz(matches));
}

}  // namespace zv::detail
