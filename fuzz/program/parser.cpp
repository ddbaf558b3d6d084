// The upper half of the grammar: statements, checked against the operation table.
#include "fuzz/program/parser.hpp"

#include <format>
#include <string>

#include "fuzz/program/names.hpp"
#include "fuzz/program/operand_parser.hpp"

namespace zvfuzz {
namespace {

struct Statements {
  std::vector<Statement> nodes;
  std::vector<std::size_t> offsets;
};

std::string arity(const Operation& row) {
  if (row.min_operands != row.max_operands) {
    return std::format("{} to {} arguments", row.min_operands, row.max_operands);
  }
  return std::format("{} argument{}", row.max_operands, row.max_operands == 1 ? "" : "s");
}

class Parser : OperandParser {
 public:
  Parser(const Lexer& lexer, Arena& arena, bool in_script) : OperandParser(lexer, arena, in_script) {}

  Statements statements() && {
    while (token_.kind != Token::Kind::end) {
      if (accept(";")) continue;
      start_ = token_.offset;
      if (at_word("unset") && at_callee()) {
        unsets();
      } else {
        add(statement());
      }
      expect(";");
    }
    return std::move(parsed_);
  }

 private:
  [[noreturn]] void refuse_statement(std::string message) const {
    throw SyntaxError{start_, std::move(message)};
  }

  void add(const Statement& statement) {
    const Operation& row = operation(statement.op);
    if (statement.store != Store::discard && row.result == Hint::none) {
      refuse_statement(std::format("using the result of {} is not supported", row.spelling));
    }
    if (in_script_ && !row.in_script) refuse_statement(std::format("{} is not supported", row.spelling));
    if (in_script_ && parsed_.nodes.size() == max_script_statements) {
      refuse_statement(std::format("more than {} statements are not supported", max_script_statements));
    }
    parsed_.nodes.push_back(statement);
    parsed_.offsets.push_back(start_);
  }

  Statement make(Op op, std::span<const Operand> operands) {
    return {.op = op, .operands = arena_.copy(operands)};
  }
  Statement make(Op op, const Operand& only) { return make(op, {&only, 1}); }

  // `unset($a, $b)` is two statements, as it is to PHP.
  void unsets() {
    advance();
    expect("(");
    if (at(")")) unexpected("a variable");
    list(")", [&] { add(make(Op::unset, argument(operation(Op::unset), 0))); });
  }

  Statement statement() {
    if (!at_place()) return expression();
    const Place first = place();
    if (!at("=") && !at(".=")) return after_place(first, start_);
    if (is_bare_this(first)) refuse_statement("$this cannot be assigned");
    const Store store = advance().text == "=" ? Store::assign : Store::concat;
    Statement parsed = store == Store::assign && accept("&")
                           ? make(Op::reference, argument(operation(Op::reference), 0))
                           : expression();
    parsed.store = store;
    parsed.target = first;
    return parsed;
  }

  Statement expression() {
    if (at_place()) {
      const std::size_t offset = token_.offset;
      return after_place(place(), offset);
    }
    for (const Operation& row : operations()) {
      const bool is_cast = token_.kind == Token::Kind::cast && token_.text == row.spelling;
      if (row.syntax == Syntax::cast ? is_cast : row.syntax == Syntax::prefix && at_word(row.spelling)) {
        advance();
        return make(row.op, operand());
      }
    }
    if (at_word("new")) {
      advance();
      if (token_.kind != Token::Kind::name) refuse("only a class's name is supported after new");
      return call(CallKind::construct, advance(), {});
    }
    return at_callee() ? named_call() : after_operand(operand());
  }

  Statement after_place(const Place& place, std::size_t offset) {
    require_no_append(place, offset);
    if (accept("->")) return call(CallKind::method, advance(), {Operand::of(place)});
    return after_operand(Operand::of(place));
  }

  Statement after_operand(const Operand& left) {
    for (const Operation& row : operations()) {
      if (row.syntax == Syntax::infix && accept(row.spelling)) return make(row.op, {{left, operand()}});
    }
    return make(Op::value, left);
  }

  Statement named_call() {
    Token name = advance();
    if (at("::")) {
      if (peek().kind != Token::Kind::name || !is(peek(2), "(")) unexpected("a method");
      advance();
      name.text = arena_.copy(std::format("{}::{}", name.text, advance().text));
      return call(CallKind::static_method, name, {});
    }
    const Operation* row = find_function(name.text);
    if (row == nullptr) return call(CallKind::function, name, {});
    return make(row->op, arguments(*row, name, {}));
  }

  Statement call(CallKind kind, Token name, std::vector<Operand> operands) {
    if (kind != CallKind::method && name.text.starts_with('\\')) name.text.remove_prefix(1);
    if (!is_callee(kind, name.text)) {
      throw SyntaxError{name.offset, std::format("'{}' is not supported here", shown(name.text))};
    }
    if (at("(")) operands = arguments(operation(Op::call), name, std::move(operands));
    Statement parsed = make(Op::call, operands);
    parsed.call_kind = kind;
    parsed.callee = name.text;
    return parsed;
  }

  std::vector<Operand> arguments(const Operation& row, const Token& name, std::vector<Operand> operands) {
    const auto refuse_arity = [&](std::size_t offset) {
      throw SyntaxError{offset, std::format("{} is only supported with {}", shown(name.text), arity(row))};
    };
    expect("(");
    list(")", [&] {
      if (operands.size() == row.max_operands) refuse_arity(token_.offset);
      operands.push_back(argument(row, operands.size()));
    });
    if (operands.size() < row.min_operands) refuse_arity(name.offset);
    return operands;
  }

  Operand argument(const Operation& row, std::size_t index) {
    const Parameter& parameter = row.parameter(index);
    const std::size_t offset = token_.offset;
    const auto require = [&](bool holds, std::string_view what) {
      if (holds) return;
      throw SyntaxError{offset, std::format("the {} of {} must be {}", parameter.name, row.spelling, what)};
    };
    if (parameter.role == Role::value) return operand();
    if (parameter.role == Role::number) {
      const Operand number = operand();
      require(number.scalar.kind == Scalar::Kind::integer && number.scalar.integer >= parameter.min &&
                  number.scalar.integer <= parameter.max,
              std::format("an integer literal from {} to {}", parameter.min, parameter.max));
      return number;
    }
    if (parameter.role == Role::script) {
      require(token_.value.kind == Scalar::Kind::string, "a string literal");
      if (in_script_) refuse_statement(std::format("{} is not supported", row.spelling));
      return script(advance());
    }
    require(at_place(), "a variable, element or property");
    const Place found = place();
    require(parameter.role == Role::place || !is_bare_this(found), "something other than $this");
    if (row.syntax != Syntax::reference) require_no_append(found, offset);
    return Operand::of(found);
  }

  Operand script(const Token& literal) {
    const std::string_view code = literal.value.text;
    try {
      const Statements inner = Parser(Lexer(code, arena_), arena_, true).statements();
      return {.kind = Operand::Kind::script, .script = arena_.copy<Statement>(inner.nodes)};
    } catch (const SyntaxError& error) {
      // Past an escape the script's offsets are not the file's, and the error points at the literal.
      const bool aligned = literal.text.substr(1).starts_with(code.substr(0, error.offset));
      throw SyntaxError{literal.offset + (aligned ? 1 + error.offset : 0), "in a script: " + error.message};
    }
  }

  Statements parsed_;
  std::size_t start_ = 0;
};

// Turns offsets, given in rising order, into lines and columns.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text) {}

  Position operator()(std::size_t offset) {
    for (; at_ < offset; ++at_) {
      const char letter = text_[at_];
      if (letter == '\n' || (letter == '\r' && !text_.substr(at_).starts_with("\r\n"))) {
        position_ = {position_.line + 1, 1};
      } else if ((letter & 0xC0) != 0x80) {
        ++position_.column;
      }
    }
    return position_;
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  Position position_;
};

std::string without_controls(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
  return safe;
}

}  // namespace

InputError::InputError(std::string_view where, std::string_view message)
    : std::runtime_error(std::format("{}: {}", without_controls(where), message)) {}

void check_input_size(std::size_t size, std::string_view file_name) {
  if (size > max_input_size) {
    throw InputError(file_name,
                     std::format("a program larger than {} MiB is not supported", max_input_size >> 20));
  }
}

Source parse(std::string_view text, std::string_view file_name) {
  check_input_size(text.size(), file_name);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  Source source;
  Arena& arena = *source.program.arena;
  Locator locate(text);
  try {
    Lexer lexer(arena.copy(text), arena);
    lexer.enter_file();
    Statements parsed = Parser(lexer, arena, false).statements();
    source.program.statements = std::move(parsed.nodes);
    for (const std::size_t offset : parsed.offsets) source.positions.push_back(locate(offset));
  } catch (const SyntaxError& error) {
    const Position position = locate(error.offset);
    throw InputError(std::format("{}:{}:{}", file_name, position.line, position.column), error.message);
  }
  return source;
}

}  // namespace zvfuzz
