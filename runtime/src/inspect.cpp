// The layout and the invariants of arrays, and the blocks that the request owns.
#include <zv/inspect.hpp>

#include "storage.hpp"

namespace zv::inspect {
namespace {

using namespace detail;

// Keeps the first invariant that fails.
class Verdict {
 public:
  void expect(bool holds, const char* otherwise) noexcept {
    if (!holds && broken_ == nullptr) broken_ = otherwise;
  }
  const char* broken() const noexcept { return broken_; }

 private:
  const char* broken_ = nullptr;
};

void check_elements(const ArrayData& array, Verdict& verdict) noexcept {
  std::uint32_t count = 0;
  std::int64_t skipped_until = 0;
  std::uint32_t needed = 0;
  for (std::uint32_t slot = 0; slot < array.used; ++slot) {
    const Value& value = array.value_at(slot);
    if (value.is_undef()) {
      skipped_until = std::max(skipped_until, value.raw().payload.integer);
      continue;
    }
    ++count;
    needed |= flag::for_element(value.type());
    verdict.expect(slot >= skipped_until, "a hole skips an element");
    verdict.expect(!value.deref().is_reference(), "a reference holds a reference");
  }
  verdict.expect(count == array.count, "the count is not the number of elements");
  verdict.expect((array.info & needed) == needed, "the array holds a type that its flags rule out");
  if (array.used == 0) return;
  verdict.expect(!array.value_at(array.used - 1).is_undef(), "the last slot is a hole");
  if (array.is_packed())
    verdict.expect(array.next_key >= array.used, "the next key is not past every integer key");
}

void check_positions(const ArrayData& array, Verdict& verdict) noexcept {
  verdict.expect(array.pointer <= array.used, "the internal pointer is past the end");
  bool marked = false;
  for (const Mark* mark = state.marks; mark != nullptr; mark = mark->next) {
    if (mark->array != &array) continue;
    marked = true;
    verdict.expect(mark->position <= array.used, "a cursor is past the end");
  }
  verdict.expect(marked == array.has(flag::marked), "the array is wrong about having cursors");
}

void check_entry(const ArrayData& array, const Entry& entry, Verdict& verdict) noexcept {
  if (entry.has_string_key()) {
    const std::uint32_t hash = hash_bytes(entry.string->view());
    verdict.expect(hash == hash_string(entry.string), "a string key's cached hash is stale");
    verdict.expect(entry.string->hash == 0 || !canonical_integer(entry.string->view()),
                   "a string key that spells an integer has a cached hash");
    verdict.expect((array.info & key_flags(entry.string)) == key_flags(entry.string),
                   "the array has a string key that its flags rule out");
    verdict.expect(array.has(flag::stepped) || array.probe(hash, StringMatcher{entry.string, hash}) == &entry,
                   "the index does not lead to a string key");
  } else {
    const std::uint32_t hash = hash_int(entry.integer);
    verdict.expect(hash == entry.hash(), "an integer key's hash is wrong");
    verdict.expect(array.has(flag::int_keys), "the array has an integer key that its flags rule out");
    // No key is past the largest, so as in PHP pop() can go back below it. Appending looks for that one key.
    verdict.expect(entry.integer < array.next_key || entry.integer == INT64_MAX,
                   "the next key is not past every integer key");
    verdict.expect(array.find_int(entry.integer) == &entry.value,
                   "the index does not lead to an integer key");
  }
}

void check_index(const ArrayData& array, Verdict& verdict) noexcept {
  for (const Entry& entry : std::span(array.entries(), array.used)) {
    if (entry.value.is_undef()) {
      verdict.expect(!entry.has_string_key(), "a hole has a string key");
    } else {
      check_entry(array, entry, verdict);
    }
  }
  if (array.has(flag::stepped)) {
    verdict.expect(!array.is_tiny() && !array.has(flag::string_keys),
                   "a stepped array is tiny or has string keys");
    return;
  }
  std::size_t tags = 0;
  if (array.is_tiny()) {
    tags = tiny_capacity - std::popcount(array.tiny_tags().match_empty());
  } else {
    for (std::uint32_t at = 0; at < array.capacity; at += slots_per_group) {
      tags += Group::lanes - std::popcount(array.group(at).match_empty());
    }
  }
  verdict.expect(tags == array.count, "the index has not one tag for each element");
}

void add_array(const Array& array, std::vector<const void*>& blocks) {
  blocks.push_back(array.counted());
  if (const void* storage = layout(array).storage) blocks.push_back(storage);
}

}  // namespace

Layout layout(const Array& handle) noexcept {
  const ArrayData& array = *handle.block();
  const Form large_form = array.has(flag::stepped) ? Form::Stepped : Form::Indexed;
  const Form hashed_form = array.is_tiny() ? Form::Tiny : large_form;
  return {.form = array.is_packed() ? Form::Packed : hashed_form,
          .capacity = array.room(),
          .holes = array.used - array.count,
          .shifted = array.is_packed() && array.has(flag::shifted),
          .has_cursors = array.has(flag::marked),
          .storage = storage_of(array)};
}

void request_blocks(std::vector<const void*>& blocks) {
  for (const Array* table : {state.interned, state.frozen})
    if (!table->is_immutable()) add_array(*table, blocks);
  for (const Element element : *state.interned) blocks.push_back(element.key.block());
  for (const Element element : *state.frozen) add_array(element.value.as_array(), blocks);
  for (const Mark* mark = state.marks; mark != nullptr; mark = mark->next) blocks.push_back(mark);
}

const char* check(const Array& handle) noexcept {
  const ArrayData& array = *handle.block();
  if (array.used > array.room()) return "more slots are used than there are";
  Verdict verdict;
  check_elements(array, verdict);
  check_positions(array, verdict);
  if (array.is_packed()) {
    verdict.expect(!array.has(all_key_flags | flag::stepped), "a packed array has the flags of a table");
  } else {
    check_index(array, verdict);
  }
  return verdict.broken();
}

}  // namespace zv::inspect
