// Removing one element of an array, and moving its internal pointer.
#include "new_string.hpp"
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

[[gnu::noinline]] bool erase_found(ArrayData& array, const Value* found) noexcept {
  if (found == nullptr) return false;
  const auto offset =
      static_cast<std::size_t>(reinterpret_cast<const char*>(found) - static_cast<char*>(array.slots));
  remove_slot(
      array, static_cast<std::uint32_t>(array.is_packed() ? offset / sizeof(Value) : offset / sizeof(Entry)));
  return true;
}

// Erases the first entry of the key's own group that has its tag, if that is the key. It nearly always
// is; otherwise this returns `otherwise()`.
template <class Matcher, class Otherwise>
[[gnu::always_inline]] inline bool erase_entry(ArrayData& array, std::uint32_t hash, Matcher matches,
                                               Otherwise otherwise) noexcept {
  const TagWord tag = tag_of(hash);
  const bool tiny = array.is_tiny();
  Tags& tags = tiny ? array.tiny_tags() : array.group(hash);
  const unsigned lanes = tags.match(tag);
  if (lanes == 0) [[unlikely]]
    return tags.was_passed_by(hash) && otherwise();
  const unsigned lane = first_lane(lanes);
  const std::uint32_t slot = tiny ? lane : static_cast<Group&>(tags).slots[lane];
  Entry& entry = array.entries()[slot];
  if (!matches(entry)) [[unlikely]]
    return otherwise();

  if (tiny) {
    tags.toggle(lane, tag);
    if (array.has(flag::links | flag::marked)) return erase_unindexed(array, entry);
    // The tags show the last element, so trimming needs no branch.
    array.used = static_cast<std::uint32_t>(std::bit_width(tags.match_empty() ^ ((1U << Tags::lanes) - 1)));
    array.pointer = std::min(array.pointer, array.used);
  } else {
    tags.bytes[lane] = 0;
    if (array.has(flag::links) || slot + 1 == array.used) return erase_unindexed(array, entry);
  }
  make_hole(entry.value);
  entry.value.raw().spare = 0;
  --array.count;
  if ((hash & string_bit) != 0 && array.has(flag::counted_keys)) release_string(entry.string);
  return true;
}

[[gnu::noinline]] bool erase_any_int(ArrayData& array, std::int64_t key) noexcept {
  return erase_found(array, array.find_int(key));
}

[[gnu::noinline]] bool erase_any_bytes(ArrayData& array, std::string_view key) noexcept {
  return erase_found(array, array.find_bytes(key));
}

[[gnu::noinline]] bool erase_any_string(ArrayData& array, StringData* key) noexcept {
  return erase_found(array, array.find_string(key));
}

}  // namespace

Value detail::remove_slot(ArrayData& array, std::uint32_t slot) noexcept {
  if (array.is_packed()) return Value::adopt(vacate(array, array.values()[slot]));
  Entry& entry = array.entries()[slot];
  Lane where;
  array.probe(entry.hash(), [&entry](const Entry& candidate) { return &candidate == &entry; }, where);
  (array.is_tiny() ? array.tiny_tags() : array.group(entry.hash() - where.distance)).bytes[where.lane] = 0;
  return Value::adopt(vacate(array, entry));
}

bool Array::erase_int(std::int64_t key) noexcept {
  ArrayData& array = *block();
  const auto in_general = [&] { return erase_any_int(array, key); };
  if (array.is_packed()) return in_general();
  return erase_entry(array, hash_int(key) & ~string_bit, IntMatcher{key}, in_general);
}

bool Array::erase_string(StringData* key) noexcept {
  ArrayData& array = *block();
  const auto in_general = [&] { return erase_any_string(array, key); };
  const std::uint32_t hash = key->hash;
  if (array.is_packed() || hash == 0) return in_general();
  return erase_entry(
      array, hash, [&](const Entry& entry) { return entry.string == key && entry.hash() == hash; },
      in_general);
}

bool Array::erase_bytes(std::string_view key) noexcept {
  if (block()->is_packed()) return false;
  return by_length(key, [&array = *block()](std::string_view bytes) __attribute__((always_inline)) {
    const std::uint32_t hash = hash_bytes(bytes);
    return erase_entry(array, hash, BytesMatcher{bytes, hash}, [&] { return erase_any_bytes(array, bytes); });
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
