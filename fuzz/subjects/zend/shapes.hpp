// Compiled code for statements. Those that differ only in their literals have one shape, and share it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <vector>

#include "fuzz/export/runnable.hpp"
#include "fuzz/subjects/zend/engine.hpp"

namespace zvfuzz::zend {

class Shapes final : private RunnablePrinter {
 public:
  Shapes() { result_function = "zv_result"; }

  // The code gets its nth literal from zv_literal(n), so this appends them to `literals` in that order.
  zend_op_array* code_for(const Statement& statement, std::vector<const Scalar*>& literals);
  zend_op_array* code_for(const std::string& source);

  [[nodiscard]] std::size_t size() const { return compiled_.size(); }
  // Before the request ends.
  void clear();

 private:
  void operand(const Operand& operand) override;
  void scalar(const Scalar& scalar) override;

  boost::unordered_flat_map<std::string, zend_op_array*> compiled_;
  std::vector<const Scalar*>* literals_ = nullptr;
  std::size_t literal_count_ = 0;
};

}  // namespace zvfuzz::zend
