// An insertion-ordered map made of two trees: no hashing, no holes, no capacity.
#pragma once

#include <boost/container/map.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "oracle/arena.hpp"

namespace oracle {

// When an entry was inserted. As a position it means the first entry that is at least this young, so it
// survives any erase, and a position past the last entry meets the next one inserted.
using Age = std::uint64_t;

template <class Key, class Mapped>
class OrderedMap {
 public:
  struct Entry {
    Key key;
    Mapped value;
  };

  [[nodiscard]] std::size_t size() const { return by_age_.size(); }
  [[nodiscard]] bool empty() const { return by_age_.empty(); }

  // These visit (age, entry) pairs, oldest first.
  auto begin() { return by_age_.begin(); }
  auto end() { return by_age_.end(); }
  auto at(Age position) { return by_age_.lower_bound(position); }
  [[nodiscard]] Age end_position() const { return next_age_; }

  Mapped* find(const Key& key) {
    // Lists grow by rising keys, which spares them the search.
    if (empty() || by_key_.rbegin()->first < key) return nullptr;
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : &found->second->second.value;
  }

  // A new key goes last, with `initial`.
  Mapped& find_or_insert(const Key& key, Mapped initial) {
    const auto found = by_key_.try_emplace(by_key_.end(), key);
    if (by_key_.size() > by_age_.size())
      found->second = by_age_.emplace_hint(by_age_.end(), next_age_++, Entry{key, std::move(initial)});
    return found->second->second.value;
  }

  std::optional<Mapped> take(const Key& key) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) return std::nullopt;
    std::optional<Mapped> taken = std::move(found->second->second.value);
    by_age_.erase(found->second);
    by_key_.erase(found);
    return taken;
  }

  Vector<Entry> take_all() {
    Vector<Entry> entries;
    entries.reserve(size());
    for (auto& [age, entry] : by_age_) entries.push_back(std::move(entry));
    by_key_.clear();
    by_age_.clear();
    return entries;
  }

  // How many entries come before a position, and back.
  std::size_t rank(Age position) { return static_cast<std::size_t>(std::distance(begin(), at(position))); }
  Age position(std::size_t rank) {
    return rank < size() ? std::next(begin(), static_cast<std::ptrdiff_t>(rank))->first : end_position();
  }

 private:
  using Fast = boost::container::tree_assoc_options_t<boost::container::optimize_size<false>>;
  template <class From, class To>
  using Tree = boost::container::map<From, To, std::less<From>, Allocator<std::pair<const From, To>>, Fast>;

  Tree<Age, Entry> by_age_;
  Tree<Key, typename Tree<Age, Entry>::iterator> by_key_;
  Age next_age_ = 0;
};

}  // namespace oracle
