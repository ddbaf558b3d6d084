// Prints a Program as PHP. The text is printable ASCII whatever the strings hold, so it is safe on a
// terminal.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// `<?php`, then one statement a line: statement i is on line i + 2.
std::string print(std::span<const Statement> statements);
// With its semicolon and no line break.
std::string print(const Statement& statement);
std::string print(const Operand& operand);
std::string print(const Place& place);
std::string print(const Scalar& scalar);
// A PHP string literal.
std::string quote(std::string_view bytes);
// The same, always in double quotes, as var_dump shows a string.
std::string quote_as_dump(std::string_view bytes);

// Appends PHP to `text`. An export overrides the parts that it writes differently.
class Printer {
 public:
  virtual ~Printer() = default;

  // Without the semicolon.
  virtual void statement(const Statement& statement);
  // The statement without its target.
  virtual void expression(const Statement& statement);
  virtual void operand(const Operand& operand);
  virtual void place(const Place& place);
  virtual void scalar(const Scalar& scalar);
  void arguments(std::span<const Operand> operands);
  void steps(std::span<const Step> path);

  std::string text;

 private:
  void call(const Statement& call);
  void array(std::span<const Element> elements);
  void step(const Step& step);
};

}  // namespace zvfuzz
