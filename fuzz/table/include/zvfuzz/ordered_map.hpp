// What an adapter implements to have an insertion-ordered map fuzzed. See docs/own-table.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

namespace zvfuzz {

// PHP's own rules, such as numeric keys and the next free key, are not the map's job.
class OrderedMap {
 public:
  using Item = std::variant<std::int64_t, std::string>;
  using Visit = std::function<void(const Item& key, const Item& value)>;

  virtual ~OrderedMap() = default;

  // A new key goes last, and an existing one keeps its place.
  virtual void set(const Item& key, const Item& value) = 0;
  [[nodiscard]] virtual std::optional<Item> find(const Item& key) const = 0;
  // The rest keep their order. The key may be missing.
  virtual void erase(const Item& key) = 0;
  virtual void clear() = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;
  // Oldest first.
  virtual void for_each(const Visit& visit) const = 0;
  // From then on, a change to one must not show in the other.
  [[nodiscard]] virtual std::unique_ptr<OrderedMap> copy() const = 0;

  // Neither may change the contents.
  virtual void reserve(std::size_t /*count*/) {}
  virtual void compact() {}

  // The most keys that one statement may insert or erase. If either takes linear time, many more would look
  // like a hang.
  [[nodiscard]] virtual std::int64_t bulk_limit() const { return 500; }
};

// The adapter defines this. It returns an empty map.
std::unique_ptr<OrderedMap> make_map();

}  // namespace zvfuzz
