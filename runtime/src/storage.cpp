// Whole-array work: copying, moving to new storage, indexing, and stepping over holes.
#include "storage.hpp"

#include <cstring>

namespace zv {
namespace detail {
namespace {

// While an index is built, a group counts its keys in the slot number of its last lane.
constexpr unsigned last_lane = Group::lanes - 1;
// The index of a larger table is not all in the nearest cache.
constexpr std::uint32_t cached_entries = 4000;
constexpr std::uint32_t prefetch_distance = 32;

[[gnu::noinline]] void unwrap_for_copy(Value& reference, const ArrayData& source) noexcept {
  const Value& plain = reference.unwrap_lone();
  if (!plain.is_array() || plain.counted() != &source) reference.raw().overwrite(plain.raw());
}

// Gives the copy its own count on a value that was copied bit for bit.
[[gnu::always_inline]] inline void share(Value& copied, const ArrayData& source) noexcept {
  if (copied.is_reference()) [[unlikely]]
    unwrap_for_copy(copied, source);
  copied.raw().addref();
}

void share_contents(ArrayData& copy, const ArrayData& source) noexcept {
  if (copy.is_packed()) {
    for (Value& value : std::span(copy.values(), copy.used)) share(value, source);
    return;
  }
  const bool counted_keys = copy.has(flag::counted_keys);
  for (Entry& entry : std::span(copy.entries(), copy.used)) {
    share(entry.value, source);
    if (counted_keys && entry.has_string_key()) entry.string->addref();
  }
}

std::span<Group> groups_of(const ArrayData& array) noexcept {
  return {reinterpret_cast<Group*>(storage_of(array)), array.capacity / slots_per_group};
}

void copy_slots(void* to, const ArrayData& from) noexcept {
  if (from.used != 0) std::memcpy(to, from.slots, from.used * from.stride());
}

// Bit for bit: the counts go with them.
void move_entries(void* to, const void* from, std::size_t count) noexcept {
  std::memmove(to, from, count * sizeof(Entry));
}

void close_up_entries(const ArrayData& old, Entry* next) noexcept {
  const std::uint32_t first = old.skip_holes(0);
  if (old.used - first == old.count) {
    return move_entries(next, old.entries() + first, old.count);
  }
  // A hole is copied and then overwritten, which is cheaper than a branch. The last slot is not one.
  for (const Entry& entry : std::span(old.entries(), old.used).subspan(first)) {
    const bool is_hole = entry.value.is_undef();
    move_entries(next, &entry, 1);
    next += is_hole ? 0 : 1;
  }
}

void move_to_entries(const ArrayData& old, Entry* next) noexcept {
  for (std::uint32_t slot = 0; slot < old.used; ++slot) {
    if (old.values()[slot].is_undef()) continue;
    next->value.raw().overwrite(old.values()[slot].raw());
    set_int_key(*next++, slot, hash_int(slot));
  }
}

// Lowers every slot number in the index, which is far cheaper than building it again. Returns whether
// the overflow bits, which only gather, are still few enough.
bool renumber_index(const ArrayData& array, std::uint32_t lower_by) noexcept {
  std::size_t passed = 0;
  for (Group& group : groups_of(array)) {
    for (std::uint32_t& slot : group.slots) slot -= lower_by;
    passed += group.overflow != 0 ? 1 : 0;
  }
  return passed <= groups_of(array).size() / 2;
}

[[gnu::always_inline]] inline void index_slot(const ArrayData& table, std::uint32_t slot) noexcept {
  const std::uint32_t hash = table.entries()[slot].hash();
  Group* group = &table.group(hash);
  for (std::uint32_t at = hash; group->bytes[last_lane] != 0; group = &table.group(at)) [[unlikely]] {
    group->pass(hash);
    at -= slots_per_group;
  }
  const std::uint32_t lane = group->slots[last_lane]++;
  group->bytes[lane] = static_cast<std::uint8_t>(tag_of(hash));
  group->slots[lane] = slot;
}

void fill_groups(const ArrayData& array) noexcept {
  const ArrayData table = array;  // a copy, which stores to the tags cannot alias
  const Entry* entries = table.entries();
  for (Group& group : groups_of(table)) {
    static_cast<Tags&>(group) = {};
    group.slots[last_lane] = 0;
  }
  std::uint32_t slot = 0;
  for (; table.used > cached_entries && slot < table.used - prefetch_distance; ++slot) {
    __builtin_prefetch(&table.group(entries[slot + prefetch_distance].hash()));
    index_slot(table, slot);
  }
  for (; slot < table.used; ++slot) index_slot(table, slot);
}

// Each round of Newton's method doubles the bits that are right, and an odd number starts with three.
std::uint64_t inverse_of(std::uint64_t odd) noexcept {
  std::uint64_t inverse = odd;
  for (int bits = 3; bits < 64; bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

// Makes a table that is not tiny and has no holes stepped, if its keys allow. Keys that are meant to collide
// keep their index.
bool take_steps(ArrayData& array) noexcept {
  if (array.used < 3 || array.has(flag::string_keys) || hash_key.mask != ~string_bit) return false;
  const auto key = [entries = array.entries()](std::uint32_t slot) {
    return static_cast<std::uint64_t>(entries[slot].integer);
  };
  const std::uint64_t step = key(1) - key(0);
  for (std::uint32_t slot = array.used - 1; slot > 1; --slot)
    if (key(slot) - key(0) != slot * step) return false;
  const int twos = std::countr_zero(step);
  array.steps() = {key(0), inverse_of(step >> twos), twos};
  array.set_flags(flag::stepped);
  return true;
}

void drop_holes(ArrayData& array) noexcept {
  close_up_positions(array);
  close_up_entries(array, array.entries());
  array.used = array.count;
  array.clear_flags(flag::stepped);
}

void close_up_tiny(ArrayData& array) noexcept {
  if (array.pointer != 0 || array.has(flag::marked)) close_up_positions(array);
  Entry* const entries = array.entries();
  Tags tags{};
  std::uint32_t next = 0;
  for (unsigned lanes = array.tiny_tags().match_empty() ^ Tags::all_lanes; lanes != 0; lanes &= lanes - 1) {
    tags.toggle(next, tag_of(entries[first_lane(lanes)].hash()));
    move_entries(entries + next++, entries + first_lane(lanes), 1);
  }
  array.tiny_tags() = tags;
  array.used = next;
}

// The keys are 0, 1, 2...
void move_to_values(const ArrayData& old, Value* next) noexcept {
  for (const Entry& entry : std::span(old.entries(), old.used))
    if (!entry.value.is_undef()) (next++)->raw().overwrite(entry.value.raw());
}

bool is_list(const Array& array) noexcept {
  std::int64_t expected = 0;
  for (const Element element : array)
    if (!element.key.is_int() || element.key.integer() != expected++) return false;
  return true;
}

// Gives up a count that is not the last. Unlike release(), it never starts a collection.
void leave_shared(Counted* block) noexcept {
  if (block->is_immutable()) return;
  --block->refcount;
  if (block->has(flag::nests) && !block->has(flag::buffered)) add_root(block);
}

// An unshared copy of `contents` that carries the marks of `source`.
ArrayData* duplicate_with_marks(const ArrayData& contents, const ArrayData* source) {
  require(contents.refcount != 0, "write to a dead array");
  constexpr std::uint32_t inherited = flag::links | flag::nests | all_key_flags;
  Reserved<ArrayData, BlockKind::Array> memory;
  Storage storage(!contents.is_packed(), contents.capacity, contents.room() != contents.capacity);
  auto* copy = new (memory.get()) ArrayData{{Type::Array, contents.info & inherited}};
  if (source != nullptr && source->has(flag::marked)) copy_marks(*source, *copy);
  memory.keep();

  storage.install(*copy);
  copy->used = contents.used;
  copy->count = contents.count;
  copy->pointer = contents.pointer;
  copy->next_key = contents.next_key;
  if (copy->is_packed()) {
    copy_slots(copy->slots, contents);
  } else if (contents.has(flag::stepped)) {
    copy->set_flags(flag::stepped);
    copy->steps() = contents.steps();
    copy_slots(copy->slots, contents);
  } else {
    std::memcpy(storage_of(*copy), storage_of(contents),
                index_size(copy->capacity) + copy->used * sizeof(Entry));
  }
  if (copy->has(flag::links | flag::counted_keys)) share_contents(*copy, contents);
  return copy;
}

}  // namespace

// Remembering the run keeps "erase the first element" amortised O(1).
std::uint32_t ArrayData::skip_run(std::uint32_t hole) const noexcept {
  std::uint32_t slot = hole;
  while (value_at(slot).is_undef()) {
    // A loop of its own, so that the next slot does not have to wait for this one's payload.
    while (value_at(slot).is_undef() && value_at(slot).raw().payload.integer == 0) ++slot;
    if (value_at(slot).is_undef()) slot = static_cast<std::uint32_t>(value_at(slot).raw().payload.integer);
  }
  value_at(hole).raw().payload.integer = slot;
  return slot;
}

std::uint32_t ArrayData::previous(std::uint32_t slot) const noexcept {
  while (slot != 0)
    if (!value_at(--slot).is_undef()) return slot;
  return used;
}

void close_up_positions(ArrayData& array) noexcept {
  if (array.count == array.used) return;
  move_positions(array, [&array](std::uint32_t position) {
    std::uint32_t elements = 0;
    for (std::uint32_t slot = 0; slot < position; ++slot) elements += array.value_at(slot).is_undef() ? 0 : 1;
    return elements;
  });
}

void build_index(ArrayData& array) noexcept {
  if (array.is_tiny()) {
    Tags tags{};
    for (std::uint32_t slot = 0; slot < array.used; ++slot)
      tags.toggle(slot, tag_of(array.entries()[slot].hash()));
    array.tiny_tags() = tags;
  } else if (!take_steps(array)) {
    fill_groups(array);
  }
}

void leave_steps(ArrayData& array) noexcept {
  drop_holes(array);
  fill_groups(array);
}

void close_up(ArrayData& array) noexcept {
  if (array.is_tiny()) return close_up_tiny(array);
  const std::uint32_t holes = array.used - array.count;
  const bool keeps_index = !array.has(flag::stepped) && array.skip_holes(0) == holes;
  drop_holes(array);
  if (!take_steps(array) && !(keeps_index && renumber_index(array, holes))) fill_groups(array);
}

void relocate(ArrayData& array, Storage& storage) noexcept {
  const bool keeps_holes = array.is_packed() && !storage.is_hashed();
  if (!keeps_holes) close_up_positions(array);
  const ArrayData old = array;
  storage.install(array);
  if (keeps_holes) {
    copy_slots(array.slots, old);
  } else if (array.is_packed()) {
    array.used = array.count;
    array.clear_flags(all_key_flags);
    move_to_values(old, array.values());
  } else {
    array.used = array.count;
    if (old.is_packed() && old.count != 0) array.set_flags(flag::int_keys);
    old.is_packed() ? move_to_entries(old, array.entries()) : close_up_entries(old, array.entries());
    build_index(array);
  }
  free_storage(old);
}

ArrayData* duplicate(const ArrayData& source) { return duplicate_with_marks(source, nullptr); }

}  // namespace detail

using namespace detail;

void Array::separate_shared() {
  leave_shared(std::exchange(block_, duplicate_with_marks(*block(), block())));
}

void Array::reserve(std::size_t count, Keys keys) {
  const ArrayData& array = *block();
  const bool hashed = !array.is_packed() || (array.count == 0 && keys == Keys::Keep);
  const std::size_t more = count - std::min<std::size_t>(count, array.count);
  if (more == 0 || (more <= array.room() - array.used && hashed != array.is_packed())) return separate();
  Storage storage(hashed, hashed ? count : std::min(more, max_size + 1) + array.used);
  separate();
  relocate(*block(), storage);
}

void Array::compact() {
  Storage storage(!is_list(*this), size());
  separate();
  relocate(*block(), storage);
}

void Array::clear() {
  if (refcount() != 1) {
    require(refcount() != 0, "write to a dead array");
    Counted* shared = std::exchange(block_, duplicate_with_marks(empty_array, block()));
    move_positions(*block(), [](std::uint32_t) { return 0U; });
    return shared->release();
  }
  ArrayData& array = *block();
  const ArrayData old = array;
  Storage(false, 0).install(array);
  array.clear_flags(all_key_flags);
  array.used = array.count = 0;
  array.next_key = no_next_key;
  move_positions(array, [](std::uint32_t) { return 0U; });
  // From here on a destructor may free the array, and this handle with it.
  for (std::uint32_t slot = 0; slot < old.used; ++slot) {
    if (!old.is_packed() && old.entries()[slot].has_string_key()) old.entries()[slot].string->release();
    old.value_at(slot).raw().release();
  }
  free_storage(old);
}

}  // namespace zv
