// The lower half of the grammar: literals and places.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "fuzz/program/lexer.hpp"

namespace zvfuzz {

// Throws SyntaxError.
class OperandParser {
 protected:
  OperandParser(const Lexer& lexer, Arena& arena, bool in_script);

  // The token after the current one, or a later one.
  [[nodiscard]] Token peek(std::size_t ahead = 1) const;
  Token advance();
  [[nodiscard]] bool at(std::string_view symbol) const { return is(token_, symbol); }
  [[nodiscard]] bool at_word(std::string_view word) const;
  [[nodiscard]] bool at_place() const { return token_.kind == Token::Kind::variable || at("$"); }
  // Whether the current token names a function or a class that is being called.
  [[nodiscard]] bool at_callee() const;
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);
  [[noreturn]] void refuse(std::string message) const {
    throw SyntaxError{token_.offset, std::move(message)};
  }
  // Names the current token's construct if PHP has it and the subset does not.
  [[noreturn]] void unexpected(std::string_view wanted) const;

  // Reads `item, item` up to the closing symbol. A trailing comma is fine.
  template <class Read>
  void list(std::string_view closing, const Read& read_item) {
    while (!accept(closing)) {
      read_item();
      if (!at(closing) && !accept(",")) unexpected("',' or '" + std::string(closing) + "'");
    }
  }

  Operand operand(std::size_t depth = 0);
  // Stops before `->name(`. It may hold `[]`.
  Place place(std::size_t depth = 0);
  static void require_no_append(const Place& place, std::size_t offset);
  static bool is(const Token& token, std::string_view symbol) {
    return token.kind == Token::Kind::symbol && token.text == symbol;
  }
  // Cut short if need be, for a message.
  static std::string shown(std::string_view name);

  Arena& arena_;
  const bool in_script_;
  Token token_;

 private:
  [[nodiscard]] std::size_t deeper(std::size_t depth) const;
  Operand array(std::string_view closing, std::size_t depth);
  Scalar scalar(std::string_view wanted);
  std::string_view variable();
  std::optional<Step> step();

  Lexer lexer_;
};

}  // namespace zvfuzz
