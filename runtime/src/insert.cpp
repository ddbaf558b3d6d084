// Finding or adding the slot for a key, in every case that the inline paths leave.
#include <cstring>

#include "new_string.hpp"
#include "storage.hpp"

namespace zv {

using namespace detail;

namespace {

// A packed array skips at most this many keys at once, so that filling the gap is O(1).
constexpr std::uint32_t max_gap = 8;

// Gives a handle to the static empty array one of its own. A table gets the tag and flags of its first key.
template <bool Hashed>
[[gnu::always_inline]] inline ArrayData& start(Array& handle, TagWord tag = 0, std::uint32_t flags = 0) {
  Reserved<ArrayData, BlockKind::Array> memory;
  Storage storage(Hashed, min_capacity);
  auto* array = new (memory.keep()) ArrayData{{Type::Array, flags}};
  storage.install(*array);
  if (Hashed) {
    Tags tags{};
    tags.toggle(0, tag);
    array->tiny_tags() = tags;
  }
  new (&handle) Array(Adopt{}, array);
  return *array;
}

// The first growth of an unshared array with no holes, where all sizes are known and no slot moves.
template <bool Hashed>
[[gnu::always_inline]] inline ArrayData& outgrow_smallest(ArrayData& array) {
  constexpr std::size_t before = Hashed ? sizeof(Tags) : 0;
  constexpr std::size_t size = before + min_capacity * (Hashed ? sizeof(Entry) : sizeof(Value));
  Storage storage(Hashed, min_capacity + 1);
  char* old = static_cast<char*>(array.slots) - before;
  storage.install(array);
  std::memcpy(static_cast<char*>(array.slots) - before, old, size);
  free_block(old, class_of(size));
  return array;
}

bool fills_smallest(const ArrayData& array) noexcept {
  return array.refcount == 1 && array.capacity == min_capacity && array.count == min_capacity &&
         !array.has(flag::shifted);
}

[[gnu::noinline]] ArrayData& rebuild_for_entry(Array& handle) {
  ArrayData& array = *handle.block();
  // Between a fifth and three quarters of the slots are holes, which is room enough and not too much.
  if (array.refcount == 1 && !array.is_packed() && array.count <= array.used - array.used / 5 &&
      array.count >= array.used / 4) {
    close_up(array);
    return array;
  }
  // A packed array passes on the room that was reserved in it.
  const std::size_t reserved = array.is_packed() ? array.capacity : 0;
  // An index that would start out full is slow, so it doubles a little early.
  Storage storage(true, std::max<std::size_t>(array.count + array.count / 32 + 1, reserved),
                  array.count != array.used);
  handle.separate();
  relocate(*handle.block(), storage);
  return *handle.block();
}

// Separates and grows as needed for one more entry.
[[gnu::always_inline]] inline ArrayData& make_room_for_entry(Array& handle) {
  ArrayData& array = *handle.block();
  if (array.is_packed() || array.used == array.room()) return rebuild_for_entry(handle);
  handle.separate();
  return *handle.block();
}

// Indexes the next slot under a key that is known to be missing.
[[gnu::always_inline]] inline void index_next(ArrayData& array, std::uint32_t hash) noexcept {
  const TagWord tag = tag_of(hash);
  if (array.is_tiny()) return array.tiny_tags().toggle(array.used, tag);
  for (std::uint32_t at = hash;; at -= slots_per_group) {
    Group& group = array.group(at);
    if (const unsigned empty = group.match_empty(); empty != 0) [[likely]]
      return fill_lane(group, empty, tag, array.used);
    group.pass(hash);
  }
}

// Adds a key that is known to be missing. `push` takes the next slot once it is indexed, and `is_in_step`
// says whether a stepped array can stay so. Most tables are small, so their two allocations have paths of
// their own.
template <class InStep, class Push>
[[gnu::always_inline]] inline Value& insert_entry(Array& handle, std::uint32_t hash, std::uint32_t flags,
                                                  InStep is_in_step, Push push) {
  if (handle.block() == &empty_array) return push(start<true>(handle, tag_of(hash), flags));
  if (!handle.block()->is_packed() && fills_smallest(*handle.block())) {
    ArrayData& array = outgrow_smallest<true>(*handle.block());
    array.set_flags(flags);
    array.tiny_tags().toggle(min_capacity, tag_of(hash));
    return push(array);
  }
  ArrayData& array = make_room_for_entry(handle);
  if (array.has(flag::stepped)) [[unlikely]] {
    if (is_in_step(array)) return push(array);
    leave_steps(array);
  }
  array.set_flags(flags);
  index_next(array, hash);
  return push(array);
}

constexpr auto never_in_step = [](const ArrayData& /*array*/) { return false; };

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

// Moves an unshared queue back to the start of its own block.
ArrayData& slide_back(ArrayData& array, std::size_t left_behind) noexcept {
  array.slots = std::memmove(storage_of(array), array.slots, array.used * sizeof(Value));
  array.capacity += static_cast<std::uint32_t>(left_behind);
  array.clear_flags(flag::shifted);
  return array;
}

[[gnu::noinline]] ArrayData& rebuild_for_slot(Array& handle, std::uint32_t slot) {
  // A queue comes back here each time it has used up its spare room.
  ArrayData& array = *handle.block();
  const std::size_t left_behind = shifted_slots(array);
  const std::size_t wanted = std::size_t{slot} + 1 + (left_behind != 0 ? slot / 4 : 0);
  if (array.refcount == 1 && std::bit_ceil(wanted) == left_behind + array.capacity)
    return slide_back(array, left_behind);
  Storage storage(false, wanted);
  handle.separate();
  relocate(*handle.block(), storage);
  return *handle.block();
}

[[gnu::always_inline]] inline ArrayData& make_room_for_slot(Array& handle, std::uint32_t slot) {
  ArrayData& array = *handle.block();
  if (&array == &empty_array) return start<false>(handle);
  if (slot >= array.capacity)
    return slot == min_capacity && fills_smallest(array) ? outgrow_smallest<false>(array)
                                                         : rebuild_for_slot(handle, slot);
  handle.separate();
  return *handle.block();
}

[[gnu::always_inline]] inline Value& take_packed(ArrayData& array, std::uint32_t slot) noexcept {
  array.used = slot + 1;
  ++array.count;
  note_int_key(array, slot);
  array.values()[slot].raw().tag = Type::Undef;
  return array.values()[slot];
}

Value& push_packed(Array& handle, std::uint32_t slot) {
  ArrayData& array = make_room_for_slot(handle, slot);
  if (slot != array.used) [[unlikely]]
    std::ranges::for_each(array.values() + array.used, array.values() + slot, make_hole);
  return take_packed(array, slot);
}

[[gnu::noinline]] Value& insert_hashed(Array& handle, std::int64_t key) {
  const std::uint32_t hash = hash_int(key);
  return insert_entry(
      handle, hash, flag::int_keys, [key](const ArrayData& array) { return is_next_step(array, key); },
      [=](ArrayData& array) -> Value& { return push_int(array, key, hash); });
}

[[gnu::always_inline]] inline Value& insert_int(Array& handle, std::int64_t key) {
  if (handle.block()->is_packed() && stays_packed(*handle.block(), key))
    return push_packed(handle, static_cast<std::uint32_t>(key));
  return insert_hashed(handle, key);
}

[[gnu::noinline]] Value& insert_string(Array& handle, StringData* key) {
  const std::uint32_t hash = hash_string(key);
  return insert_entry(handle, hash, key_flags(key), never_in_step, [=](ArrayData& array) -> Value& {
    key->addref();
    return push_string(array, key, hash);
  });
}

[[gnu::noinline]] Value& insert_bytes(Array& handle, std::string_view bytes, std::uint32_t hash) {
  constexpr std::uint32_t flags = flag::string_keys | flag::counted_keys;
  String key(Adopt{}, copy_string(bytes));
  cache_hash(key.block(), hash);
  const auto push = [&](ArrayData& array) __attribute__((always_inline)) -> Value& {
    return push_string(array, static_cast<StringData*>(key.leak()), hash);
  };
  return insert_entry(handle, hash, flags, never_in_step, push);
}

[[noreturn, gnu::noinline]] void refuse_append() {
  throw Error(ErrorKind::Error, "Cannot append: the next key of the array would pass PHP_INT_MAX");
}

}  // namespace

Value& Array::claim_any_int(std::int64_t key) {
  Value* found = block()->find_int(key);
  return found != nullptr ? writable(*this, *found) : insert_int(*this, key);
}

Value& Array::claim_any_string(StringData* key) {
  Value* found = block()->find_string(key);
  return found != nullptr ? writable(*this, *found) : insert_string(*this, key);
}

Value& Array::claim_bytes(std::string_view key) {
  return by_length(key, [this](std::string_view bytes) __attribute__((always_inline)) -> Value& {
    const std::uint32_t hash = hash_bytes(bytes);
    Value* found = block()->has(flag::string_keys) ? block()->find_hashed(bytes, hash) : nullptr;
    return found != nullptr ? writable(*this, *found) : insert_bytes(*this, bytes, hash);
  });
}

Value& Array::claim_next_slowly() {
  if (block() == &empty_array) return take_packed(start<false>(*this), 0);
  const std::int64_t key = next_key().value_or(0);
  if (key == INT64_MAX && find(key) != nullptr) refuse_append();
  return insert_int(*this, key);
}

Value* Array::find_for_write(Key key) {
  separate();
  Value* found = block()->find(key);
  return found != nullptr ? &expose(*found) : nullptr;
}

}  // namespace zv
