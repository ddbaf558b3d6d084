// Prints statements as PHP that really runs, given the definitions of library.php.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/program/printer.hpp"

namespace zvfuzz {

// Whether PHP has nothing to do for it: raw blocks, injected failures, the hash key, the collector's
// threshold.
bool has_no_effect_in_php(Op op);

// zv_enter and zv_leave are for the caller, as they open and close a function.
class RunnablePrinter : public Printer {
 public:
  void statement(const Statement& statement) override;
  void expression(const Statement& statement) override;
  void operand(const Operand& operand) override;
  void place(const Place& place) override;
  void scalar(const Scalar& scalar) override;

  // With its semicolon, inside a `try` whose `catch` runs `on_error`.
  void guarded(const Statement& statement, std::string_view on_error);

  // If set, the result of each statement outside a script passes through this function before it is stored.
  std::string_view result_function;
  // PHP 7.4 cannot catch without a variable.
  std::string error_variable = "zv_error";
  // Whether Nodes get rising ids, as the order of destructors at shutdown needs.
  bool orders_ids = false;

 private:
  void script(std::span<const Statement> statements);

  const Statement* current_ = nullptr;
  bool in_script_ = false;
  bool wraps_next_scalar_ = false;
};

}  // namespace zvfuzz
