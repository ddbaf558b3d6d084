// Reading, copying and comparing runs of bytes. Most are short, where a call to libc costs more than the
// work: four overlapping half-words cover any length from 4 to 16, with no branch to mispredict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace zv::detail {

template <class Word>
Word load(const char* bytes) noexcept {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Likewise three overlapping runs of 32 bytes, at the start, the middle and the end, cover 33 to 96.
constexpr bool is_medium(std::size_t size) noexcept { return size > 32 && size <= 96; }
constexpr std::size_t middle_run(std::size_t size) noexcept { return size / 2 - 16; }

void copy_long(char* to, std::string_view from) noexcept;
[[gnu::pure]] bool equal_long(std::string_view left, std::string_view right) noexcept;

[[gnu::always_inline]] inline void copy_bytes(char* to, std::string_view from) noexcept {
  const std::size_t size = from.size();
  if (size - 4 <= 12) [[likely]] {
    const std::size_t step = size / 8 * 4;
    std::memcpy(to, from.data(), 4);
    std::memcpy(to + step, from.data() + step, 4);
    std::memcpy(to + size - 4 - step, from.data() + size - 4 - step, 4);
    std::memcpy(to + size - 4, from.data() + size - 4, 4);
  } else if (size > 16) {
    copy_long(to, from);
  } else if (size != 0) {
    to[0] = from[0];
    to[size / 2] = from[size / 2];
    to[size - 1] = from[size - 1];
  }
}

// Up to 16 bytes as two words which, with the length, determine them.
struct ShortBytes {
  std::uint64_t head = 0;
  std::uint64_t tail = 0;

  [[gnu::always_inline]] ShortBytes(const char* bytes, std::size_t size) noexcept {
    if (size >= 4) {
      const std::size_t step = size / 8 * 4;
      const char* last = bytes + size - 4;
      head = std::uint64_t{load<std::uint32_t>(bytes)} << 32 | load<std::uint32_t>(bytes + step);
      tail = std::uint64_t{load<std::uint32_t>(last)} << 32 | load<std::uint32_t>(last - step);
    } else if (size != 0) {
      head = std::uint64_t{load<std::uint8_t>(bytes)} << 8 | load<std::uint8_t>(bytes + size / 2);
      tail = load<std::uint8_t>(bytes + size - 1);
    }
  }
};

[[gnu::always_inline]] inline bool equal_bytes(std::string_view left, std::string_view right) noexcept {
  const std::size_t size = right.size();
  if (left.size() != size) return false;
  if (size > 16) return equal_long(left, right);
  if (size < 4)
    return size == 0 ||
           (left[0] == right[0] && left[size / 2] == right[size / 2] && left[size - 1] == right[size - 1]);
  const auto differ = [&](std::size_t at) {
    return load<std::uint32_t>(left.data() + at) ^ load<std::uint32_t>(right.data() + at);
  };
  const std::size_t step = size / 8 * 4;
  return (differ(0) | differ(step) | differ(size - 4 - step) | differ(size - 4)) == 0;
}

template <class Work>
[[gnu::noinline]] decltype(auto) with_any_length(std::string_view bytes, Work work) {
  return work(bytes);
}

// Returns `work(bytes)`, from a copy of `work` that makes no calls if there are 4 to 16 of them.
template <class Work>
[[gnu::always_inline]] inline decltype(auto) by_length(std::string_view bytes, Work work) {
  if (bytes.size() < 4 || bytes.size() > 16) return with_any_length(bytes, work);
  return work(bytes);
}

}  // namespace zv::detail
