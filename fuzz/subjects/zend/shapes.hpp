// Compiled code, one op_array for each shape of statement.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fuzz/subjects/zend/engine.hpp"
#include "fuzz/subjects/zend/shape_index.hpp"

namespace zvfuzz::zend {

class Shapes {
 public:
  // The code's variables take these names, as a ShapePrinter lists them, until it is next asked for.
  zend_op_array* code_for(const std::string& source, std::span<const std::string_view> names = {});

  // The VM takes other paths once a statement's inline caches are filled, so each input starts with empty
  // ones.
  void next_input() { ++input_; }
  [[nodiscard]] std::size_t size() const { return compiled_.size(); }
  // Before the request ends.
  void clear();

 private:
  Shape compile_shape(const std::string& source);

  ShapeIndex index_;
  std::vector<zend_op_array*> compiled_;
  std::vector<std::uint32_t> numbers_;  // of each shape's variables, in the order that PHP gave them
  std::uint64_t input_ = 0;
};

}  // namespace zvfuzz::zend
