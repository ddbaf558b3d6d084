// Compiled code for the statements of an input. Few shapes are ever compiled, as one serves any variables,
// and any array of plain literals.
#pragma once

#include "fuzz/subjects/zend/shape_printer.hpp"
#include "fuzz/subjects/zend/shapes.hpp"

namespace zvfuzz::calls {

class CallShapes final : private zend::ShapePrinter {
 public:
  // Throws std::runtime_error if PHP rejects it. The code is good until the next call, and needs the
  // statement.
  zend_op_array* code_for(const Statement& statement);
  // What zv_literal and zv_operand yield for that code. A program can call them by name, with any number.
  [[nodiscard]] const Scalar& literal(std::size_t number) const;
  void build_operand(std::size_t number, zval* result) const;
  // Whether it holds a number so large that a loop up to it is slow by request, and no hang.
  [[nodiscard]] bool has_large_number() const { return has_large_number_; }

  [[nodiscard]] std::size_t size() const { return compiled_.size(); }
  // Before the request ends.
  void clear() { compiled_.clear(); }

 private:
  void operand(const Operand& operand) override;
  void scalar(const Scalar& scalar) override;
  bool is_plain(const Operand& operand);

  zend::Shapes compiled_;
  std::vector<const Scalar*> literals_;
  std::vector<const Operand*> operands_;
  bool has_large_number_ = false;
};

}  // namespace zvfuzz::calls
