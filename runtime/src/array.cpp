// Removing one element of an array, and moving its internal pointer.
#include "storage.hpp"

namespace zv {

using namespace detail;

namespace {

// Keeps the last slot from being a hole.
[[gnu::noinline]] void trim_holes(ArrayData& array) noexcept {
  const std::uint32_t used = array.count == 0 ? 0 : array.previous(array.used) + 1;
  array.used = used;
  move_positions(array, [used](std::uint32_t position) { return std::min(position, used); });
}

// Returns the value, with its count.
Zval vacate(ArrayData& array, Value& slot) noexcept {
  const Zval removed = slot.raw();
  make_hole(slot);
  --array.count;
  if (&slot == &array.value_at(array.used - 1)) trim_holes(array);
  return removed;
}

// For an entry that has left the index.
Zval vacate(ArrayData& array, Entry& entry) noexcept {
  if (entry.has_string_key()) entry.string->release();
  entry.value.raw().spare = 0;
  return vacate(array, entry.value);
}

[[gnu::noinline]] bool erase_unindexed(ArrayData& array, Entry& entry) noexcept {
  vacate(array, entry).release();
  return true;
}

struct SameBlock {
  const StringData* key;
  std::uint32_t hash;
  bool operator()(const Entry& entry) const noexcept { return entry.string == key && entry.hash() == hash; }
};

void release_key(Entry& /*entry*/, const IntMatcher& /*matched*/) noexcept {}

[[gnu::always_inline]] inline void release_key(Entry& entry, const SameBlock& /*matched*/) noexcept {
  release_string(entry.string);
}

// The length says which free list is next written, long before the key's block has been read. Otherwise the
// next allocation or release would have to wait for that.
[[gnu::always_inline]] inline void release_key(Entry& entry, const BytesMatcher& matched) noexcept {
  const SizeClass usual = class_of(StringData::block_size(matched.key.size()));
  if (entry.string->refcount != 1 || entry.string->size_class() != opaque(usual)) [[unlikely]]
    return entry.string->release();
  free_block(entry.string, usual);
}

// For an entry that has left the index, where no value is counted and nothing is left to trim.
template <class Matcher>
[[gnu::always_inline]] inline bool erase_plain(ArrayData& array, Entry& entry,
                                               const Matcher& matched) noexcept {
  make_hole(entry.value);
  entry.value.raw().spare = 0;
  --array.count;
  if (array.has(flag::counted_keys)) release_key(entry, matched);
  return true;
}

// Takes the entry that `matches` accepts out of the index. Null if there is none.
template <class Matcher>
Entry* unindex(ArrayData& array, std::uint32_t hash, Matcher matches) noexcept {
  Lane where;
  Entry* entry = array.probe(hash, matches, where);
  if (entry != nullptr)
    (array.is_tiny() ? array.tiny_tags() : array.group(hash - where.distance)).bytes[where.lane] = 0;
  return entry;
}

template <class Matcher>
[[gnu::always_inline]] inline bool erase_by_probe(ArrayData& array, std::uint32_t hash,
                                                  Matcher matches) noexcept {
  Entry* entry = unindex(array, hash, matches);
  return entry != nullptr && erase_unindexed(array, *entry);
}

template <class Matcher, class Otherwise>
[[gnu::always_inline]] inline bool erase_tiny(ArrayData& array, std::uint32_t hash, Matcher matches,
                                              Otherwise otherwise) noexcept {
  Tags& tags = array.tiny_tags();
  const unsigned lanes = tags.match(tag_of(hash));
  if (lanes == 0) return false;
  Entry& entry = array.entries()[first_lane(lanes)];
  if ((lanes & (lanes - 1)) != 0 || !matches(entry)) [[unlikely]]
    return otherwise();
  tags.remove(tag_of(hash));
  if (array.has(flag::links | flag::marked)) return erase_unindexed(array, entry);
  // The tags show the last element, so trimming needs no branch.
  const unsigned filled = tags.match_empty() ^ Tags::all_lanes;
  array.used = static_cast<std::uint32_t>(std::bit_width(filled * 2 + 1)) - 1;
  array.pointer = std::min(array.pointer, array.used);
  return erase_plain(array, entry, matches);
}

// The first entry of the key's own group that has its tag is nearly always the key. When it is not,
// the result is `otherwise()`.
template <class Matcher, class Otherwise>
[[gnu::always_inline]] inline bool erase_entry(ArrayData& array, std::uint32_t hash, Matcher matches,
                                               Otherwise otherwise) noexcept {
  if (array.is_tiny()) return erase_tiny(array, hash, matches, otherwise);
  Group& group = array.group(hash);
  const unsigned lanes = group.match(tag_of(hash));
  if (lanes == 0) [[unlikely]]
    return group.was_passed_by(hash) && otherwise();
  const unsigned lane = first_lane(lanes);
  const std::uint32_t slot = group.slots[lane];
  Entry& entry = array.entries()[slot];
  if (!matches(entry)) [[unlikely]]
    return otherwise();
  group.toggle(lane, tag_of(hash));
  if (array.has(flag::links) || slot + 1 == array.used) [[unlikely]]
    return erase_unindexed(array, entry);
  return erase_plain(array, entry, matches);
}

bool erase_step(ArrayData& array, std::int64_t key) noexcept {
  Entry* entry = array.find_step(key);
  if (entry == nullptr) return false;
  if (array.has(flag::links) || entry + 1 == array.entries() + array.used) [[unlikely]]
    return erase_unindexed(array, *entry);
  return erase_plain(array, *entry, IntMatcher{});
}

[[gnu::noinline]] bool erase_packed(ArrayData& array, std::int64_t key) noexcept {
  Value* found = array.find_int(key);
  if (found != nullptr) vacate(array, *found).release();
  return found != nullptr;
}

[[gnu::noinline]] bool erase_by_int(ArrayData& array, std::int64_t key, std::uint32_t hash) noexcept {
  return erase_by_probe(array, hash, IntMatcher{key});
}

[[gnu::noinline]] bool erase_by_bytes(ArrayData& array, std::string_view key, std::uint32_t hash) noexcept {
  return erase_by_probe(array, hash, BytesMatcher{key, hash});
}

[[gnu::noinline]] bool erase_by_string(ArrayData& array, StringData* key) noexcept {
  const std::uint32_t hash = hash_string(key);
  return erase_by_probe(array, hash, StringMatcher{key, hash});
}

}  // namespace

Value detail::remove_slot(ArrayData& array, std::uint32_t slot) noexcept {
  if (array.is_packed()) return Value::adopt(vacate(array, array.values()[slot]));
  Entry& entry = array.entries()[slot];
  if (!array.has(flag::stepped))
    unindex(array, entry.hash(), [&entry](const Entry& candidate) { return &candidate == &entry; });
  return Value::adopt(vacate(array, entry));
}

bool Array::erase_int(std::int64_t key) noexcept {
  ArrayData& array = *block();
  if (array.is_packed()) return erase_packed(array, key);
  if (array.has(flag::stepped)) return erase_step(array, key);
  const std::uint32_t hash = hash_int(key) & ~string_bit;
  return erase_entry(array, hash, IntMatcher{key}, [&] { return erase_by_int(array, key, hash); });
}

bool Array::erase_string(StringData* key) noexcept {
  ArrayData& array = *block();
  if (!array.has(flag::string_keys)) return false;
  const std::uint32_t hash = key->hash;
  if (hash == 0) return erase_by_string(array, key);
  return erase_entry(array, hash, SameBlock{key, hash}, [&] { return erase_by_string(array, key); });
}

bool Array::erase_bytes(std::string_view key) noexcept {
  if (!block()->has(flag::string_keys)) return false;
  return by_length(key, [&array = *block()](std::string_view bytes) __attribute__((always_inline)) {
    const std::uint32_t hash = hash_bytes(bytes);
    return erase_entry(array, hash, BytesMatcher{bytes, hash},
                       [&] { return erase_by_bytes(array, bytes, hash); });
  });
}

void Array::pointer_reset() {
  separate();
  block()->pointer = 0;
}

void Array::pointer_end() {
  separate();
  block()->pointer = block()->previous(block()->used);
}

void Array::pointer_next() {
  separate();
  ArrayData& array = *block();
  if (array.pointer != array.used) array.pointer = array.skip_holes(array.pointer) + 1;
}

void Array::pointer_prev() {
  separate();
  ArrayData& array = *block();
  if (array.pointer != array.used) array.pointer = array.previous(array.pointer);
}

}  // namespace zv
