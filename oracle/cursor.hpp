// Cursor: a foreach by reference, suspended between steps.
#pragma once

#include "oracle/value.hpp"

namespace oracle {

class Cursor {
 public:
  // The reference holds an array. The cursor is closed, and afterwards stands before the first element.
  void open(const Value& reference);
  // The next key, or null when the loop ends, which closes the cursor.
  Value step();
  void close();

  // References, or undefined.
  [[nodiscard]] const Value& variable() const { return variable_; }
  Value& element() { return element_; }
  [[nodiscard]] Array* home() const { return home_; }

 private:
  void move_to(Array& array, Age position);

  Value variable_;
  Value element_;
  Array* home_ = nullptr;      // only compared: the arena never reuses an address
  Array::MarkId mark_id_ = 0;  // 0 while closed
};

}  // namespace oracle
