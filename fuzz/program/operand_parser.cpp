// Parses literals and places, and names the PHP that may stand where they do but is outside the subset.
#include "fuzz/program/operand_parser.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <limits>
#include <utility>
#include <vector>

#include "fuzz/program/names.hpp"

namespace zvfuzz {
namespace {

using Integer = std::numeric_limits<std::int64_t>;
using Real = std::numeric_limits<double>;

constexpr auto constants = std::to_array<std::pair<std::string_view, Scalar>>({
    {"PHP_INT_MIN", Scalar::of_integer(Integer::min())},
    {"PHP_INT_MAX", Scalar::of_integer(Integer::max())},
    {"PHP_FLOAT_MIN", Scalar::of_real(Real::min())},
    {"PHP_FLOAT_MAX", Scalar::of_real(Real::max())},
    {"PHP_FLOAT_EPSILON", Scalar::of_real(Real::epsilon())},
    {"PHP_EOL", Scalar::of_string("\n")},
    {"INF", Scalar::of_real(Real::infinity())},
    {"NAN", Scalar::of_real(Real::quiet_NaN())},
});

constexpr std::string_view nested_operation =
    "a second operation in one statement is not supported; assign its result to a variable first";

constexpr auto refused_symbols = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"{", "braces are only supported in ${$name}"},
    {"&", "'&' is only supported in $target = &$source"},
    {"...", "unpacking with '...' is not supported"},
    {"(", "calling a value is not supported"},
    {"[", "'[' is only supported after a variable, element or property"},
    {"->", nested_operation},
    {"::", "static properties and class constants are not supported"},
    {":", "labels and named arguments are not supported"},
    {"=", "assignment is only supported once in a statement, to a variable, element or property"},
    {".=", nested_operation},
});

std::optional<Scalar> find_constant(std::string_view name) {
  if (name.starts_with('\\')) name.remove_prefix(1);
  if (equal_ignoring_case(name, "null")) return Scalar{};
  if (equal_ignoring_case(name, "true")) return Scalar::of_bool(true);
  if (equal_ignoring_case(name, "false")) return Scalar::of_bool(false);
  for (const auto& [spelling, value] : constants) {
    if (name == spelling) return value;
  }
  return std::nullopt;
}

Scalar negated(const Scalar& number) {
  if (number.kind == Scalar::Kind::real) return Scalar::of_real(number.real * -1);
  if (number.integer == Integer::min()) return Scalar::of_real(-static_cast<double>(number.integer));
  return Scalar::of_integer(-number.integer);
}

}  // namespace

OperandParser::OperandParser(const Lexer& lexer, Arena& arena, bool in_script)
    : arena_(arena), in_script_(in_script), lexer_(lexer) {
  advance();
}

Token OperandParser::peek(std::size_t ahead) const {
  Lexer copy = lexer_;
  while (--ahead > 0) copy.next();
  return copy.next();
}

Token OperandParser::advance() { return std::exchange(token_, lexer_.next()); }

bool OperandParser::at_word(std::string_view word) const {
  return token_.kind == Token::Kind::name && equal_ignoring_case(token_.text, word);
}

bool OperandParser::at_callee() const {
  if (token_.kind != Token::Kind::name) return false;
  if (is_keyword(token_.text) && find_function(token_.text) == nullptr) return false;
  const Token next = peek();
  return is(next, "(") || is(next, "::");
}

bool OperandParser::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  advance();
  return true;
}

void OperandParser::expect(std::string_view symbol) {
  if (!accept(symbol)) unexpected(std::format("'{}'", symbol));
}

std::string OperandParser::shown(std::string_view name) {
  constexpr std::size_t longest = 60;
  return std::string(name.substr(0, longest)) + (name.size() > longest ? "..." : "");
}

void OperandParser::unexpected(std::string_view wanted) const {
  if (token_.kind == Token::Kind::end) refuse(std::format("expected {} before the end", wanted));
  if (token_.kind == Token::Kind::name && is_keyword(token_.text) && wanted != "';'") {
    refuse(std::format("'{}' is not supported", token_.text));
  }
  if (token_.kind == Token::Kind::symbol) {
    for (const auto& [symbol, message] : refused_symbols) {
      if (at(symbol)) refuse(std::string(message));
    }
    for (const Operation& row : operations()) {
      if (row.syntax == Syntax::infix && at(row.spelling)) refuse(std::string(nested_operation));
    }
    if (token_.text != "=>" && token_.text.find_first_of(",;)]}$\\") == std::string_view::npos) {
      refuse(std::format("the operator '{}' is not supported", token_.text));
    }
  }
  for (const std::string_view word : {"and", "or", "xor", "instanceof"}) {
    if (at_word(word)) refuse(std::format("the operator '{}' is not supported", word));
  }
  if (token_.kind == Token::Kind::literal) refuse(std::format("expected {} before this literal", wanted));
  refuse(std::format("expected {} before '{}{}'", wanted, token_.kind == Token::Kind::variable ? "$" : "",
                     shown(token_.text)));
}

std::size_t OperandParser::deeper(std::size_t depth) const {
  if (depth == max_nesting) refuse(std::format("nesting deeper than {} is not supported", max_nesting));
  return depth + 1;
}

void OperandParser::require_no_append(const Place& place, std::size_t offset) {
  if (std::ranges::contains(place.steps, Step::Kind::append, &Step::kind)) {
    throw SyntaxError{offset, "[] is only supported in what is assigned to or bound with &"};
  }
}

Operand OperandParser::operand(std::size_t depth) {
  if (at_place()) {
    const std::size_t offset = token_.offset;
    const Place read = place(depth);
    require_no_append(read, offset);
    return Operand::of(read);
  }
  if (at("[") || at("(") || at_word("array")) {
    const std::size_t inner = deeper(depth);
    if (accept("[")) return array("]", inner);
    if (accept("(")) {
      const Operand enclosed = operand(inner);
      expect(")");
      return enclosed;
    }
    advance();
    expect("(");
    return array(")", inner);
  }
  return Operand::of(scalar("a value"));
}

Operand OperandParser::array(std::string_view closing, std::size_t depth) {
  std::vector<Element> elements;
  list(closing, [&] {
    const std::size_t offset = token_.offset;
    const Operand first = operand(depth);
    if (!accept("=>")) return elements.push_back({.value = first});
    if (first.kind != Operand::Kind::scalar) {
      throw SyntaxError{offset, "only a scalar literal is supported as a key in an array literal"};
    }
    elements.push_back({true, first.scalar, operand(depth)});
  });
  return {.kind = Operand::Kind::array, .elements = arena_.copy<Element>(elements)};
}

Scalar OperandParser::scalar(std::string_view wanted) {
  const std::size_t offset = token_.offset;
  std::size_t minuses = 0;
  while (at("-") || at("+")) minuses += advance().text == "-" ? 1 : 0;
  const bool is_signed = token_.offset != offset;

  if (at_callee() || at_word("new") || at_word("clone") || token_.kind == Token::Kind::cast) {
    refuse(std::string(nested_operation));
  }
  std::optional<Scalar> value;
  if (token_.kind == Token::Kind::literal) value = token_.value;
  if (token_.kind == Token::Kind::name && !is_keyword(token_.text)) {
    value = find_constant(token_.text);
    if (!value && is(peek(), ":")) refuse("labels and named arguments are not supported");
    if (!value) refuse(std::format("the constant {} is not supported", shown(token_.text)));
  }
  if (is_signed && (!value || (value->kind != Scalar::Kind::integer && value->kind != Scalar::Kind::real))) {
    throw SyntaxError{offset, "a sign is only supported before a number"};
  }
  if (!value) unexpected(wanted);
  advance();
  while (minuses-- > 0) value = negated(*value);
  return *value;
}

std::string_view OperandParser::variable() {
  if (token_.kind != Token::Kind::variable) unexpected("a variable");
  if (is_superglobal(token_.text)) refuse(std::format("the superglobal ${} is not supported", token_.text));
  if (token_.text == "this" && !in_script_) refuse("$this is only supported in a zv_on_destruct script");
  return advance().text;
}

Place OperandParser::place(std::size_t depth) {
  // In `$$$a[0]` the steps belong to the outermost variable.
  std::size_t dollars = 0;
  for (; at("$"); ++dollars, advance()) depth = deeper(depth);
  Place node;
  if (dollars > 0 && accept("{")) {
    const std::size_t offset = token_.offset;
    if (!at_place()) refuse("only a variable, element or property is supported in ${...}");
    node = place(depth);
    require_no_append(node, offset);
    expect("}");
  } else {
    node.name = variable();
  }
  while (dollars-- > 0) node = {.name_source = arena_.copy<Place>({&node, 1}).data()};

  std::vector<Step> steps;
  for (std::size_t offset = token_.offset; const std::optional<Step> next = step(); offset = token_.offset) {
    if (steps.size() == max_path_steps) {
      throw SyntaxError{offset, std::format("a path of more than {} steps is not supported", max_path_steps)};
    }
    steps.push_back(*next);
  }
  node.steps = arena_.copy<Step>(steps);
  return node;
}

std::optional<Step> OperandParser::step() {
  if (accept("[")) {
    if (accept("]")) return Step{};
    constexpr const char* plain_keys = "only a scalar literal or a plain variable is supported as a key";
    if (at("$") || at("[") || at("(")) refuse(plain_keys);
    const Step key = at_place() ? Step{Step::Kind::variable_key, Scalar::of_string(variable())}
                                : Step{Step::Kind::key, scalar("a key or ']'")};
    if (at("[") || at("->")) refuse(plain_keys);
    expect("]");
    return key;
  }
  if (!at("->") || (peek().kind == Token::Kind::name && is(peek(2), "("))) return std::nullopt;
  advance();
  if (token_.kind == Token::Kind::variable) {
    return Step{Step::Kind::variable_property, Scalar::of_string(variable())};
  }
  if (at("{") || at("$")) refuse("only a name or a plain variable is supported after ->");
  if (token_.kind != Token::Kind::name || !is_identifier(token_.text)) unexpected("a property's name");
  return Step{Step::Kind::property, Scalar::of_string(advance().text)};
}

}  // namespace zvfuzz
