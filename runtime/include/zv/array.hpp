// PHP's array: an insertion-ordered, copy-on-write map from integers and strings to values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <zv/detail/array_data.hpp>
#include <zv/detail/handle.hpp>
#include <zv/detail/push.hpp>
#include <zv/key.hpp>
#include <zv/value.hpp>

namespace zv {

// Borrowed from an array until that array next changes.
struct Element {
  Key key;
  const Value& value;
};

// Every non-const method separates a shared array, even when it then finds nothing to do. A method that
// throws has changed nothing, and has not separated. Whatever a method releases, it releases last.
class Array : public detail::Handle<Type::Array, &detail::empty_array> {
 public:
  class Iterator;
  enum class Keys { Keep, Renumber };

  // More elements throw OutOfMemory.
  static constexpr std::size_t max_size = std::size_t{1} << 30;

  // Empty and immutable; allocates nothing.
  Array() noexcept = default;
  Array(detail::Adopt, Counted* adopted) noexcept : Handle(adopted) {}

  std::size_t size() const noexcept { return block()->count; }
  bool empty() const noexcept { return size() == 0; }
  // Borrowed, or null. The element may be a reference.
  [[gnu::always_inline]] const Value* find(Key key) const noexcept { return block()->find(key); }
  // The key that append() would use; nothing while no integer key has been seen, when it uses 0.
  std::optional<std::int64_t> next_key() const noexcept {
    if (block()->next_key == detail::no_next_key) return std::nullopt;
    return block()->next_key;
  }

  Iterator begin() const noexcept;
  Iterator end() const noexcept;
  std::optional<Element> first() const noexcept { return element_at(block()->skip_holes(0)); }
  std::optional<Element> last() const noexcept { return element_at(block()->previous(block()->used)); }

  // The element to write to, added as null if it is missing. Good until the array is next changed or
  // copied.
  [[gnu::always_inline]] Value& find_or_insert(Key key) {
    Value& slot = claim(key);
    if (slot.is_undef()) slot.raw().tag = Type::Null;
    return expose(slot);
  }
  // The same for an element that exists; otherwise null.
  Value* find_for_write(Key key);
  // Replaces the element, even if it is a reference. `$a[k] = v` is `find_or_insert(k).assign(v)`.
  [[gnu::always_inline]] void set(Key key, Value value) {
    Value& slot = claim(key);
    const Zval old = slot.raw();
    store(slot, value);
    old.release();
  }
  // Returns false, and keeps the element, if the key is taken.
  [[gnu::always_inline]] bool add(Key key, Value value) {
    Value& slot = claim(key);
    if (!slot.is_undef()) return false;
    store(slot, value);
    return true;
  }
  // Throws Error when the next key is PHP_INT_MAX and is taken.
  [[gnu::always_inline]] void append(Value value) { store(claim_next(), value); }
  // `$a[]` as a place: appends null and returns it, as find_or_insert() would.
  Value& append_slot() {
    Value& slot = claim_next();
    slot.raw().tag = Type::Null;
    return expose(slot);
  }
  [[gnu::always_inline]] bool erase(Key key) {
    separate();
    if (key.is_int()) return erase_int(key.integer());
    return key.has_block() ? erase_string(key.block()) : erase_bytes(key.view());
  }
  // Also forgets the next key.
  void clear();

  void separate() {
    if (refcount() != 1) [[unlikely]]
      separate_shared();
  }
  // Makes room for `count` elements in all. An empty array is taken for a list unless `keys` is Keep.
  void reserve(std::size_t count, Keys keys = Keys::Renumber);
  // Drops holes and spare room, and packs the array if its keys are 0, 1, 2...
  void compact();

  // The internal pointer: PHP's current() and key(), reset(), end(), next() and prev().
  std::optional<Element> current() const noexcept {
    return element_at(block()->skip_holes(block()->pointer));
  }
  void pointer_reset();
  void pointer_end();
  void pointer_next();
  void pointer_prev();

  // array_pop and array_shift: the plain value, or null if the array is empty. Shift is amortised O(1)
  // on a list, and on an array with only string keys.
  Value pop();
  [[gnu::always_inline]] Value shift() {
    detail::ArrayData& array = *block();
    if (array.refcount != 1 || array.has(detail::flag::hashed | detail::flag::marked) ||
        array.count != array.used || array.count < 2 || array.values()[0].is_reference()) [[unlikely]]
      return shift_slowly();
    array.pointer = 0;
    array.next_key = array.count - 1;
    return shift_list(array);
  }
  // array_unshift. `values` must not lie inside this array.
  void unshift(std::span<const Value> values);
  // array_splice, which returns the removed elements. The range must lie within the array.
  Array splice(std::size_t offset, std::size_t length, const Array& replacement);
  // The last step of a sort. `order` lists each element's Iterator::position() once, as read since the
  // array last changed. Resets the internal pointer; an empty array keeps its next key.
  void reorder(std::span<const std::uint32_t> order, Keys keys);
  // The element at an Iterator::position().
  Element at_position(std::uint32_t position) const noexcept {
    require(position < block()->used && !block()->value_at(position).is_undef(), "no element at position");
    return {block()->key_at(position), block()->value_at(position)};
  }

  // A deep immutable copy, with the same next key and pointer, that lives until the request ends. Its
  // strings are interned. Throws Error if a reference, object or resource is inside.
  Array freeze() const;

  detail::ArrayData* block() const noexcept { return static_cast<detail::ArrayData*>(block_); }

 private:
  void separate_shared();

  // The slot for a key in the separated array. A new one is undef, and the caller fills it at once.
  [[gnu::always_inline]] Value& claim(Key key) {
    if (key.is_int()) return claim_int(key.integer());
    return key.has_block() ? claim_string(key.block()) : claim_bytes(key.view());
  }
  [[gnu::always_inline]] Value& claim_int(std::int64_t key) {
    detail::ArrayData& array = *block();
    const std::uint32_t hash = detail::hash_int(key);
    if (!(array.has(detail::flag::stepped) ? is_next_step(array, key)
                                           : index_next_if_plain(array, hash, detail::flag::int_keys)))
        [[unlikely]]
      return claim_any_int(key);
    return push_int(array, key, hash);
  }
  [[gnu::always_inline]] Value& claim_string(detail::StringData* key) {
    detail::ArrayData& array = *block();
    const std::uint32_t hash = key->hash;
    if (hash == 0 || !index_next_if_plain(array, hash, key_flags(key))) [[unlikely]]
      return claim_any_string(key);
    key->addref();
    return push_string(array, key, hash);
  }
  Value& claim_any_int(std::int64_t key);
  Value& claim_any_string(detail::StringData* key);
  Value& claim_bytes(std::string_view key);
  bool erase_int(std::int64_t key) noexcept;
  bool erase_string(detail::StringData* key) noexcept;
  bool erase_bytes(std::string_view key) noexcept;
  Value shift_slowly();
  Value& claim_next_slowly();
  [[gnu::always_inline]] Value& claim_next() {
    detail::ArrayData& array = *block();
    const std::uint32_t slot = array.used;
    if (array.refcount != 1 || !array.is_packed() || slot == array.capacity || array.next_key != slot)
        [[unlikely]]
      return claim_next_slowly();
    array.used = slot + 1;
    array.next_key = slot + 1;
    ++array.count;
    return array.values()[slot];
  }

  [[gnu::always_inline]] void store(Value& slot, Value& value) noexcept {
    require(!value.is_undef(), "undef stored in an array");
    if (value.is_counted()) block_->set_flags(detail::flag::for_element(value.type()));
    slot.raw().overwrite(value.leak());
  }
  // The caller may put anything in the slot.
  Value& expose(Value& slot) noexcept {
    block_->set_flags(detail::flag::links | detail::flag::nests);
    return slot;
  }

  std::optional<Element> element_at(std::uint32_t slot) const noexcept {
    if (slot == block()->used) return std::nullopt;
    return Element{block()->key_at(slot), block()->value_at(slot)};
  }
};

// Invalid once the array changes. To change an array in a loop, iterate over a copy or use a Cursor.
class Array::Iterator {
 public:
  Iterator(const detail::ArrayData& array, std::uint32_t slot) noexcept
      : first_(static_cast<const char*>(array.slots)),
        stride_(array.stride()),
        at_(first_ + slot * stride_),
        end_(first_ + array.used * stride_),
        stop_(end_),
        at_end_(slot == array.used) {
    if (array.count != array.used) [[unlikely]]
      stop_ = at_ + (at_end_ ? 0 : stride_);
  }

  Element operator*() const noexcept {
    if (is_packed()) return {position(), value()};
    return {reinterpret_cast<const detail::Entry*>(at_)->key(), value()};
  }
  // Rises along the array, with gaps where elements were erased.
  std::uint32_t position() const noexcept {
    const auto offset = static_cast<std::size_t>(at_ - first_);
    return static_cast<std::uint32_t>(is_packed() ? offset / sizeof(Value) : offset / sizeof(detail::Entry));
  }

  // With no holes, a loop makes one comparison for each element.
  Iterator& operator++() noexcept {
    at_ += stride_;
    at_end_ = false;
    if (at_ != stop_) [[likely]]
      return *this;
    for (; at_ != end_; at_ += stride_) {
      stop_ = at_ + stride_;
      if (!value().is_undef()) return *this;
    }
    at_end_ = true;
    return *this;
  }
  // Not from begin().
  Iterator& operator--() noexcept {
    do {
      require(at_ != first_, "iterator moved before the first element");
      at_ -= stride_;
    } while (value().is_undef());
    stop_ = at_ + stride_;
    at_end_ = false;
    return *this;
  }
  bool operator==(const Iterator& other) const noexcept { return other.at_end_ ? at_end_ : at_ == other.at_; }

 private:
  bool is_packed() const noexcept { return stride_ == sizeof(Value); }
  const Value& value() const noexcept { return *reinterpret_cast<const Value*>(at_); }

  const char* first_;
  std::size_t stride_;
  const char* at_;
  const char* end_;
  const char* stop_;  // no hole lies between `at_` and here
  bool at_end_;
};

inline Array::Iterator Array::begin() const noexcept {
  if (block()->count == block()->used) [[likely]]
    return {*block(), 0};
  return {*block(), block()->skip_holes(0)};
}
inline Array::Iterator Array::end() const noexcept { return {*block(), block()->used}; }

}  // namespace zv
