// Generates the benchmark's keys and access orders.
#include "inputs.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <string>

namespace bench {
namespace {

// One to one, so distinct numbers stay distinct.
std::uint64_t scramble(std::uint64_t number) {
  number = (number + 1) * 0x9e3779b97f4a7c15;
  number = (number ^ (number >> 29)) * 0xbf58476d1ce4e5b9;
  return number ^ (number >> 32);
}

template <class T, class Make>
std::vector<T> generate(std::size_t count, Make make) {
  std::vector<T> items(count);
  for (std::size_t i = 0; i < count; ++i) items[i] = static_cast<T>(make(i));
  return items;
}

}  // namespace

std::vector<std::uint32_t> random_picks(std::size_t count, std::size_t limit) {
  return generate<std::uint32_t>(count, [&](std::size_t i) { return scramble(i) % limit; });
}

std::vector<std::uint32_t> skewed_picks(std::size_t count, std::size_t limit) {
  return generate<std::uint32_t>(count, [&](std::size_t i) {
    const double uniform = static_cast<double>(scramble(i) >> 32) * 0x1p-32;
    return std::pow(static_cast<double>(limit + 1), uniform) - 1;
  });
}

std::vector<std::uint32_t> shuffled_runs(std::size_t size) {
  std::vector<std::uint32_t> order(batch_elements(size));
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 random;
  for (std::size_t start = 0; start < order.size(); start += size) {
    std::ranges::shuffle(std::span(order).subspan(start, size), random);
  }
  return order;
}

std::vector<std::int64_t> random_integers(std::size_t count) {
  return generate<std::int64_t>(count, scramble);
}

std::vector<std::int64_t> strided_integers(std::size_t count) {
  return generate<std::int64_t>(count, [](std::size_t i) { return 1'000 + 10 * i; });
}

std::vector<std::int64_t> colliding_integers(std::size_t count) {
  // Out of order, or zv would see evenly spaced keys and never use their hashes.
  return generate<std::int64_t>(count, [](std::size_t i) { return ((i ^ 1) + 1) << 20; });
}

Texts Texts::short_words(std::size_t count) { return words(count, 6, 12); }

Texts Texts::long_words(std::size_t count) { return words(count, 40, 72); }

Texts Texts::words(std::size_t count, std::size_t shortest, std::size_t longest) {
  constexpr std::string_view filler = "/var/www/application/vendor/package/source/component/module/resource/";
  constexpr std::size_t unique_letters = 6;
  constexpr std::uint64_t spellings = std::uint64_t{26} * 26 * 26 * 26 * 26 * 26;
  Texts texts(count, count * longest);
  std::string word;
  for (std::size_t i = 0; i < count; ++i) {
    word = filler.substr(1, shortest - unique_letters + scramble(i) % (longest - shortest + 1));
    // The factor shares no divisor with 26, so no two words get the same letters.
    std::uint64_t letters = i * 190'921'297 % spellings;
    for (std::size_t n = 0; n < unique_letters; ++n, letters /= 26)
      word += static_cast<char>('a' + letters % 26);
    texts.add(word);
  }
  return texts;
}

Texts Texts::colliding_words(std::size_t count) {
  // "Ez" and "FY" add the same to a times-33 hash.
  constexpr std::size_t pairs = 20;
  Texts texts(count, count * pairs * 2);
  for (std::size_t i = 0; i < count; ++i) {
    std::string word;
    for (std::size_t bit = 0; bit < pairs; ++bit) word += (i >> bit) % 2 == 0 ? "Ez" : "FY";
    texts.add(word);
  }
  return texts;
}

Texts Texts::pick(std::span<const std::uint32_t> indexes) const {
  std::size_t total_bytes = 0;
  for (const std::uint32_t index : indexes) total_bytes += views_[index].size();
  Texts picked(indexes.size(), total_bytes);
  for (const std::uint32_t index : indexes) picked.add(views_[index]);
  return picked;
}

Texts::Texts(std::size_t count, std::size_t total_bytes) {
  bytes_.reserve(total_bytes);
  views_.reserve(count);
}

void Texts::add(std::string_view text) {
  views_.emplace_back(&*bytes_.insert(bytes_.end(), text.begin(), text.end()), text.size());
}

}  // namespace bench
