// The functions that build a new array or string from parts of others.
#include <algorithm>
#include <cstring>
#include <zv/array_functions.hpp>
#include <zv/convert.hpp>

#include "storage.hpp"

namespace zv {
namespace {

using Keys = Array::Keys;

bool may_have_string_keys(const Array& array) noexcept {
  return !array.block()->is_packed() && array.block()->has(detail::flag::string_keys);
}

// An empty array with room for `count` elements. For none it allocates nothing.
Array with_room(std::size_t count, Keys keys) {
  if (count == 0) return {};
  detail::Storage storage(keys == Keys::Keep, count);
  auto* table = new (detail::allocate_block(sizeof(detail::ArrayData), BlockKind::Array))
      detail::ArrayData{{Type::Array, 0}};
  storage.install(*table);
  if (keys == Keys::Keep) detail::build_index(*table);
  return {detail::Adopt{}, table};
}

// Adds the values of `source` to a list that has room for them and has only been appended to.
void append_values(Array& list, const Array& source) {
  const detail::ArrayData& from = *source.block();
  if (!from.is_packed() || from.has(detail::flag::links) || from.count != from.used || from.count == 0) {
    for (const Element element : source) list.append(element.value.unwrap_lone());
    return;
  }
  // Nothing in it is counted, so the cells can be copied as they are.
  detail::ArrayData& to = *list.block();
  std::copy_n(&from.values()->raw(), from.count, &to.values()[to.used].raw());
  to.next_key = to.count = to.used += from.count;
}

void add_element(Array& array, const Element& element, Keys keys) {
  if (element.key.is_string() || keys == Keys::Keep) {
    array.set(element.key, element.value.unwrap_lone());
  } else {
    array.append(element.value.unwrap_lone());
  }
}

Array::Iterator nth_element(const Array& array, std::size_t index) noexcept {
  if (array.block()->count == array.block()->used) return {*array.block(), static_cast<std::uint32_t>(index)};
  Array::Iterator at = array.begin();
  for (; index > 0; --index) ++at;
  return at;
}

// Only string keys, at least one, and no holes.
bool is_dense_map(const Array& array) noexcept {
  const detail::ArrayData& table = *array.block();
  return !array.empty() && table.count == table.used && may_have_string_keys(array) &&
         !table.has(detail::flag::int_keys);
}

// Entries carry their hashes, and `front` has an index to find repeated keys in, so the new table is filled
// bit for bit and then counted and indexed once.
Array merge_dense_maps(const detail::ArrayData& front, const detail::ArrayData& back) {
  using namespace detail;
  Array merged = with_room(std::size_t{front.count} + back.count, Keys::Keep);
  ArrayData& table = *merged.block();
  Entry* const first = table.entries();
  std::memcpy(static_cast<void*>(first), front.slots, front.count * sizeof(Entry));
  Entry* end = first + front.count;
  for (const Entry& entry : std::span(back.entries(), back.count)) {
    if (const Entry* earlier = front.probe(entry.hash(), StringMatcher{entry.string, entry.hash()})) {
      first[earlier - front.entries()].value.raw().overwrite(entry.value.raw());
    } else {
      std::memcpy(static_cast<void*>(end++), static_cast<const void*>(&entry), sizeof(Entry));
    }
  }
  table.set_flags((front.info | back.info) & (flag::links | flag::nests | all_key_flags));
  table.used = table.count = static_cast<std::uint32_t>(end - first);
  const bool counted_keys = table.has(flag::counted_keys);
  for (Entry& entry : std::span(first, end)) {
    if (entry.value.is_reference()) entry.value.raw().overwrite(entry.value.unwrap_lone().raw());
    entry.value.raw().addref();
    if (counted_keys) entry.string->addref();
  }
  build_index(table);
  return merged;
}

}  // namespace

Range clamp_range(std::size_t size, std::int64_t offset, std::optional<std::int64_t> length) noexcept {
  const auto clamp = [](std::int64_t count, std::int64_t limit) {
    return count < 0 ? std::max<std::int64_t>(limit + count, 0) : std::min(count, limit);
  };
  const std::int64_t start = clamp(offset, static_cast<std::int64_t>(size));
  const std::int64_t rest = static_cast<std::int64_t>(size) - start;
  return {static_cast<std::size_t>(start), static_cast<std::size_t>(clamp(length.value_or(rest), rest))};
}

String substr(const String& string, std::int64_t offset, std::optional<std::int64_t> length) {
  const Range range = clamp_range(string.size(), offset, length);
  return range.length == string.size() ? string : String(string.view().substr(range.offset, range.length));
}

Array array_slice(const Array& array, std::int64_t offset, std::optional<std::int64_t> length, Keys keys) {
  const Range range = clamp_range(array.size(), offset, length);
  Array slice = with_room(range.length, may_have_string_keys(array) ? Keys::Keep : keys);
  for (auto at = nth_element(array, range.offset); slice.size() < range.length; ++at)
    add_element(slice, *at, keys);
  return slice;
}

Array array_merge(std::span<const Array> arrays) {
  if (arrays.size() == 2 && is_dense_map(arrays[0]) && is_dense_map(arrays[1])) {
    return merge_dense_maps(*arrays[0].block(), *arrays[1].block());
  }
  std::size_t total = 0;
  for (const Array& array : arrays) total += array.size();
  const bool is_list = std::ranges::none_of(arrays, may_have_string_keys);
  Array merged = with_room(total, is_list ? Keys::Renumber : Keys::Keep);
  for (const Array& array : arrays) {
    if (is_list) {
      append_values(merged, array);
    } else {
      for (const Element element : array) add_element(merged, element, Keys::Renumber);
    }
  }
  return merged;
}

Array array_keys(const Array& array) {
  Array keys = with_room(array.size(), Keys::Renumber);
  for (const Element element : array) keys.append(to_value(element.key));
  return keys;
}

Array array_values(const Array& array) {
  Array values = with_room(array.size(), Keys::Renumber);
  append_values(values, array);
  return values;
}

}  // namespace zv
