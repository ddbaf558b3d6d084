// Compiled code for the statements of an input. Few shapes are ever compiled, as one serves any variables,
// and any array of plain literals.
#pragma once

#include "fuzz/subjects/zend/shapes.hpp"

namespace zvfuzz::calls {

class CallShapes final : private RunnablePrinter {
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
  void clear();

 private:
  void operand(const Operand& operand) override;
  void scalar(const Scalar& scalar) override;
  void place(const Place& place) override;
  bool is_plain(const Operand& operand);
  void rename_variables(zend_op_array* code);

  zend::Shapes compiled_;
  std::vector<const Scalar*> literals_;
  std::vector<const Operand*> operands_;
  std::vector<std::string_view> names_;  // of the variables $v0, $v1 and so on
  bool has_large_number_ = false;
  std::vector<std::pair<zend_string**, zend_string*>> renamed_;  // in the last code, with the earlier names
};

}  // namespace zvfuzz::calls
