// The keyed hash of array keys.
#pragma once

#include <cstdint>
#include <string_view>
#include <zv/detail/bytes.hpp>
#include <zv/string.hpp>

namespace zv::detail {

// Bit 0 of a hash says that the key is a string, bits 3 and up choose a group, the top byte is the tag.
inline constexpr std::uint32_t string_bit = 1;

struct HashKey {
  std::uint64_t secret[4];
  std::uint32_t mask;  // the bits of a hash that are kept; never string_bit
};

// The running request's key.
extern constinit thread_local HashKey hash_key [[gnu::tls_model("initial-exec")]];

inline std::uint64_t fold_multiply(std::uint64_t left, std::uint64_t right) noexcept {
  const __uint128_t product = static_cast<__uint128_t>(left) * right;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

// One multiplication alone leaves evenly spaced keys clustered under some secrets.
inline std::uint32_t finish_hash(std::uint64_t mixed) noexcept {
  return static_cast<std::uint32_t>(mixed * hash_key.secret[2] >> 32) & hash_key.mask;
}

inline std::uint32_t hash_int(std::int64_t key) noexcept {
  return finish_hash(fold_multiply(static_cast<std::uint64_t>(key) ^ hash_key.secret[0], hash_key.secret[1]));
}

[[gnu::pure]] std::uint64_t mix_long(std::string_view bytes, std::uint64_t start) noexcept;

[[gnu::always_inline]] inline std::uint32_t hash_bytes(std::string_view bytes) noexcept {
  // The length enters under a secret, so that no choice of bytes can cancel it.
  const std::uint64_t start = hash_key.secret[1] + bytes.size() * hash_key.secret[2];
  if (bytes.size() > 16) return finish_hash(mix_long(bytes, start)) | string_bit;
  const ShortBytes words(bytes.data(), bytes.size());
  return finish_hash(fold_multiply(words.head ^ hash_key.secret[0], words.tail ^ start)) | string_bit;
}

std::uint32_t hash_and_cache(StringData* string) noexcept;

inline std::uint32_t hash_string(StringData* string) noexcept {
  if (string->hash != 0) [[likely]]
    return string->hash;
  return hash_and_cache(string);
}

}  // namespace zv::detail
