// Where a shape differs from runnable PHP.
#include "fuzz/subjects/zend/shape_printer.hpp"

#include <algorithm>

namespace zvfuzz::zend {

std::string& ShapePrinter::shape_of(const Statement& statement, bool is_observed,
                                    std::vector<const Scalar*>& literals) {
  // The call also has the value computed before the target is touched, as the oracle does.
  result_function = is_observed || statement.store != Store::discard ? "zv_result" : "";
  literals_ = &literals;
  literal_count_ = 0;
  names_.clear();
  text.clear();
  RunnablePrinter::statement(statement);
  return text += ';';
}

// The host runs a script itself, a statement at a time.
void ShapePrinter::operand(const Operand& operand) {
  if (operand.kind != Operand::Kind::script) return RunnablePrinter::operand(operand);
  text += "null";
}

void ShapePrinter::place(const Place& place) {
  if (place.name.empty() || place.name == "this") return RunnablePrinter::place(place);
  const auto number = static_cast<std::size_t>(std::ranges::find(names_, place.name) - names_.begin());
  if (number == names_.size()) names_.push_back(place.name);
  text.append("$v").append(std::to_string(number));
  steps(place.steps);
}

void ShapePrinter::scalar(const Scalar& scalar) {
  literals_->push_back(&scalar);
  text.append("zv_literal(").append(std::to_string(literal_count_++)) += ')';
}

}  // namespace zvfuzz::zend
