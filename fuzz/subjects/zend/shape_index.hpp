// Finds a shape's compiled code by its text.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

namespace zvfuzz::zend {

struct Shape {
  void* code = nullptr;  // a zend_op_array
  std::uint64_t last_input = 0;
  std::size_t first_number = 0;  // of its variables' numbers
};

// A lookup waits on memory. So it is built apart from the extension, with Boost and without ASan's checks.
class ShapeIndex {
 public:
  ShapeIndex();
  ~ShapeIndex();

  // A new one has no code. The reference is good until the next call.
  Shape& operator[](std::string_view source);
  void clear();

 private:
  struct Table;
  std::unique_ptr<Table> table_;
};

}  // namespace zvfuzz::zend
