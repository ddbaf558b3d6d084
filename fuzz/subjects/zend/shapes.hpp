// Compiled code, one op_array for each shape of statement.
#pragma once

#include <memory_resource>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "fuzz/subjects/zend/engine.hpp"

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
  struct Shape {
    zend_op_array* code = nullptr;
    std::uint64_t last_input = 0;
    std::size_t first_number = 0;  // in `numbers_`
  };

  Shape compile_shape(const std::string& source);

  using Map = std::pmr::unordered_map<std::string_view, Shape>;
  // A lookup waits on memory, and here each node lies beside its text.
  std::pmr::monotonic_buffer_resource memory_;
  Map compiled_{&memory_};
  std::vector<std::uint32_t> numbers_;  // of each shape's variables, in the order that PHP gave them
  std::uint64_t input_ = 0;
};

}  // namespace zvfuzz::zend
