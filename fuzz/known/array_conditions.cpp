// Keeps each array's history, and says which conditions an event meets.
#include "fuzz/known/array_conditions.hpp"

#include <algorithm>
#include <set>

#include "oracle/arrays.hpp"

namespace zvfuzz {
namespace {

using oracle::Array;
using oracle::Event;

bool has_loop_at_end(Array& array) {
  return std::ranges::any_of(array.marks, [&](const auto& mark) { return is_off_end(array, mark.second); });
}

bool has_loop_among_holes(Array& array) {
  return !array.marks.empty() && has(array, history::may_have_holes);
}

bool has_loop_at_start(Array& array) {
  return std::ranges::any_of(
      array.marks, [&](const auto& mark) { return array.table.at(mark.second) == array.table.begin(); });
}

// Whether these are the properties of an object that one of them holds.
bool holds_its_owner(Array& array) {
  return std::any_of(array.table.begin(), array.table.end(), [&](const auto& element) {
    const oracle::Value& value = element.second.value.referent();
    if (!value.is(oracle::Type::object)) return false;
    return value.object().dynamic.is(oracle::Type::array) && &value.object().dynamic.array() == &array;
  });
}

// The arrays and objects that it holds at any depth. A property table counts only if it is held as an array
// too.
std::set<const oracle::Counted*> held_by(const oracle::Counted& start, bool through_objects) {
  std::set<const oracle::Counted*> held;
  std::vector unvisited{&start};
  const auto reach = [&](const oracle::Value& slot) {
    const oracle::Value& value = slot.referent();
    const bool is_followed =
        value.is(oracle::Type::array) || (through_objects && value.is(oracle::Type::object));
    if (is_followed && held.insert(&value.counted()).second) unvisited.push_back(&value.counted());
  };
  while (!unvisited.empty()) {
    const oracle::Counted* container = unvisited.back();
    unvisited.pop_back();
    if (container->type == oracle::Type::object) {
      const auto& object = static_cast<const oracle::Object&>(*container);
      std::ranges::for_each(object.declared, reach);
      if (!object.dynamic.is(oracle::Type::array)) continue;
      container = &object.dynamic.counted();
    }
    for (const auto& [age, entry] : const_cast<Array*>(static_cast<const Array*>(container))->table)
      reach(entry.value);
  }
  return held;
}

bool shares_properties(const oracle::Object& object) {
  return object.dynamic.is(oracle::Type::array) && object.dynamic.counted().holders > 1;
}

}  // namespace

void may_close_holes(Array& array, Holdings& holdings) {
  if (!has(array, history::may_have_holes)) return;
  if (is_off_end(array, array.pointer) && !array.table.empty())
    holdings.hold("holes-closed-with-pointer-off-end", &array);
  if (has(array, history::pointer_on_hole)) holdings.hold("holes-closed-with-pointer-on-hole", &array);
  if (array.marks.size() > 1) holdings.hold("holes-closed-under-several-loops", &array);
  if (!array.marks.empty()) holdings.hold("holes-closed-under-loop", &array);
}

void ArrayConditions::saw(Event event, Array& array, Array* other, oracle::Key key) {
  switch (event) {
    case Event::changing:
      if (has(array, history::copied_early)) {
        separated(array, array);
      } else if (array.marks.empty()) {
        holdings_.has_no_loop(array);
      }
      if (within_property_assignment) holdings_.hold("script-during-property-assignment", &array);
      return;
    case Event::separated:
      return separated(array, *other);
    case Event::inserting:
      if (&array != rebuilding_) inserting(array, key);
      return;
    case Event::erasing:
      if (std::prev(array.table.end())->second.key == key) removing_tail(array);
      array.notes |= history::may_have_holes;
      if (const auto* current = oracle::current(array); current != nullptr && current->key == key) {
        array.notes |= history::pointer_on_hole;
      }
      return;
    case Event::clearing:
      if (!array.marks.empty()) holdings_.hold("cleared-under-loop", &array);
      array.notes &= ~(history::may_have_holes | history::pointer_on_hole | history::began_empty);
      return;
    case Event::popping:
      return popping(array);
    case Event::rebuilt:
      rebuilding_ = nullptr;
      array.notes &= ~(history::may_have_holes | history::pointer_on_hole);
      if (leaves_hole_) array.notes |= history::may_have_holes;
      return;
    case Event::abandoned:
      array.notes |= history::abandoned;
      return;
    case Event::cursor_step:
      return stepping(array, other, static_cast<Array::MarkId>(key.integer));
    default:
      return renumbering(event, array, static_cast<std::size_t>(key.integer));
  }
}

void ArrayConditions::separated(Array& source, Array& copy) {
  holdings_.used(source, false);
  holdings_.copied(source, copy);
  if (!copy.table.empty() && is_off_end(copy, copy.pointer))
    holdings_.hold("separated-with-pointer-off-end", &copy);
  if (has(copy, history::pointer_on_hole)) holdings_.hold("separated-with-pointer-on-hole", &copy);
  if (copy.table.empty() && !copy.marks.empty()) holdings_.hold("separated-empty-under-loop", &copy);
  if (has_loop_among_holes(copy)) holdings_.hold("separated-with-loop-among-holes", &copy);
}

void ArrayConditions::next_input() {
  shared_owners_.clear();
  dropped_.clear();
}

void ArrayConditions::starts_collection() {
  if (!holdings_.matters("shared-properties-traced")) return;
  for (const oracle::Object* const owner : shared_owners_) {
    if (!owner->dynamic.is(oracle::Type::array)) continue;
    Array& properties = owner->dynamic.array();
    const bool is_shared = properties.holders > 1 || has(properties, history::copied_early);
    if (is_shared && holds_reference(properties)) holdings_.hold("shared-properties-traced", &properties);
  }
}

void ArrayConditions::collecting(const oracle::Counted& container) {
  if (std::ranges::contains(dropped_, &container)) holdings_.hold("popped-and-dropped-value-collected");
  if (container.type == oracle::Type::object)
    collecting_object(static_cast<const oracle::Object&>(container));
  if (container.type != oracle::Type::array) return;
  const auto& array = static_cast<const Array&>(container);
  if (array.table.empty() && !array.marks.empty()) holdings_.hold("empty-array-under-loop-collected");
  if (has(array, history::abandoned)) holdings_.hold("abandoned-properties-collected");
  const auto owns_it = [&](const oracle::Object* object) {
    return object->dynamic.is(oracle::Type::array) && &object->dynamic.array() == &array;
  };
  if (std::ranges::any_of(shared_owners_, owns_it)) holdings_.hold("once-shared-properties-collected");
}

void ArrayConditions::collecting_object(const oracle::Object& object) {
  if (shares_properties(object) &&
      held_by(object.dynamic.counted(), false).contains(&object.dynamic.counted()))
    holdings_.hold("properties-holding-themselves-collected");
  if (!object.destructor_pending) return;
  const auto has_its_table_held = [&](const oracle::Object* owner) {
    return !owner->reached && shares_properties(*owner) &&
           held_by(object, true).contains(&owner->dynamic.counted());
  };
  if (std::ranges::any_of(shared_owners_, has_its_table_held))
    holdings_.hold("destructed-holds-collected-properties");
}

void ArrayConditions::popping(Array& array) {
  removing_tail(array);
  array.notes &= ~history::pointer_on_hole;
  const oracle::Key key = std::prev(array.table.end())->second.key;
  if (key.string == nullptr && (key.integer < 0 || key.integer == INT64_MAX))
    holdings_.hold("extreme-key-popped", &array);
}

void ArrayConditions::removing_tail(Array& array) {
  const auto has_reached_tail = [&](const auto& mark) {
    return is_off_end(array, mark.second) || std::next(array.table.at(mark.second)) == array.table.end();
  };
  if (std::ranges::any_of(array.marks, has_reached_tail)) holdings_.hold("tail-removed-under-loop", &array);
}

void ArrayConditions::inserting(Array& array, oracle::Key key) {
  may_close_holes(array, holdings_);
  if (names_in_property && key.string != nullptr &&
      holdings_.matters("named-property-added-through-itself") && holds_its_owner(array))
    holdings_.hold("named-property-added-through-itself");
  if (key.string == nullptr) inserting_integer(array, key.integer);
}

void ArrayConditions::inserting_integer(Array& array, std::int64_t key) {
  if (key < -1 && array.next_key == Array::no_next_key) {
    holdings_.hold("first-integer-key-is-negative", &array);
    if (has(array, history::began_empty)) holdings_.hold("first-integer-key-is-negative-after-empty", &array);
  }
  if (key < -1 && has_zero_or_no_next_key(array)) holdings_.takes_negative_key(array);
  // The rest is about lists: tables whose keys rise from 0, with or without gaps.
  const oracle::Key last =
      array.table.empty() ? oracle::Key::of_integer(-1) : std::prev(array.table.end())->second.key;
  if (key < 0 || last.string != nullptr || key <= last.integer) return;
  if (key - 1 > last.integer) {
    array.notes |= history::may_have_holes;
    if (array.pointer != 0 && is_off_end(array, array.pointer)) array.notes |= history::pointer_on_hole;
  }
  if (array.next_key > 0 && key < array.next_key - 1) holdings_.hold("list-grows-below-next-key", &array);
}

void ArrayConditions::renumbering(Event event, Array& array, std::size_t offset) {
  rebuilding_ = &array;
  // A hashed table is not rebuilt by a shift that changes no key.
  leaves_hole_ = event == Event::shifting && (array.table.begin()->second.key != oracle::Key::of_integer(0) ||
                                              std::prev(array.table.end())->second.key.string != nullptr);
  if (array.marks.empty()) return;
  const bool has_holes = has(array, history::may_have_holes);
  if (event == Event::shifting && (has_holes || has_loop_at_end(array) || has_loop_at_start(array))) {
    holdings_.hold("shifted-with-loop-on-no-element", &array);
  }
  if (event == Event::unshifting && has_holes) holdings_.hold("unshifted-with-loop-among-holes", &array);
  if (event == Event::sorting && has_holes) holdings_.hold("sorted-with-loop-among-holes", &array);
  const auto is_moved = [&](const auto& mark) { return array.table.rank(mark.second) >= offset; };
  if (event == Event::splicing && (has_holes || std::ranges::any_of(array.marks, is_moved))) {
    holdings_.hold("splice-moves-loop", &array);
  }
}

void ArrayConditions::stepping(Array& array, const Array* home, Array::MarkId mark) {
  holdings_.used(array, true);
  if (!array.marks.contains(mark)) return;
  if (&array != home) holdings_.hold("loop-steps-on-copy", &array);
  if (array.holders > 1) {
    array.notes |= history::copied_early;
    holdings_.hold("loop-steps-on-shared-array", &array);
  }
}

}  // namespace zvfuzz
