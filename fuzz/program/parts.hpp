// Lists every node of some statements by kind, scripts included.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// Each list is in the order of the text, and points into the statements.
struct Parts {
  explicit Parts(std::span<const Statement> all);

  [[nodiscard]] std::set<std::string> variable_names() const;

  std::vector<const Statement*> statements;
  std::vector<const Operand*> operands;  // elements' values too
  std::vector<const Place*> places;
  std::vector<const Scalar*> literals;             // values and keys, not Role::number
  std::vector<const std::string_view*> variables;  // every mention of one by name

 private:
  void add(const Statement& statement);
  void add(const Operand& operand);
  void add(const Place& place);
};

}  // namespace zvfuzz
