// An array's storage block and the positions in it: what the files that change arrays share.
#pragma once

#include <algorithm>
#include <bit>

#include "state.hpp"

namespace zv {
class Cursor;
}

namespace zv::detail {

inline constexpr std::uint32_t min_capacity = 4;

inline constexpr std::uint32_t all_key_flags = flag::int_keys | flag::string_keys | flag::counted_keys;

// Bytes before the first slot of a hashed array.
constexpr std::size_t index_size(std::size_t capacity) noexcept {
  return capacity <= tiny_capacity ? sizeof(Tags) : capacity / slots_per_group * sizeof(Group);
}

// Null while the capacity is 0.
inline char* storage_of(const ArrayData& array) noexcept {
  const std::size_t before =
      array.is_packed() ? shifted_slots(array) * sizeof(Value) : index_size(array.capacity);
  return static_cast<char*>(array.slots) - before;
}

[[gnu::always_inline]] inline void free_storage(const ArrayData& array) noexcept {
  if (array.capacity == 0) return;
  char* storage = storage_of(array);
  const auto before = static_cast<std::size_t>(static_cast<char*>(array.slots) - storage);
  free_block(storage, class_of(before + array.room() * array.stride()));
}

// A storage block taken before a change begins, and given back unless the change installs it.
class Storage {
 public:
  // With room for `count` slots. For none it is packed, and takes no memory. If elements `come_and_go`, a
  // table that would be nearly full gets more slots under the same index, so that it is rebuilt less often.
  [[gnu::always_inline]] Storage(bool hashed, std::size_t count, bool come_and_go = false) {
    if (count == 0) return;
    if (count > Array::max_size) throw OutOfMemory();
    auto capacity = static_cast<std::uint32_t>(std::bit_ceil(std::max<std::size_t>(count, min_capacity)));
    if (hashed && count > min_capacity && count <= tiny_capacity) capacity = tiny_capacity;
    const bool roomy = come_and_go && capacity > tiny_capacity && count > capacity - capacity / 4;
    ArrayData shape{{Type::Array, hashed ? flag::hashed | (roomy ? flag::roomy : 0) : 0}};
    shape.capacity = capacity;
    const std::size_t before = hashed ? index_size(capacity) : 0;
    shape.slots =
        static_cast<char*>(allocate_block(before + shape.room() * shape.stride(), BlockKind::Storage)) +
        before;
    shape_ = shape;
  }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  [[gnu::always_inline]] ~Storage() { free_storage(shape_); }

  bool is_hashed() const noexcept { return !shape_.is_packed(); }

  // The array's old block becomes the caller's to free.
  void install(ArrayData& array) noexcept {
    constexpr std::uint32_t form = flag::hashed | flag::shifted | flag::roomy | flag::stepped;
    array.slots = shape_.slots;
    array.capacity = std::exchange(shape_.capacity, 0);
    array.info = (array.info & ~form) | (shape_.info & form);
  }

 private:
  ArrayData shape_{{Type::Array, 0}};
};

// A cursor's position in one array. The request keeps them all in one list, as there are few.
struct Mark {
  Mark* next;
  ArrayData* array;
  const Cursor* cursor;
  std::uint32_t position;
  bool is_home;
};

void copy_marks(const ArrayData& source, ArrayData& copy);
void drop_marks(ArrayData& array) noexcept;

// Replaces the internal pointer and each mark by `move(position)`.
template <class Move>
void move_positions(ArrayData& array, Move move) noexcept {
  array.pointer = move(array.pointer);
  if (!array.has(flag::marked)) [[likely]]
    return;
  for (Mark* mark = state.marks; mark != nullptr; mark = mark->next)
    if (mark->array == &array) mark->position = move(mark->position);
}

// Makes each position what it will be once the holes are gone.
void close_up_positions(ArrayData& array) noexcept;

// Indexes the entries of a hashed array that has no holes, or makes it stepped.
void build_index(ArrayData& array) noexcept;

// Gives an unshared stepped array an index, and drops its holes.
void leave_steps(ArrayData& array) noexcept;

// Drops the holes of an unshared hashed array, in place.
void close_up(ArrayData& array) noexcept;

// Moves the elements of an unshared array to new storage. Only packed to packed keeps the holes.
void relocate(ArrayData& array, Storage& storage) noexcept;

// An unshared copy with each element in the same slot, at least as much room, and no marks.
ArrayData* duplicate(const ArrayData& source);

// Takes the element out of an unshared array.
Value remove_slot(ArrayData& array, std::uint32_t slot) noexcept;

// Fills the entry for an integer key, but not the index.
inline void set_int_key(Entry& entry, std::int64_t key, std::uint32_t hash) noexcept {
  entry.value.raw().spare = hash;
  entry.integer = key;
}

// A hole's payload is a later slot with only holes between, or 0.
inline void make_hole(Value& slot) noexcept { slot.raw().overwrite({}); }

}  // namespace zv::detail
