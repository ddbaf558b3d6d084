// How a loop follows its variable through separations and assignments.
#include "oracle/cursor.hpp"

#include "oracle/arrays.hpp"
#include "oracle/world.hpp"

namespace oracle {

void Cursor::open(const Value& reference) {
  variable_ = reference;
  move_to(separate(variable_), 0);
}

// A new id forgets the cursor's marks in every other array.
void Cursor::move_to(Array& array, Age position) {
  array.marks.erase(mark_id_);
  mark_id_ = array.world.new_mark_id();
  array.marks[mark_id_] = position;
  home_ = &array;
}

Value Cursor::step() {
  if (!variable_.referent().is(Type::array)) {
    close();
    return Value::null();
  }
  Array& held = variable_.referent().array();
  held.world.tell(Event::cursor_step, held, home_, Key::of_integer(mark_id_));
  Array& array = separate(variable_);
  if (&array != home_) move_to(array, array.marks.contains(mark_id_) ? array.marks[mark_id_] : array.pointer);

  const auto next = array.table.at(array.marks[mark_id_]);
  if (next == array.table.end()) {
    close();
    return Value::null();
  }
  auto& [age, entry] = *next;
  array.marks[mark_id_] = age + 1;
  Value key = entry.key.value();
  element_ = make_reference(array.world, entry.value);
  return key;
}

void Cursor::close() {
  if (home_ != nullptr) std::exchange(home_, nullptr)->marks.erase(std::exchange(mark_id_, 0));
  // Destroyed in reverse: the variable first.
  const Value element = std::move(element_);
  const Value variable = std::move(variable_);
}

}  // namespace oracle
