// Adding and removing one element of an array, and moving its internal pointer.
#include "storage.hpp"

namespace zv {

using namespace detail;

namespace {

// A packed array skips at most this many keys at once, so that filling the gap is O(1).
constexpr std::uint32_t max_gap = 8;

// Room for one more, and enough besides that moving the elements is amortised O(1).
std::size_t with_room(std::size_t count) noexcept { return count + count / 32 + 1; }

bool has_room(const ArrayData& array) noexcept { return array.refcount == 1 && array.used != array.capacity; }

// Separates and grows as needed for one more entry.
[[gnu::noinline]] ArrayData& make_room_for_entry(Array& handle) {
  const ArrayData& array = *handle.block();
  if (!array.is_packed() && array.used != array.capacity) {
    handle.separate();
  } else {
    // A packed array passes on the room that was reserved in it.
    const std::size_t reserved = array.is_packed() ? array.capacity : 0;
    Storage storage(true, std::max(with_room(array.count), reserved));
    handle.separate();
    relocate(*handle.block(), storage);
  }
  return *handle.block();
}

[[gnu::always_inline]] inline void index_slot(ArrayData& array, std::uint32_t hash,
                                              std::uint32_t slot) noexcept {
  const auto tag = static_cast<std::uint8_t>(tag_of(hash));
  if (array.is_tiny()) {
    array.tiny_tags() |= std::uint64_t{tag} << slot * 8;
    return;
  }
  for (;; hash -= slots_per_group) {
    Group& group = array.group(hash);
    if (const unsigned empty = group.match_empty(); empty != 0) [[likely]] {
      group.slots[first_lane(empty)] = slot;
      group.tags[first_lane(empty)] = tag;
      return;
    }
    ++group.overflow;
  }
}

[[gnu::always_inline]] inline Entry& push_entry(ArrayData& array, std::uint32_t hash,
                                                std::uint32_t kind) noexcept {
  const std::uint32_t slot = array.used++;
  ++array.count;
  array.info |= kind;
  Entry& entry = array.entries()[slot];
  entry.value.raw().tag = Type::Undef;
  entry.value.raw().spare = hash;
  index_slot(array, hash, slot);
  return entry;
}

void note_int_key(ArrayData& array, std::int64_t key) noexcept {
  array.next_key = std::max(array.next_key, key + (key == INT64_MAX ? 0 : 1));
}

[[gnu::always_inline]] inline Value& push_int(ArrayData& array, std::int64_t key,
                                              std::uint32_t hash) noexcept {
  note_int_key(array, key);
  Entry& entry = push_entry(array, hash, flag::int_keys);
  entry.integer = key;
  return entry.value;
}

// Consumes a count on the key.
[[gnu::always_inline]] inline Value& push_string(ArrayData& array, StringData* key,
                                                 std::uint32_t hash) noexcept {
  Entry& entry = push_entry(array, hash, flag::string_keys);
  entry.string = key;
  return entry.value;
}

// Separation keeps every element in its slot.
[[gnu::noinline]] Value& separate_at(Array& handle, const Value& element) {
  const auto offset = reinterpret_cast<const char*>(&element) - static_cast<char*>(handle.block()->slots);
  handle.separate();
  return *reinterpret_cast<Value*>(static_cast<char*>(handle.block()->slots) + offset);
}

Value& writable(Array& handle, Value& element) {
  return handle.refcount() == 1 ? element : separate_at(handle, element);
}

// Whether a missing key can go in its own slot, keeping the order and leaving at least half the slots full.
bool stays_packed(const ArrayData& array, std::int64_t key) noexcept {
  const auto slot = static_cast<std::uint64_t>(key);
  if (slot - array.used > max_gap) return false;
  return slot < std::max(array.capacity, min_capacity) || slot <= std::uint64_t{array.count} * 2;
}

Value& push_packed(Array& handle, std::uint32_t slot) {
  if (slot < handle.block()->capacity) {
    handle.separate();
  } else {
    Storage storage(false, with_room(slot));
    handle.separate();
    relocate(*handle.block(), storage);
  }
  ArrayData& array = *handle.block();
  while (array.used <= slot) make_hole(array.values()[array.used++]);
  ++array.count;
  note_int_key(array, slot);
  return array.values()[slot];
}

[[gnu::noinline]] Value& insert_int(Array& handle, std::int64_t key) {
  if (handle.block()->is_packed() && stays_packed(*handle.block(), key))
    return push_packed(handle, static_cast<std::uint32_t>(key));
  return push_int(make_room_for_entry(handle), key, hash_int(key));
}

// Keeps the last slot from being a hole.
[[gnu::noinline]] void trim_holes(ArrayData& array) noexcept {
  const std::uint32_t used = array.count == 0 ? 0 : array.previous(array.used) + 1;
  array.used = used;
  move_positions(array, [used](std::uint32_t position) { return std::min(position, used); });
}

[[gnu::always_inline]] inline Value vacate(ArrayData& array, Value& slot, bool is_last) noexcept {
  Value removed = Value::adopt(slot.raw());
  make_hole(slot);
  --array.count;
  if (is_last) trim_holes(array);
  return removed;
}

[[gnu::always_inline]] inline Value remove_entry(ArrayData& array, Entry& entry, Lane where) noexcept {
  const std::uint32_t hash = entry.hash();
  if (array.is_tiny()) {
    array.tiny_tags() &= ~(std::uint64_t{0xFF} << where.lane * 8);
  } else {
    array.group(hash - where.distance).tags[where.lane] = 0;
    for (std::uint32_t passed = 0; passed != where.distance; passed += slots_per_group)
      --array.group(hash - passed).overflow;
  }
  if ((hash & string_bit) != 0) {
    entry.value.raw().spare = 0;
    entry.string->release();
  }
  return vacate(array, entry.value, &entry + 1 == array.entries() + array.used);
}

template <class Matcher>
[[gnu::always_inline]] inline bool erase_entry(ArrayData& array, std::uint32_t hash,
                                               Matcher matches) noexcept {
  Lane where;
  Entry* entry = array.probe(hash, matches, where);
  if (entry == nullptr) return false;
  remove_entry(array, *entry, where);
  return true;
}

}  // namespace

Value detail::remove_slot(ArrayData& array, std::uint32_t slot) noexcept {
  if (array.is_packed()) return vacate(array, array.values()[slot], slot + 1 == array.used);
  Entry& entry = array.entries()[slot];
  Lane where;
  array.probe(entry.hash(), [&entry](const Entry& candidate) { return &candidate == &entry; }, where);
  return remove_entry(array, entry, where);
}

Value& Array::claim_int(std::int64_t key) {
  ArrayData& array = *block();
  if (array.is_packed()) {
    Value* found = array.find_int(key);
    return found != nullptr ? writable(*this, *found) : insert_int(*this, key);
  }
  const std::uint32_t hash = hash_int(key);
  if (Entry* found = array.probe(hash, IntMatcher{key})) return writable(*this, found->value);
  return has_room(array) ? push_int(array, key, hash) : insert_int(*this, key);
}

Value& Array::claim_string(StringData* key) {
  ArrayData* array = block();
  const std::uint32_t hash = hash_string(key);
  if (!array->is_packed()) {
    if (Entry* found = array->probe(hash, StringMatcher{key, hash})) return writable(*this, found->value);
  }
  if (array->is_packed() || !has_room(*array)) array = &make_room_for_entry(*this);
  key->addref();
  return push_string(*array, key, hash);
}

Value& Array::claim_bytes(std::string_view key) {
  ArrayData* array = block();
  const std::uint32_t hash = hash_bytes(key);
  if (!array->is_packed()) {
    if (Entry* found = array->probe(hash, BytesMatcher{key, hash})) return writable(*this, found->value);
  }
  String owned(key);
  owned.block()->hash = hash;
  if (array->is_packed() || !has_room(*array)) array = &make_room_for_entry(*this);
  return push_string(*array, static_cast<StringData*>(owned.leak()), hash);
}

Value& Array::claim_next_slowly() {
  const std::int64_t key = next_key().value_or(0);
  if (key == INT64_MAX && find(key) != nullptr)
    throw Error(ErrorKind::Error, "Cannot append: the next key of the array would pass PHP_INT_MAX");
  return insert_int(*this, key);
}

Value* Array::find_for_write(Key key) {
  separate();
  Value* found = block()->find(key);
  return found != nullptr ? &expose(*found) : nullptr;
}

bool Array::erase(Key key) {
  separate();
  ArrayData& array = *block();
  if (array.is_packed()) {
    if (!key.is_int() || array.find_int(key.integer()) == nullptr) return false;
    remove_slot(array, static_cast<std::uint32_t>(key.integer()));
    return true;
  }
  if (key.is_int()) return erase_entry(array, hash_int(key.integer()), IntMatcher{key.integer()});
  if (key.has_block()) {
    const std::uint32_t hash = hash_string(key.block());
    return erase_entry(array, hash, StringMatcher{key.block(), hash});
  }
  const std::uint32_t hash = hash_bytes(key.view());
  return erase_entry(array, hash, BytesMatcher{key.view(), hash});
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
