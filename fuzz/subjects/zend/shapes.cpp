// A shape is the statement as the exports print it, with a call in place of each literal.
#include "fuzz/subjects/zend/shapes.hpp"

#include <cstring>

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
  auto found = compiled_.find(source);
  if (found == compiled_.end()) found = compiled_.emplace(source, Shape{compile(source), input_}).first;
  Shape& shape = found->second;
  if (std::exchange(shape.last_input, input_) != input_) {
    std::memset(static_cast<void*>(RUN_TIME_CACHE(shape.code)), 0,
                static_cast<std::size_t>(shape.code->cache_size));
  }
  return shape.code;
}

void Shapes::clear() {
  for (const auto& [source, shape] : compiled_) destroy(shape.code);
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
