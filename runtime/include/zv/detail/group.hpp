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

// The head of a group, and all the index that a tiny array has.
struct Tags {
  static constexpr unsigned lanes = 12;
  static constexpr unsigned all_lanes = (1U << lanes) - 1;

  std::uint8_t bytes[lanes];
  // A bit, chosen by the tag, for each key that found this group full and went on. Only a rebuild clears it.
  std::uint32_t overflow;

  bool was_passed_by(std::uint32_t hash) const noexcept { return (overflow >> (hash >> 24 & 31) & 1) != 0; }
  void pass(std::uint32_t hash) noexcept { overflow |= 1U << (hash >> 24 & 31); }

  // Bit i of the result says whether lane i has this tag.
  unsigned match(TagWord tag) const noexcept;
  unsigned match_empty() const noexcept { return match(0); }
  // Puts a tag in an empty lane, or takes it out again.
  void toggle(unsigned lane, TagWord tag) noexcept;
  // Empties each lane of a tiny array that has this tag, which need not wait for a lane's number.
  void remove(TagWord tag) noexcept;
};

#ifdef ZV_SSE2
inline __m128i load_vector(const void* bytes) noexcept {
  return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
}

inline unsigned Tags::match(TagWord tag) const noexcept {
  const __m128i equal = _mm_cmpeq_epi8(load_vector(this), _mm_set1_epi32(static_cast<int>(tag)));
  return static_cast<unsigned>(_mm_movemask_epi8(equal)) & all_lanes;
}

// Stores all 16 bytes: the next match() would stall on a store of one, whose address is also known late.
inline void Tags::toggle(unsigned lane, TagWord tag) noexcept {
  alignas(32) static constexpr std::uint8_t window[32] = {0, 0, 0, 0, 0, 0, 0, 0,   0,
                                                          0, 0, 0, 0, 0, 0, 0, 0xFF};
  const __m128i change =
      _mm_and_si128(load_vector(window + 16 - lane), _mm_set1_epi32(static_cast<int>(tag)));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(this), _mm_xor_si128(load_vector(this), change));
}

inline void Tags::remove(TagWord tag) noexcept {
  const __m128i equal = _mm_cmpeq_epi8(load_vector(this), _mm_set1_epi32(static_cast<int>(tag)));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(this), _mm_andnot_si128(equal, load_vector(this)));
}
#else
inline unsigned match_word(const void* bytes, TagWord tag) noexcept {
  constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
  constexpr std::uint64_t gather = 0x0102040810204080;  // sends bit 8i to bit 56 + i
  std::uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  word ^= std::uint64_t{tag} << 32 | tag;
  const std::uint64_t zero_bytes = ~(((word & low_bits) + low_bits) | word | low_bits);
  return static_cast<unsigned>((zero_bytes >> 7) * gather >> 56);
}

inline unsigned Tags::match(TagWord tag) const noexcept {
  const unsigned high = match_word(reinterpret_cast<const char*>(this) + 8, tag);
  return (match_word(this, tag) | high << 8) & all_lanes;
}

inline void Tags::toggle(unsigned lane, TagWord tag) noexcept {
  bytes[lane] ^= static_cast<std::uint8_t>(tag);
}

inline void Tags::remove(TagWord tag) noexcept {
  for (unsigned found = match(tag); found != 0; found &= found - 1) bytes[std::countr_zero(found)] = 0;
}
#endif

// One cache line of an array's index.
struct Group : Tags {
  std::uint32_t slots[lanes];
};

static_assert(sizeof(Tags) == 16 && sizeof(Group) == 64);

inline unsigned first_lane(unsigned matches) noexcept {
  return static_cast<unsigned>(__builtin_ctz(matches));
}

}  // namespace zv::detail
