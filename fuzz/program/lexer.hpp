// Splits PHP into tokens. It knows more of PHP than the parser accepts, so that a refusal can name its cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

struct SyntaxError {
  std::size_t offset;
  std::string message;
};

struct Token {
  enum class Kind : std::uint8_t { end, variable, name, literal, cast, symbol };
  Kind kind = Kind::end;
  // A variable without its `$`, a cast's canonical type, and `;` for a closing tag; otherwise as written.
  std::string_view text{};
  std::size_t offset = 0;
  Scalar value{};  // of a literal
};

// Throws SyntaxError. Tokens are views into the text or the arena.
class Lexer {
 public:
  Lexer(std::string_view text, Arena& arena) : text_(text), arena_(arena) {}

  // Passes what may come before a file's code: a `#!` line and the opening tag.
  void enter_file();
  Token next();

 private:
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool accept(std::string_view prefix);
  void skip_any_of(std::string_view letters);
  bool accept_opening_tag();
  void skip_blanks_and_comments();
  std::string_view identifier();
  Token name();
  Token symbol();
  std::string_view cast();
  Scalar number();
  std::string digits(int base);
  std::string single_quoted();
  std::string double_quoted();
  void escape(std::string& bytes);
  void code_point(std::string& bytes);
  [[noreturn]] void refuse_character() const;

  std::string_view text_;
  Arena& arena_;
  std::size_t at_ = 0;
};

}  // namespace zvfuzz
