// A shape is the statement as the exports print it, with a call in place of each literal.
#include "fuzz/subjects/zend/shapes.hpp"

namespace zvfuzz::zend {

zend_op_array* Shapes::code_for(const Statement& statement, bool is_observed,
                                std::vector<const Scalar*>& literals) {
  // The call also has the value computed before the target is touched, as the oracle does.
  result_function = is_observed || statement.store != Store::discard ? "zv_result" : "";
  literals_ = &literals;
  literal_count_ = 0;
  text.clear();
  RunnablePrinter::statement(statement);
  text += ';';
  return code_for(text);
}

zend_op_array* Shapes::code_for(const std::string& source) {
  const auto found = compiled_.find(source);
  return found != compiled_.end() ? found->second : compiled_.emplace(source, compile(source)).first->second;
}

void Shapes::clear() {
  for (const auto& [source, code] : compiled_) destroy(code);
  compiled_.clear();
}

// The subject runs a script itself, a statement at a time.
void Shapes::operand(const Operand& operand) {
  if (operand.kind != Operand::Kind::script) return RunnablePrinter::operand(operand);
  text += "null";
}

void Shapes::scalar(const Scalar& scalar) {
  literals_->push_back(&scalar);
  text.append("zv_literal(").append(std::to_string(literal_count_++)).append(")");
}

}  // namespace zvfuzz::zend
