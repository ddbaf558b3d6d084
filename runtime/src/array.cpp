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
[[gnu::always_inline]] inline Zval vacate(ArrayData& array, Value& slot, bool is_last) noexcept {
  const Zval removed = slot.raw();
  make_hole(slot);
  --array.count;
  if (is_last) [[unlikely]]
    trim_holes(array);
  return removed;
}

[[gnu::always_inline]] inline Zval remove_value(ArrayData& array, std::uint32_t slot) noexcept {
  return vacate(array, array.values()[slot], slot + 1 == array.used);
}

[[gnu::always_inline]] inline Zval remove_entry(ArrayData& array, Entry& entry, std::uint32_t hash,
                                                Lane where) noexcept {
  Tags& tags = array.is_tiny() ? array.tiny_tags() : array.group(hash - where.distance);
  tags.toggle(where.lane, tag_of(hash));
  for (std::uint32_t passed = 0; passed != where.distance; passed += slots_per_group)
    --array.group(hash - passed).overflow;
  const bool is_last = &entry + 1 == array.entries() + array.used;
  entry.value.raw().spare = 0;
  if ((hash & string_bit) != 0 && array.has(flag::counted_keys)) entry.string->release();
  return vacate(array, entry.value, is_last);
}

template <class Matcher>
[[gnu::always_inline]] inline bool erase_entry(ArrayData& array, std::uint32_t hash,
                                               Matcher matches) noexcept {
  Lane where;
  Entry* entry = array.probe(hash, matches, where);
  if (entry == nullptr) return false;
  remove_entry(array, *entry, hash, where).release();
  return true;
}

}  // namespace

Value detail::remove_slot(ArrayData& array, std::uint32_t slot) noexcept {
  if (array.is_packed()) return Value::adopt(remove_value(array, slot));
  Entry& entry = array.entries()[slot];
  Lane where;
  array.probe(entry.hash(), [&entry](const Entry& candidate) { return &candidate == &entry; }, where);
  return Value::adopt(remove_entry(array, entry, entry.hash(), where));
}

bool Array::erase_int(std::int64_t key) noexcept {
  ArrayData& array = *block();
  if (!array.is_packed()) return erase_entry(array, hash_int(key) & ~string_bit, IntMatcher{key});
  if (array.find_int(key) == nullptr) return false;
  remove_value(array, static_cast<std::uint32_t>(key)).release();
  return true;
}

bool Array::erase_string(StringData* key) noexcept {
  if (block()->is_packed()) return false;
  const std::uint32_t hash = hash_string(key);
  return erase_entry(*block(), hash, StringMatcher{key, hash});
}

bool Array::erase_bytes(std::string_view key) noexcept {
  if (block()->is_packed()) return false;
  const std::uint32_t hash = hash_bytes(key);
  return erase_entry(*block(), hash, BytesMatcher{key, hash});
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
