// Writes statements in the syntax that the operation table gives them.
#include "fuzz/program/printer.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <limits>
#include <utility>

#include "fuzz/program/names.hpp"

namespace zvfuzz {
namespace {

bool is_printable(char letter) { return letter >= ' ' && letter <= '~'; }

std::string single_quoted(std::string_view text) {
  std::string literal = "'";
  for (const char letter : text) {
    if (letter == '\\' || letter == '\'') literal += '\\';
    literal += letter;
  }
  return literal + '\'';
}

std::string double_quoted(std::string_view bytes) {
  std::string literal = "\"";
  for (const char letter : bytes) {
    if (letter == '\n') {
      literal += "\\n";
    } else if (!is_printable(letter)) {
      literal += std::format("\\x{:02x}", static_cast<unsigned char>(letter));
    } else {
      if (letter == '\\' || letter == '"' || letter == '$') literal += '\\';
      literal += letter;
    }
  }
  return literal + '"';
}

std::string integer_literal(std::int64_t value) {
  // As digits, PHP would read the minimum as a float.
  if (value == std::numeric_limits<std::int64_t>::min()) return "PHP_INT_MIN";
  if (value == std::numeric_limits<std::int64_t>::max()) return "PHP_INT_MAX";
  return std::to_string(value);
}

std::string real_literal(double value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INF" : "INF";
  // With the fewest digits that read back. std::format would choose the notation by length, as in 1e+05.
  const bool is_moderate = value == 0 || (std::fabs(value) >= 1e-4 && std::fabs(value) < 1e16);
  const auto notation = is_moderate ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> digits{};
  const std::string text(digits.data(),
                         std::to_chars(digits.data(), digits.data() + digits.size(), value, notation).ptr);
  return is_moderate && !text.contains('.') ? text + ".0" : text;
}

// A script stands in single quotes, so its own strings read best in double ones.
class ScriptPrinter final : public Printer {
 public:
  void scalar(const Scalar& scalar) override {
    if (scalar.kind != Scalar::Kind::string) return Printer::scalar(scalar);
    text += double_quoted(scalar.text);
  }
};

std::string script_literal(std::span<const Statement> script) {
  ScriptPrinter printer;
  for (const Statement& statement : script) {
    if (!printer.text.empty()) printer.text += ' ';
    printer.statement(statement);
    printer.text += ';';
  }
  return single_quoted(printer.text);
}

template <class Node>
std::string printed(void (Printer::*write)(const Node&), const Node& node) {
  Printer printer;
  (printer.*write)(node);
  return std::move(printer.text);
}

}  // namespace

void Printer::statement(const Statement& statement) {
  if (statement.store != Store::discard) {
    place(statement.target);
    text += statement.store == Store::assign ? " = " : " .= ";
  }
  expression(statement);
}

void Printer::expression(const Statement& statement) {
  const Operation& row = operation(statement.op);
  switch (row.syntax) {
    case Syntax::call:
      return call(statement);
    case Syntax::function:
      text += row.spelling;
      return arguments(statement.operands);
    case Syntax::operand:
    case Syntax::reference:
      text += row.spelling;
      break;
    case Syntax::cast:
      text += std::format("({}) ", row.spelling);
      break;
    case Syntax::infix:
      operand(statement.operands.front());
      text += std::format(" {} ", row.spelling);
      break;
    case Syntax::prefix:
      text += std::format("{} ", row.spelling);
      break;
  }
  operand(statement.operands.back());
}

void Printer::call(const Statement& call) {
  std::span<const Operand> passed = call.operands;
  if (call.call_kind == CallKind::construct) {
    text += "new ";
  } else if (call.call_kind == CallKind::method) {
    operand(passed.front());
    passed = passed.subspan(1);
    text += "->";
  } else if (find_function(call.callee) != nullptr) {
    text += '\\';  // PHP's own function rather than the operation of that name
  }
  text += call.callee;
  if (call.call_kind != CallKind::construct || !passed.empty()) arguments(passed);
}

void Printer::arguments(std::span<const Operand> operands) {
  text += '(';
  for (const char* separator = ""; const Operand& each : operands) {
    text += std::exchange(separator, ", ");
    operand(each);
  }
  text += ')';
}

void Printer::operand(const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::scalar:
      return scalar(operand.scalar);
    case Operand::Kind::array:
      return array(operand.elements);
    case Operand::Kind::place:
      return place(operand.place);
    case Operand::Kind::script:
      text += script_literal(operand.script);
  }
}

void Printer::array(std::span<const Element> elements) {
  text += '[';
  for (const char* separator = ""; const Element& element : elements) {
    text += std::exchange(separator, ", ");
    if (element.has_key) {
      scalar(element.key);
      text += " => ";
    }
    operand(element.value);
  }
  text += ']';
}

void Printer::place(const Place& place) {
  text += '$';
  if (const Place* source = place.name_source; source == nullptr) {
    text += place.name;
  } else if (source->name_source == nullptr && source->steps.empty()) {
    this->place(*source);
  } else {
    text += '{';
    this->place(*source);
    text += '}';
  }
  steps(place.steps);
}

void Printer::steps(std::span<const Step> path) {
  for (const Step& each : path) step(each);
}

void Printer::step(const Step& step) {
  text += step.is_property() ? "->" : "[";
  if (step.kind == Step::Kind::key) {
    scalar(step.scalar);
  } else if (step.kind == Step::Kind::property) {
    text += step.scalar.text;
  } else if (step.kind != Step::Kind::append) {
    // An export may write a variable in a way that needs the braces.
    const std::size_t start = text.size();
    place({.name = step.scalar.text});
    if (step.is_property() && text.back() == ']') text.insert(start, 1, '{') += '}';
  }
  if (!step.is_property()) text += ']';
}

void Printer::scalar(const Scalar& scalar) {
  switch (scalar.kind) {
    case Scalar::Kind::null:
      text += "null";
      break;
    case Scalar::Kind::boolean:
      text += scalar.integer != 0 ? "true" : "false";
      break;
    case Scalar::Kind::integer:
      text += integer_literal(scalar.integer);
      break;
    case Scalar::Kind::real:
      text += real_literal(scalar.real);
      break;
    case Scalar::Kind::string:
      text += quote(scalar.text);
  }
}

std::string quote(std::string_view bytes) {
  return std::ranges::all_of(bytes, is_printable) ? single_quoted(bytes) : double_quoted(bytes);
}

std::string quote_as_dump(std::string_view bytes) { return double_quoted(bytes); }

std::string print(std::span<const Statement> statements) {
  std::string text = "<?php\n";
  for (const Statement& statement : statements) text += print(statement) + '\n';
  return text;
}

std::string print(const Statement& statement) { return printed(&Printer::statement, statement) + ';'; }
std::string print(const Operand& operand) { return printed(&Printer::operand, operand); }
std::string print(const Place& place) { return printed(&Printer::place, place); }
std::string print(const Scalar& scalar) { return printed(&Printer::scalar, scalar); }

}  // namespace zvfuzz
