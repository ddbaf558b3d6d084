// Walks statements depth first.
#include "fuzz/program/parts.hpp"

namespace zvfuzz {

Parts::Parts(std::span<const Statement> all) {
  for (const Statement& statement : all) add(statement);
}

std::set<std::string> Parts::variable_names() const {
  std::set<std::string> names;
  for (const std::string_view* name : variables) names.emplace(*name);
  return names;
}

void Parts::add(const Statement& statement) {
  statements.push_back(&statement);
  if (statement.store != Store::discard) add(statement.target);
  for (std::size_t i = 0; i < statement.operands.size(); ++i) {
    if (operation(statement.op).parameter(i).role == Role::number) {
      operands.push_back(&statement.operands[i]);
    } else {
      add(statement.operands[i]);
    }
  }
}

void Parts::add(const Operand& operand) {
  operands.push_back(&operand);
  if (operand.kind == Operand::Kind::scalar) literals.push_back(&operand.scalar);
  if (operand.kind == Operand::Kind::place) add(operand.place);
  for (const Element& element : operand.elements) {
    if (element.has_key) literals.push_back(&element.key);
    add(element.value);
  }
  for (const Statement& statement : operand.script) add(statement);
}

void Parts::add(const Place& place) {
  places.push_back(&place);
  if (place.name_source != nullptr) {
    add(*place.name_source);
  } else {
    variables.push_back(&place.name);
  }
  for (const Step& step : place.steps) {
    if (step.kind == Step::Kind::key) literals.push_back(&step.scalar);
    if (step.kind == Step::Kind::variable_key || step.kind == Step::Kind::variable_property) {
      variables.push_back(&step.scalar.text);
    }
  }
}

}  // namespace zvfuzz
