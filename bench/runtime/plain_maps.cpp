// The benchmark's adapters for two C++ maps that know nothing of PHP: boost::unordered_flat_map, the limit
// for a table that keeps no order, and tsl::ordered_map.
#include <tsl/ordered_map.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "keyed_workloads.hpp"

namespace bench {
namespace {

// An interned string is its own identity and knows its hash; these maps need nothing else of it.
struct Symbol {
  std::size_t hash;
};

struct Hash {
  using is_transparent = void;
  using is_avalanching = void;

  // tsl::ordered_map uses the low bits as they come, so integers need mixing.
  std::size_t operator()(std::int64_t key) const {
    const __uint128_t product =
        static_cast<__uint128_t>(static_cast<std::uint64_t>(key)) * 0x9e3779b97f4a7c15;
    return static_cast<std::size_t>(product ^ (product >> 64));
  }
  std::size_t operator()(const Symbol* key) const { return key->hash; }
  std::size_t operator()(std::string_view key) const { return std::hash<std::string_view>()(key); }
};

template <class Key>
using Stored = std::conditional_t<std::is_same_v<Key, std::string_view>, std::string, Key>;

// An adapter must add no call of its own.
#pragma clang attribute push([[gnu::always_inline]], apply_to = function)

struct PlainMap {
  // The keyed rows intern each text once and never compare symbols from two calls.
  static const Symbol* intern(std::string_view text) {
    static std::deque<Symbol> symbols;
    return &symbols.emplace_back(Symbol{Hash()(text)});
  }

  template <class Key>
  static void add(auto& map, Key key, std::int64_t value) {
    map.try_emplace(Stored<Key>(key), value);
  }
  static std::int64_t get(const auto& map, auto key) {
    const auto found = map.find(key);
    return found != map.end() ? found->second : 0;
  }
  static bool erase(auto& map, auto key) { return map.erase(key) != 0; }
  static std::size_t size(const auto& map) { return map.size(); }
  static std::uint64_t sum(const auto& map) {
    std::uint64_t total = 0;
    for (const auto& entry : map) total += entry.second;
    return total;
  }
};

#pragma clang attribute pop

struct Boost : PlainMap {
  static constexpr const char* name = "boost";
  template <class Key>
  using Map = boost::unordered_flat_map<Stored<Key>, std::int64_t, Hash, std::equal_to<>>;
};

struct Tsl : PlainMap {
  static constexpr const char* name = "tsl";
  static constexpr bool erase_is_linear = true;
  template <class Key, class Entry = std::pair<Stored<Key>, std::int64_t>>
  using Map = tsl::ordered_map<Stored<Key>, std::int64_t, Hash, std::equal_to<>, std::allocator<Entry>,
                               std::vector<Entry>>;
};

}  // namespace

void add_plain_maps(Suite& suite) {
  add_keyed_rows<Boost>(suite);
  add_keyed_rows<Tsl>(suite);
}

}  // namespace bench
