// Any insertion-ordered map as a subject: one map a variable, with integers and strings for keys and values.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

namespace zvfuzz {

class Subject;

// What an adapter provides. PHP's own rules, such as numeric keys and the next free key, are not its job.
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

  // Neither may change the contents.
  virtual void reserve(std::size_t /*count*/) {}
  virtual void compact() {}
};

using MapFactory = std::unique_ptr<OrderedMap> (*)();

std::unique_ptr<Subject> make_flat_subject(MapFactory make_map);

}  // namespace zvfuzz
