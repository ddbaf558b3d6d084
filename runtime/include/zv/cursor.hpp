// Cursor: a by-reference `foreach`, suspended between steps.
#pragma once

#include <optional>
#include <zv/array.hpp>

namespace zv {

// Keeps its place while the array is changed, grown, compacted, separated or replaced.
class Cursor {
 public:
  // Makes `variable` a reference and separates its array. Throws TypeError if it holds no array.
  explicit Cursor(Value& variable);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  // Releases the variable, then the element.
  ~Cursor();

  // Makes the next element a reference, holds it, and returns its key. Releases the previous element
  // last. At the end, or if the variable no longer holds an array, returns nothing and keeps the
  // element; a later step sees what has been appended since.
  std::optional<Value> next();

  // The two references that the cursor holds. The element is null before the first step.
  const Value& variable() const noexcept { return variable_; }
  const Value& element() const noexcept { return element_; }
  // The current element's value, to write to.
  Value& value() noexcept { return element_.deref(); }

 private:
  Value element_;
  Value variable_;
};

}  // namespace zv
