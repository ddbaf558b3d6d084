// Array operations. Whatever renumbers takes every element out and puts it back.
#include "oracle/arrays.hpp"

#include <algorithm>
#include <map>

#include "oracle/world.hpp"

namespace oracle {
namespace {

// Adds an element as the renumbering functions do: a string key stays, and an integer key becomes the next
// one.
void put_renumbered(Array& array, Key key, Value value) {
  (key.string != nullptr ? write_element(array, key) : *append_element(array)) = std::move(value);
}

// Empties the array, lets `refill` put the entries back, and moves each cursor from its old rank to `follow`
// of it.
template <class Refill, class Follow>
void rebuild(Array& array, Refill refill, Follow follow) {
  for (auto& [id, mark] : array.marks) mark = follow(array.table.rank(mark));
  Entries entries = array.table.take_all();
  refill(entries);
  for (auto& [id, mark] : array.marks) mark = array.table.position(mark);
  reset(array);
  array.world.tell(Event::rebuilt, array);
}

bool is_plain_data(const Value& value) {
  if (!value.is(Type::array)) return !value.is_counted();
  Table& table = value.array().table;
  return std::all_of(table.begin(), table.end(),
                     [](const auto& element) { return is_plain_data(element.second.value); });
}

// An array is frozen at most once, so what was shared stays shared. A NAN in it lets that be seen.
Value frozen_copy(const Value& value, std::map<const Array*, Value>& copies) {
  if (!value.is(Type::array) || value.array().is_frozen) return value;
  Value& copy = copies[&value.array()];
  if (copy.is(Type::array)) return copy;
  copy = duplicate(value.array());
  copy.array().marks.clear();
  copy.array().is_frozen = true;
  for (auto& [age, entry] : copy.array().table) entry.value = frozen_copy(entry.value, copies);
  return copy;
}

}  // namespace

Value duplicate(Array& array) {
  Value result = array.world.new_array();
  Array& copy = result.array();
  for (auto& [age, entry] : array.table) {
    const Value& inside = entry.value.referent();
    const bool is_self = inside.is(Type::array) && &inside.array() == &array;
    copy.table.find_or_insert(entry.key, is_self ? entry.value : unwrap_lone(entry.value));
  }
  copy.next_key = array.next_key;
  copy.pointer = copy.table.position(array.table.rank(array.pointer));
  for (const auto& [id, mark] : array.marks) copy.marks[id] = copy.table.position(array.table.rank(mark));
  copy.notes = array.notes;
  array.world.tell(Event::separated, array, &copy);
  return result;
}

Array& separate(Value& slot) {
  Value& held = slot.referent();
  if (held.counted().holders > 1) held = duplicate(held.array());
  held.array().is_frozen = false;
  held.counted().world.tell(Event::changing, held.array());
  return held.array();
}

Value& write_element(Array& array, Key key) {
  if (Value* const element = array.table.find(key)) return *element;
  array.world.tell(Event::inserting, array, nullptr, key);
  if (key.string == nullptr && key.integer >= array.next_key) {
    array.next_key = key.integer == std::numeric_limits<std::int64_t>::max() ? key.integer : key.integer + 1;
  }
  return array.table.find_or_insert(key, Value::null());
}

std::int64_t append_key(const Array& array) {
  return array.next_key == Array::no_next_key ? 0 : array.next_key;
}

Value* append_element(Array& array) {
  const Key key = Key::of_integer(append_key(array));
  return array.table.find(key) == nullptr ? &write_element(array, key) : nullptr;
}

void erase(Array& array, Key key) {
  if (array.table.find(key) == nullptr) return;
  array.world.tell(Event::erasing, array, nullptr, key);
  array.table.take(key);
}

void clear(Array& array) {
  array.world.tell(Event::clearing, array);
  array.next_key = Array::no_next_key;
  for (Table::Entry& entry : array.table.take_all()) entry.value = {};
}

Table::Entry* current(Array& array) {
  const auto found = array.table.at(array.pointer);
  return found == array.table.end() ? nullptr : &found->second;
}

void reset(Array& array) { array.pointer = 0; }

void end(Array& array) { array.pointer = array.table.empty() ? 0 : std::prev(array.table.end())->first; }

void next(Array& array) {
  if (current(array) != nullptr) array.pointer = array.table.at(array.pointer)->first + 1;
}

void prev(Array& array) {
  if (current(array) == nullptr) return;
  const auto here = array.table.at(array.pointer);
  array.pointer = here == array.table.begin() ? array.table.end_position() : std::prev(here)->first;
}

Range clamp_range(std::size_t whole, std::int64_t offset, std::optional<std::int64_t> length) {
  const auto size = static_cast<std::int64_t>(whole);
  const std::int64_t start = std::clamp<std::int64_t>(offset < 0 ? size + offset : offset, 0, size);
  const std::int64_t rest = size - start;
  const std::int64_t wanted = length.value_or(rest);
  const std::int64_t taken = std::clamp<std::int64_t>(wanted < 0 ? rest + wanted : wanted, 0, rest);
  return {static_cast<std::size_t>(start), static_cast<std::size_t>(taken)};
}

Value pop(Array& array) {
  if (array.table.empty()) return Value::null();
  array.world.tell(Event::popping, array);
  const Table::Entry last = std::prev(array.table.end())->second;
  if (last.key.string == nullptr && last.key.integer == array.next_key - 1) --array.next_key;
  array.table.take(last.key);
  reset(array);
  return last.value.referent();
}

Value shift(Array& array) {
  if (array.table.empty()) return Value::null();
  array.world.tell(Event::shifting, array);
  Value first = array.table.begin()->second.value.referent();
  array.next_key = 0;
  rebuild(
      array,
      [&](Entries& entries) {
        for (Table::Entry& entry : std::span(entries.data(), entries.size()).subspan(1)) {
          put_renumbered(array, entry.key, std::move(entry.value));
        }
      },
      [](std::size_t rank) { return rank == 0 ? 0 : rank - 1; });
  return first;
}

void unshift(Array& array, std::span<const Value> values) {
  array.world.tell(Event::unshifting, array);
  array.next_key = Array::no_next_key;
  rebuild(
      array,
      [&](Entries& entries) {
        for (const Value& value : values) *append_element(array) = value;
        for (Table::Entry& entry : entries) put_renumbered(array, entry.key, std::move(entry.value));
      },
      [&](std::size_t rank) { return rank + values.size(); });
}

Value splice(Array& array, Range removed, Array& replacement) {
  array.world.tell(Event::splicing, array, nullptr,
                   Key::of_integer(static_cast<std::int64_t>(removed.start)));
  Value cut = array.world.new_array();
  const std::size_t stop = removed.start + removed.size;
  const bool appends = removed.start == array.table.size();
  array.next_key = Array::no_next_key;
  rebuild(
      array,
      [&](Entries& entries) {
        const auto move = [&](std::size_t from, std::size_t to, Array& target) {
          for (std::size_t i = from; i < to; ++i)
            put_renumbered(target, entries[i].key, std::move(entries[i].value));
        };
        move(0, removed.start, array);
        move(removed.start, stop, cut.array());
        for (const auto& [age, entry] : replacement.table) *append_element(array) = entry.value;
        move(stop, entries.size(), array);
      },
      [&](std::size_t rank) {
        if (rank < removed.start || appends) return rank;
        return std::max(rank, stop) - removed.size + replacement.table.size();
      });
  return cut;
}

void reorder(Array& array, std::span<const std::size_t> order, bool renumber) {
  if (order.empty() || (order.size() == 1 && !renumber)) return;
  array.world.tell(Event::sorting, array);
  if (renumber) array.next_key = 0;
  rebuild(
      array,
      [&](Entries& entries) {
        for (const std::size_t rank : order) {
          Table::Entry& entry = entries[rank];
          (renumber ? *append_element(array) : array.table.find_or_insert(entry.key, {})) =
              std::move(entry.value);
        }
      },
      [](std::size_t rank) { return rank; });
}

Value slice(Array& array, Range range, bool keep_keys) {
  Value result = array.world.new_array();
  auto element = array.table.at(array.table.position(range.start));
  for (std::size_t taken = 0; taken < range.size; ++taken, ++element) {
    const Table::Entry& entry = element->second;
    if (keep_keys) {
      write_element(result.array(), entry.key) = unwrap_lone(entry.value);
    } else {
      put_renumbered(result.array(), entry.key, unwrap_lone(entry.value));
    }
  }
  return result;
}

Value merge(World& world, std::span<const Value> arrays) {
  Value result = world.new_array();
  for (const Value& array : arrays) {
    for (const auto& [age, entry] : array.array().table) {
      put_renumbered(result.array(), entry.key, unwrap_lone(entry.value));
    }
  }
  return result;
}

Value keys(Array& array) {
  Value result = array.world.new_array();
  for (const auto& [age, entry] : array.table) *append_element(result.array()) = entry.key.value();
  return result;
}

Value values(Array& array) {
  Value result = array.world.new_array();
  for (const auto& [age, entry] : array.table) *append_element(result.array()) = unwrap_lone(entry.value);
  return result;
}

Value unite(Array& left, Array& right) {
  Value result = duplicate(left);
  for (const auto& [age, entry] : right.table) {
    if (result.array().table.find(entry.key) == nullptr) {
      write_element(result.array(), entry.key) = unwrap_lone(entry.value);
    }
  }
  return result;
}

Value freeze(const Value& value) {
  std::map<const Array*, Value> copies;
  return is_plain_data(value) ? frozen_copy(value, copies) : value;
}

}  // namespace oracle
