// The layout of an array, and lookup in it.
//
//                                     slots
//                                       v
//   packed    [ left by shift ........ ][ Value | Value | hole | ... ]   the key is the slot number
//   tiny      [ 12 tags, one a slot ... ][ Entry | hole | Entry | ... ]   capacity 4 or 12
//   indexed   [ Group 0 | Group 1 | ... ][ Entry | Entry | hole | ... ]   a group per 8 slots
//   stepped   [ unused ......... | Steps ][ Entry | Entry | hole | ... ]   the key gives the slot number
//
// Slots are in insertion order, so iteration never looks at the index. An entry keeps its hash in the
// value's spare word: it takes 24 bytes, and rebuilding the index reads no key. A group has 12 lanes
// for 8 slots, so most lookups read one line of the index and one entry, with no branch to mispredict.
// A stepped array keeps the room for its index, so the first key out of step needs no allocation.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <zv/detail/bytes.hpp>
#include <zv/detail/group.hpp>
#include <zv/detail/hash.hpp>
#include <zv/key.hpp>
#include <zv/value.hpp>

namespace zv::detail {

struct Entry {
  Value value;  // undef in a hole, whose key then counts as an integer
  union {
    std::int64_t integer;
    StringData* string;
  };

  std::uint32_t hash() const noexcept { return value.raw().spare; }
  bool has_string_key() const noexcept { return (hash() & string_bit) != 0; }
  Key key() const noexcept { return has_string_key() ? Key(string) : Key(integer); }
};

inline constexpr std::uint32_t tiny_capacity = Tags::lanes;
inline constexpr std::uint32_t slots_per_group = 8;
inline constexpr std::int64_t no_next_key = INT64_MIN;

// Where a probe ended.
struct Lane {
  std::uint32_t distance = 0;  // to subtract from the hash
  unsigned lane = 0;
};

// Evenly spaced keys, such as a run of ids or timestamps. Dividing by the step is a multiplication and a
// rotation, which map keys one to one onto numbers: a key that gives a used slot is that slot's key.
struct Steps {
  std::uint64_t first;
  std::uint64_t inverse;  // of the step's odd part, modulo 2^64
  int twos;               // the step's trailing zero bits

  std::uint64_t slot_of(std::int64_t key) const noexcept {
    return std::rotr((static_cast<std::uint64_t>(key) - first) * inverse, twos);
  }
};

struct ArrayData : Counted {
  void* slots = nullptr;
  std::uint32_t used = 0;  // slots filled so far, holes included; the last one is never a hole
  std::uint32_t capacity = 0;
  std::uint32_t count = 0;
  std::uint32_t pointer = 0;  // a position: a slot up to `used`, standing for the first element from there
  std::int64_t next_key = no_next_key;

  bool is_packed() const noexcept { return !has(flag::hashed); }
  bool is_tiny() const noexcept { return capacity <= tiny_capacity; }  // if not packed

  Value* values() const noexcept { return static_cast<Value*>(slots); }
  Entry* entries() const noexcept { return static_cast<Entry*>(slots); }
  Tags& tiny_tags() const noexcept { return static_cast<Tags*>(slots)[-1]; }
  Steps& steps() const noexcept { return static_cast<Steps*>(slots)[-1]; }
  // Probes go from the group of `hash` to that of `hash - slots_per_group`, and so on.
  Group& group(std::uint32_t hash) const noexcept {
    // Negative, and built with no negation: the set bits above the mask are its sign.
    const auto offset =
        static_cast<std::ptrdiff_t>((hash & ~std::size_t{slots_per_group - 1}) | -std::size_t{capacity});
    return *reinterpret_cast<Group*>(static_cast<char*>(slots) +
                                     offset * std::ptrdiff_t{sizeof(Group) / slots_per_group});
  }

  // The number of slots.
  std::uint32_t room() const noexcept {
    return capacity + (!is_packed() && has(flag::roomy) ? capacity / 4 : 0);
  }
  std::size_t stride() const noexcept { return is_packed() ? sizeof(Value) : sizeof(Entry); }
  Value& value_at(std::uint32_t slot) const noexcept {
    return *reinterpret_cast<Value*>(static_cast<char*>(slots) + slot * stride());
  }
  Key key_at(std::uint32_t slot) const noexcept { return is_packed() ? Key(slot) : entries()[slot].key(); }

  // The slot of the first element at or after `slot`, or `used`.
  std::uint32_t skip_holes(std::uint32_t slot) const noexcept {
    if (slot == used || !value_at(slot).is_undef()) [[likely]]
      return slot;
    return skip_run(slot);
  }
  [[gnu::cold]] std::uint32_t skip_run(std::uint32_t hole) const noexcept;
  // The slot of the last element before `slot`, or `used`.
  std::uint32_t previous(std::uint32_t slot) const noexcept;

  // The entry with this hash that `matches` accepts, or null. Not for a packed or stepped array.
  template <class Matcher>
  [[gnu::always_inline]] Entry* probe(std::uint32_t hash, Matcher matches) const noexcept {
    Lane where;
    return probe(hash, matches, where);
  }
  template <class Matcher>
  [[gnu::always_inline]] Entry* probe(std::uint32_t hash, Matcher matches, Lane& where) const noexcept {
    const TagWord tag = tag_of(hash);
    if (is_tiny()) {
      for (unsigned lanes = tiny_tags().match(tag); lanes != 0; lanes &= lanes - 1) {
        where.lane = first_lane(lanes);
        if (matches(entries()[where.lane])) [[likely]]
          return found(where.lane);
      }
      return nullptr;
    }
    // After erasures every group can have been passed, so a probe also ends on coming full circle.
    do {
      const Group& candidates = group(hash - where.distance);
      for (unsigned lanes = candidates.match(tag); lanes != 0; lanes &= lanes - 1) {
        where.lane = first_lane(lanes);
        const std::uint32_t slot = candidates.slots[where.lane];
        if (matches(entries()[slot])) [[likely]]
          return found(slot);
      }
      if (!candidates.was_passed_by(hash)) [[likely]]
        break;
      where.distance += slots_per_group;
    } while (where.distance != capacity);
    return nullptr;
  }
  // The same, by way of the first entry in the key's own group that has its tag. That nearly always settles
  // it, in few enough instructions to inline. When it does not, the result is `otherwise()`.
  template <class Matcher, class Otherwise>
  [[gnu::always_inline]] Value* glance(std::uint32_t hash, Matcher matches,
                                       Otherwise otherwise) const noexcept {
    const TagWord tag = tag_of(hash);
    std::uint32_t slot = 0;
    if (is_tiny()) {
      const unsigned lanes = tiny_tags().match(tag);
      if (lanes == 0) return nullptr;
      slot = first_lane(lanes);
    } else {
      const Group& own = group(hash);
      const unsigned lanes = own.match(tag);
      if (lanes == 0) {
        if (own.was_passed_by(hash)) [[unlikely]]
          return otherwise();
        return nullptr;
      }
      slot = own.slots[first_lane(lanes)];
    }
    if (!matches(entries()[slot])) [[unlikely]]
      return otherwise();
    return &found(slot)->value;
  }
  // Spares the caller a second test for null.
  Entry* found(std::uint32_t slot) const noexcept {
    Entry* entry = entries() + slot;
    assume(entry != nullptr);
    return entry;
  }

  Entry* find_step(std::int64_t key) const noexcept {
    const std::uint64_t slot = steps().slot_of(key);
    if (slot >= used || entries()[slot].value.is_undef()) return nullptr;
    return found(static_cast<std::uint32_t>(slot));
  }

  Value* find_int(std::int64_t key) const noexcept;
  Value* find_string(StringData* key) const noexcept;
  [[gnu::pure]] Value* find_bytes(std::string_view key) const noexcept;
  [[gnu::always_inline]] inline Value* find_hashed(std::string_view key, std::uint32_t hash) const noexcept;
  // Whole probes, for when a glance is not enough.
  [[gnu::pure]] Value* probe_int(std::int64_t key) const noexcept;
  [[gnu::pure]] Value* probe_bytes(std::string_view key, std::uint32_t hash) const noexcept;
  [[gnu::always_inline]] Value* find(Key key) const noexcept {
    if (key.is_int()) return find_int(key.integer());
    return key.has_block() ? find_string(key.block()) : find_bytes(key.view());
  }
};

static_assert(sizeof(Entry) == 24 && sizeof(ArrayData) == 40);

inline constexpr ArrayData empty_array{{Type::Array, 0, Counted::immutable}};

// How many slots shift() has left behind. The last of them keeps the number.
inline std::size_t shifted_slots(const ArrayData& array) noexcept {
  return array.has(flag::shifted) ? static_cast<std::size_t>(array.values()[-1].raw().payload.integer) : 0;
}

// Takes the first element of a list with no holes, which then starts one slot later in the same storage.
[[gnu::always_inline]] inline Value shift_list(ArrayData& array) noexcept {
  const std::size_t left_behind = shifted_slots(array) + 1;
  Value& first = array.values()[0];
  Value removed = Value::adopt(first.raw());
  array.count = --array.used;
  if (array.count != 0) {
    first.raw().payload.integer = static_cast<std::int64_t>(left_behind);
    array.set_flags(flag::shifted);
    array.slots = &first + 1;
    --array.capacity;
  }
  return removed;
}

[[gnu::pure]] bool same_bytes(const StringData* left, const StringData* right) noexcept;

struct IntMatcher {
  std::int64_t key;
  bool operator()(const Entry& entry) const noexcept {
    return entry.integer == key && !entry.has_string_key();
  }
};

struct StringMatcher {
  const StringData* key;
  std::uint32_t hash;
  bool operator()(const Entry& entry) const noexcept {
    return entry.hash() == hash &&
           (__builtin_expect(entry.string == key, 1) || same_bytes(entry.string, key));
  }
};

struct BytesMatcher {
  std::string_view key;
  std::uint32_t hash;
  [[gnu::always_inline]] bool operator()(const Entry& entry) const noexcept {
    return entry.hash() == hash && equal_bytes(entry.string->view(), key);
  }
};

[[gnu::always_inline]] inline Value* ArrayData::find_int(std::int64_t key) const noexcept {
  // A copy, whose fields a loop of lookups can keep in registers.
  const ArrayData table = *this;
  if (table.is_packed()) [[likely]] {
    if (static_cast<std::uint64_t>(key) >= table.used || table.values()[key].is_undef()) [[unlikely]]
      return nullptr;
    Value* element = table.values() + key;
    assume(element != nullptr);
    return element;
  }
  if (!table.has(flag::stepped))
    return table.glance(hash_int(key), IntMatcher{key}, [&] { return probe_int(key); });
  Entry* entry = table.find_step(key);
  return entry != nullptr ? &entry->value : nullptr;
}

inline Value* ArrayData::find_hashed(std::string_view key, std::uint32_t hash) const noexcept {
  return glance(hash, BytesMatcher{key, hash}, [&] { return probe_bytes(key, hash); });
}

[[gnu::always_inline]] inline Value* ArrayData::find_string(StringData* key) const noexcept {
  const ArrayData table = *this;
  if (!table.has(flag::string_keys)) return nullptr;
  const std::uint32_t hash = hash_string(key);
  return table.glance(hash, StringMatcher{key, hash}, [&] { return probe_bytes(key->view(), hash); });
}

}  // namespace zv::detail
