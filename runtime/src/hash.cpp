// Hashing bytes, choosing the hash key, and telling which strings are integer keys.
#include <unistd.h>

#include <charconv>

#include "state.hpp"

namespace zv {
namespace detail {

constinit thread_local HashKey hash_key{};

namespace {

std::uint64_t mix_16(const char* bytes, std::uint64_t secret, std::uint64_t chain) noexcept {
  return fold_multiply(load<std::uint64_t>(bytes) ^ secret, load<std::uint64_t>(bytes + 8) ^ chain);
}

// SplitMix64: any seed, 0 included, gives secrets with no pattern in their bits.
std::uint64_t next_secret(std::uint64_t& seed) noexcept {
  std::uint64_t word = seed += 0x9E3779B97F4A7C15;
  word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
  word = (word ^ word >> 27) * 0x94D049BB133111EB;
  return word ^ word >> 31;
}

// In the order of HashMode.
constexpr std::uint32_t hash_masks[] = {~string_bit, 0xFF000000, 0x00FFFFFF & ~string_bit, 0,
                                        0xFF000000 | slots_per_group};

}  // namespace

std::uint64_t thread_secret(unsigned which) noexcept {
  [[gnu::tls_model("initial-exec")]] static constinit thread_local std::uint64_t secrets[2]{};
  if (secrets[0] == 0) require(getentropy(secrets, sizeof secrets) == 0, "the system gives no random bytes");
  return secrets[which];
}

void start_hashing(const RequestOptions& options) noexcept {
  std::uint64_t seed = options.hash_seed.value_or(thread_secret(1));
  for (std::uint64_t& secret : hash_key.secret) secret = next_secret(seed) | 1;
  hash_key.mask = hash_masks[static_cast<unsigned>(options.hash_mode)];
}

// More than 16 bytes, in two chains that the processor can run side by side.
std::uint64_t mix_long(std::string_view bytes, std::uint64_t start) noexcept {
  std::uint64_t even = start;
  std::uint64_t odd = start;
  const auto mix = [&](std::size_t first, std::size_t second) {
    even = mix_16(bytes.data() + first, hash_key.secret[0], even);
    odd = mix_16(bytes.data() + second, hash_key.secret[3], odd);
  };
  if (bytes.size() <= 32) {
    mix(0, bytes.size() - 16);
    return even + odd;
  }
  for (; !is_medium(bytes.size()); bytes.remove_prefix(32)) mix(0, 16);
  mix(0, 16);
  mix(middle_run(bytes.size()), middle_run(bytes.size()) + 16);
  mix(bytes.size() - 32, bytes.size() - 16);
  return even + odd;
}

std::uint32_t hash_and_cache(StringData* string) noexcept {
  const std::uint32_t hash = hash_bytes(string->view());
  // Each request has a key of its own.
  if (!string->has(flag::permanent)) cache_hash(string, hash);
  return hash;
}

}  // namespace detail

std::optional<std::int64_t> canonical_integer(std::string_view bytes) noexcept {
  constexpr std::size_t longest = sizeof "-9223372036854775808" - 1;
  if (bytes.size() > longest) return std::nullopt;
  const char* const end = bytes.data() + bytes.size();
  std::int64_t number = 0;
  const auto [stop, error] = std::from_chars(bytes.data(), bytes.data() + bytes.size(), number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  const bool leading_zero = bytes.size() > 1 && bytes[bytes[0] == '-' ? 1 : 0] == '0';
  return leading_zero ? std::nullopt : std::optional(number);
}

}  // namespace zv
