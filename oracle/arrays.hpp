// PHP's rules for arrays. An `Array&` that is changed must come from `separate`, or be fresh.
#pragma once

#include <optional>
#include <span>

#include "oracle/value.hpp"

namespace oracle {

// A copy as separation makes it.
Value duplicate(Array& array);
// The slot's array, first copied if it is shared.
Array& separate(Value& slot);

// Inserts null if the key is missing.
Value& write_element(Array& array, Key key);
std::int64_t append_key(const Array& array);
// Null if the next key is taken, which only PHP_INT_MAX can be.
Value* append_element(Array& array);
void erase(Array& array, Key key);
void clear(Array& array);

// Null off the end.
Table::Entry* current(Array& array);
void reset(Array& array);
void end(Array& array);
void next(Array& array);
void prev(Array& array);

// PHP's offset and length, negative or not, within a sequence.
struct Range {
  std::size_t start;
  std::size_t size;
};
Range clamp_range(std::size_t whole, std::int64_t offset, std::optional<std::int64_t> length);

Value pop(Array& array);
Value shift(Array& array);
void unshift(Array& array, std::span<const Value> values);
Value splice(Array& array, Range removed, Array& replacement);
// Puts the elements in this order: `order[i]` is the old rank of the new ith.
void reorder(Array& array, std::span<const std::size_t> order, bool renumber);

Value slice(Array& array, Range range, bool keep_keys);
Value merge(World& world, std::span<const Value> arrays);
Value keys(Array& array);
Value values(Array& array);
Value unite(Array& left, Array& right);
// An array of nothing but scalars, strings and such arrays becomes a copy that no cursor has marked. Anything
// else comes back as it is.
Value freeze(const Value& value);

}  // namespace oracle
