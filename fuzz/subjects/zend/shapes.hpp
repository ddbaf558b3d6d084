// Compiled code for statements. Those that differ only in their literals have one shape, and share it.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "fuzz/export/runnable.hpp"
#include "fuzz/subjects/zend/engine.hpp"

namespace zvfuzz::zend {

class Shapes final : private RunnablePrinter {
 public:
  // The code gets its nth literal from zv_literal(n), so this appends them to `literals` in that order.
  // If the result is observed or stored, it passes through zv_result().
  zend_op_array* code_for(const Statement& statement, bool is_observed, std::vector<const Scalar*>& literals);
  zend_op_array* code_for(const std::string& source);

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
  };

  void operand(const Operand& operand) override;
  void scalar(const Scalar& scalar) override;

  std::unordered_map<std::string, Shape> compiled_;
  std::uint64_t input_ = 0;
  std::vector<const Scalar*>* literals_ = nullptr;
  std::size_t literal_count_ = 0;
};

}  // namespace zvfuzz::zend
