// Prints a statement's shape: the statement as the exports print it, with numbers for its literals and
// variables.
#pragma once

#include <vector>

#include "fuzz/export/runnable.hpp"

namespace zvfuzz::zend {

// It needs none of PHP's headers, so it is built once, and without instrumentation.
class ShapePrinter : public RunnablePrinter {
 public:
  // A result that is observed or stored passes through zv_result(). The text is good until the next call.
  std::string& shape_of(const Statement& statement, bool is_observed, std::vector<const Scalar*>& literals);

  // The shape's variable $v0 stands for the first of these, $v1 for the next, and so on.
  [[nodiscard]] std::span<const std::string_view> names() const { return names_; }

 protected:
  void operand(const Operand& operand) override;
  void place(const Place& place) override;
  // The nth is printed as zv_literal(n), and appended to `literals`.
  void scalar(const Scalar& scalar) override;

 private:
  std::vector<const Scalar*>* literals_ = nullptr;
  std::size_t literal_count_ = 0;
  std::vector<std::string_view> names_;
};

}  // namespace zvfuzz::zend
