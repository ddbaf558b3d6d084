// tsl::ordered_map as a subject of zvfuzz.
#pragma once

#include <tsl/ordered_map.h>

#include <zvfuzz/ordered_map.hpp>

class TslAdapter : public zvfuzz::OrderedMap {
 public:
  void set(const Item& key, const Item& value) override { map_.insert_or_assign(key, value); }

  [[nodiscard]] std::optional<Item> find(const Item& key) const override {
    const auto found = map_.find(key);
    return found == map_.end() ? std::nullopt : std::optional(found->second);
  }

  void erase(const Item& key) override { map_.erase(key); }
  void clear() override { map_.clear(); }
  [[nodiscard]] std::size_t size() const override { return map_.size(); }

  void for_each(const Visit& visit) const override {
    for (const auto& [key, value] : map_) visit(key, value);
  }

  [[nodiscard]] std::unique_ptr<OrderedMap> copy() const override {
    return std::make_unique<TslAdapter>(*this);
  }

  void reserve(std::size_t count) override { map_.reserve(count); }
  void compact() override { map_.shrink_to_fit(); }

 protected:
  tsl::ordered_map<Item, Item> map_;
};
