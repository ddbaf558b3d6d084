// The benchmark's keys and access orders. They are seeded, so every engine gets the same ones.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace bench {

// A timed stretch covers at least this many elements, spread over as many arrays as that takes: it then
// dwarfs the cost of reading the clock, and holds more branches than a predictor remembers.
inline constexpr std::size_t batch = std::size_t{1} << 15;

constexpr std::size_t repeats(std::size_t size) { return (batch + size - 1) / size; }
constexpr std::size_t batch_elements(std::size_t size) { return repeats(size) * size; }

// Enough lookups that a large table's hot lines do not fit in the cache.
constexpr std::size_t lookups(std::size_t size) { return std::clamp(size, 4 * batch, 16 * batch); }

// Stops the compiler from reusing what an earlier pass over the same data computed.
inline void forget_memory() { asm volatile("" ::: "memory"); }

// `count` random numbers below `limit`.
std::vector<std::uint32_t> random_picks(std::size_t count, std::size_t limit);
// The same, with each number about half as likely as the one half its size, like words in a text.
std::vector<std::uint32_t> skewed_picks(std::size_t count, std::size_t limit);
// 0 to `batch_elements(size)`, shuffled within each run of `size`.
std::vector<std::uint32_t> shuffled_runs(std::size_t size);

// The generators of keys never repeat one.
std::vector<std::int64_t> random_integers(std::size_t count);
std::vector<std::int64_t> strided_integers(std::size_t count);
// All in one chain of Zend's table.
std::vector<std::int64_t> colliding_integers(std::size_t count);

// Strings laid end to end, as a parser finds them in its input.
class Texts {
 public:
  static Texts short_words(std::size_t count);  // 6 to 12 bytes.
  static Texts long_words(std::size_t count);   // 40 to 72 bytes.
  // All with the same hash in Zend.
  static Texts colliding_words(std::size_t count);

  Texts() = default;
  Texts(Texts&&) = default;
  Texts& operator=(Texts&&) = default;

  Texts pick(std::span<const std::uint32_t> indexes) const;

  std::string_view operator[](std::size_t index) const { return views_[index]; }
  std::size_t size() const { return views_.size(); }
  auto begin() const { return views_.begin(); }
  auto end() const { return views_.end(); }

 private:
  static Texts words(std::size_t count, std::size_t shortest, std::size_t longest);
  Texts(std::size_t count, std::size_t total_bytes);
  void add(std::string_view text);

  std::vector<char> bytes_;  // Reserved once, since the views point into it.
  std::vector<std::string_view> views_;
};

inline Texts pick(const Texts& keys, std::span<const std::uint32_t> indexes) { return keys.pick(indexes); }

template <class Key>
std::vector<Key> pick(const std::vector<Key>& keys, std::span<const std::uint32_t> indexes) {
  std::vector<Key> picked;
  picked.reserve(indexes.size());
  for (const std::uint32_t index : indexes) picked.push_back(keys[index]);
  return picked;
}

template <class Engine>
auto intern_all(const Texts& texts) {
  std::vector<decltype(Engine::intern({}))> interned;
  interned.reserve(texts.size());
  for (const std::string_view text : texts) interned.push_back(Engine::intern(text));
  return interned;
}

}  // namespace bench
