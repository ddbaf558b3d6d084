// Adding an entry to a hashed array that has room: the commonest insertion, short enough to inline.
#pragma once

#include <zv/detail/array_data.hpp>

namespace zv::detail {

// What an array must note on receiving this key.
inline std::uint32_t key_flags(const StringData* key) noexcept {
  return flag::string_keys | (key->is_immutable() ? 0 : flag::counted_keys);
}

[[gnu::always_inline]] inline void fill_lane(Group& group, unsigned empty, TagWord tag,
                                             std::uint32_t slot) noexcept {
  group.bytes[first_lane(empty)] = static_cast<std::uint8_t>(tag);
  group.slots[first_lane(empty)] = slot;
}

// Indexes the next slot, if one look shows that the key is missing and that nothing else need change. `flags`
// are the key's.
[[gnu::always_inline]] inline bool index_next_if_plain(ArrayData& array, std::uint32_t hash,
                                                       std::uint32_t flags) noexcept {
  const std::uint32_t slot = array.used;
  flags |= flag::hashed;
  if (array.refcount != 1 || (array.info & flags) != flags) [[unlikely]]
    return false;
  if (slot >= array.capacity && slot == array.room()) [[unlikely]]
    return false;
  const TagWord tag = tag_of(hash);
  if (array.is_tiny()) {
    if (array.tiny_tags().match(tag) != 0) [[unlikely]]
      return false;
    array.tiny_tags().toggle(slot, tag);
    return true;
  }
  Group& group = array.group(hash);
  const unsigned empty = group.match_empty();
  // Read anew, since picking the word out of the vector takes longer.
  if (group.match(tag) != 0 || opaque(&group)->was_passed_by(hash) || empty == 0) [[unlikely]]
    return false;
  fill_lane(group, empty, tag, slot);
  return true;
}

// The same for a stepped array, where the next slot has a key already.
[[gnu::always_inline]] inline bool is_next_step(const ArrayData& array, std::int64_t key) noexcept {
  return array.refcount == 1 && (array.used < array.capacity || array.used != array.room()) &&
         array.steps().slot_of(key) == array.used;
}

// Takes the slot that was just indexed.
[[gnu::always_inline]] inline Entry& push_entry(ArrayData& array, std::uint32_t hash) noexcept {
  Entry& entry = array.entries()[array.used++];
  ++array.count;
  entry.value.raw().tag = Type::Undef;
  entry.value.raw().spare = hash;
  return entry;
}

inline void note_int_key(ArrayData& array, std::int64_t key) noexcept {
  const std::int64_t after = key + (key == INT64_MAX ? 0 : 1);
  array.next_key = after > array.next_key ? after : array.next_key;
}

[[gnu::always_inline]] inline Value& push_int(ArrayData& array, std::int64_t key,
                                              std::uint32_t hash) noexcept {
  note_int_key(array, key);
  Entry& entry = push_entry(array, hash);
  entry.integer = key;
  return entry.value;
}

// Consumes a count on the key.
[[gnu::always_inline]] inline Value& push_string(ArrayData& array, StringData* key,
                                                 std::uint32_t hash) noexcept {
  Entry& entry = push_entry(array, hash);
  entry.string = key;
  return entry.value;
}

}  // namespace zv::detail
