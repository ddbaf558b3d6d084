// The changes that renumber or reorder an array: pop, shift, unshift, splice, and the end of a sort.
#include "storage.hpp"

namespace zv {

using namespace detail;

namespace {

// Moves an unshared array's elements to new storage one by one, in any order and with new ones between.
// Positions are left as numbers of elements, for the caller to adjust.
class Refill {
 public:
  Refill(ArrayData& array, Storage& storage) noexcept : array_(array), old_(array) {
    close_up_positions(array);
    storage.install(array);
    array.clear_flags(all_key_flags);
  }
  Refill(const Refill&) = delete;
  Refill& operator=(const Refill&) = delete;
  ~Refill() {
    array_.used = array_.count = filled_;
    if (!array_.is_packed()) build_index(array_);
    free_storage(old_);
  }

  const ArrayData& old() const noexcept { return old_; }
  // What the array's next key becomes if all integer keys were renumbered.
  std::int64_t next_key() const noexcept { return numbered_ == 0 ? no_next_key : numbered_; }

  void push(Value value) noexcept {
    require(!value.is_undef(), "undef stored in an array");
    array_.set_flags(flag::for_element(value.type()));
    push_int_key(value.leak(), numbered_++);
  }

  // Each of these takes the element in an old slot.
  void move_with_key(std::uint32_t slot) noexcept {
    StringData* key = string_key(slot);
    if (key == nullptr) return push_int_key(take(slot), old_.key_at(slot).integer());
    Entry& entry = array_.entries()[filled_++];
    entry.value.raw().overwrite(take(slot));
    entry.value.raw().spare = old_.entries()[slot].hash();
    entry.string = key;
    array_.set_flags(key_flags(key));
  }
  void move_renumbering(std::uint32_t slot) noexcept {
    string_key(slot) != nullptr ? move_with_key(slot) : push_int_key(take(slot), numbered_++);
  }
  void move_without_key(std::uint32_t slot) noexcept { push_int_key(drop_key(slot), numbered_++); }
  Zval drop_key(std::uint32_t slot) noexcept {
    StringData* key = string_key(slot);
    const Zval value = take(slot);
    if (key != nullptr) key->release();
    return value;
  }

  StringData* string_key(std::uint32_t slot) const noexcept {
    require(slot < old_.used, "reorder needs the position of each element once");
    return !old_.is_packed() && old_.entries()[slot].has_string_key() ? old_.entries()[slot].string : nullptr;
  }

 private:
  Zval take(std::uint32_t slot) noexcept {
    Value& source = old_.value_at(slot);
    require(!source.is_undef(), "reorder needs the position of each element once");
    const Zval value = source.raw();
    make_hole(source);
    return value;
  }

  void push_int_key(const Zval& value, std::int64_t key) noexcept {
    array_.value_at(filled_).raw().overwrite(value);
    if (!array_.is_packed()) {
      set_int_key(array_.entries()[filled_], key, hash_int(key));
      array_.set_flags(flag::int_keys);
    }
    ++filled_;
  }

  ArrayData& array_;
  const ArrayData old_;
  std::uint32_t filled_ = 0;
  std::int64_t numbered_ = 0;
};

// Reads an old array's elements in order.
class SlotReader {
 public:
  explicit SlotReader(const ArrayData& array) noexcept : array_(array) {}

  std::uint32_t next() noexcept {
    while (array_.value_at(slot_).is_undef()) ++slot_;
    return slot_++;
  }
  void move_to(Refill& refill, std::size_t count) noexcept {
    while (count-- != 0) refill.move_renumbering(next());
  }

 private:
  const ArrayData& array_;
  std::uint32_t slot_ = 0;
};

[[gnu::always_inline]] inline Value plain(Value value) noexcept {
  if (value.is_reference()) return value.deref();
  return value;
}

[[gnu::always_inline]] inline void follow_shift(ArrayData& array, std::int64_t next_key) noexcept {
  move_positions(array, [](std::uint32_t position) { return std::max(position, 1U) - 1; });
  array.pointer = 0;
  array.next_key = next_key;
}

Value shift_renumbering(Array& handle) {
  const std::size_t rest = handle.size() - 1;
  Storage storage(handle.block()->has(flag::string_keys), rest);
  handle.separate();
  Refill refill(*handle.block(), storage);
  SlotReader reader(refill.old());
  const Zval removed = refill.drop_key(reader.next());
  reader.move_to(refill, rest);
  follow_shift(*handle.block(), std::max<std::int64_t>(refill.next_key(), 0));
  return Value::adopt(removed);
}

// For all but a list with elements and no holes.
[[gnu::noinline]] Value shift_table(Array& handle) {
  if (!handle.empty() && (handle.block()->is_packed() || handle.block()->has(flag::int_keys)))
    return shift_renumbering(handle);
  handle.separate();
  ArrayData& array = *handle.block();
  if (array.count == 0) return {};
  array.pointer = 0;
  array.next_key = 0;
  return remove_slot(array, array.skip_holes(0));
}

// `removed` has room, so this cannot fail.
void move_out(Refill& refill, std::uint32_t slot, Array& removed) {
  if (StringData* key = refill.string_key(slot)) {
    const String name = Key(key).string();
    removed.set(Key::verbatim(name), Value::adopt(refill.drop_key(slot)));
  } else {
    removed.append(Value::adopt(refill.drop_key(slot)));
  }
}

}  // namespace

Value Array::pop() {
  separate();
  ArrayData& array = *block();
  if (array.count == 0) return {};
  const Key key = array.key_at(array.used - 1);
  // The next key is past every integer key, so it has a predecessor.
  if (key.is_int() && key.integer() == array.next_key - 1) --array.next_key;
  array.pointer = 0;
  return plain(remove_slot(array, array.used - 1));
}

Value Array::shift_slowly() {
  if (!block()->is_packed() || block()->count != block()->used || empty()) [[unlikely]]
    return plain(shift_table(*this));
  separate();
  follow_shift(*block(), block()->count - 1);
  return plain(shift_list(*block()));
}

void Array::unshift(std::span<const Value> values) {
  const std::size_t count = size();
  Storage storage(block()->has(flag::string_keys), count + values.size());
  separate();
  ArrayData& array = *block();
  Refill refill(array, storage);
  for (const Value& value : values) refill.push(value);
  SlotReader(refill.old()).move_to(refill, count);
  const auto added = static_cast<std::uint32_t>(values.size());
  move_positions(array, [added](std::uint32_t position) { return position + added; });
  array.pointer = 0;
  array.next_key = refill.next_key();
}

Array Array::splice(std::size_t offset, std::size_t length, const Array& replacement) {
  const std::size_t count = size();
  require(offset <= count && length <= count - offset, "splice outside the array");
  const bool hashed = block()->has(flag::string_keys);
  const std::size_t added = replacement.size();
  Array removed;
  removed.reserve(length, hashed ? Keys::Keep : Keys::Renumber);
  Storage storage(hashed, count - length + added);
  // `replacement` may be this very array: holding it makes this one separate from it.
  const Array source = replacement;  // NOLINT(performance-unnecessary-copy-initialization)
  separate();
  ArrayData& array = *block();
  {
    Refill refill(array, storage);
    SlotReader reader(refill.old());
    reader.move_to(refill, offset);
    for (std::size_t left = length; left != 0; --left) move_out(refill, reader.next(), removed);
    for (const Element element : source) refill.push(element.value);
    reader.move_to(refill, count - offset - length);
    array.next_key = refill.next_key();
  }
  move_positions(array, [=](std::size_t position) {
    if (position < offset || offset == count) return static_cast<std::uint32_t>(position);
    return static_cast<std::uint32_t>(std::max(position, offset + length) - length + added);
  });
  array.pointer = 0;
  return removed;
}

void Array::reorder(std::span<const std::uint32_t> order, Keys keys) {
  require(order.size() == size(), "reorder needs the position of each element once");
  if (empty()) return separate();
  Storage storage(keys == Keys::Keep, size());
  separate();
  ArrayData& array = *block();
  Refill refill(array, storage);
  array.pointer = 0;
  if (keys == Keys::Keep) {
    for (const std::uint32_t slot : order) refill.move_with_key(slot);
  } else {
    for (const std::uint32_t slot : order) refill.move_without_key(slot);
    array.next_key = refill.next_key();
  }
}

}  // namespace zv
