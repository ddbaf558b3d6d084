// PHP's tags, comments, names, numbers and strings.
#include "fuzz/program/lexer.hpp"

#include <array>
#include <charconv>
#include <cstdlib>
#include <format>
#include <utility>

#include "fuzz/program/names.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view opening_tag = "<?php";
constexpr const char* text_outside_tags = "text outside <?php ... ?> is not supported";

// Longest first. Those outside the subset are here so that `+=` is never read as `+` and `=`.
constexpr auto long_symbols = std::to_array<std::string_view>(
    {"===", "!==", "<=>", "**=", "...", "<<=", ">>=", "?\?=", "?->", "==", "!=", "<>",
     "<=",  ">=",  "->",  "=>",  "::",  "++",  "--",  "+=",   "-=",  "*=", "/=", ".=",
     "%=",  "&=",  "|=",  "^=",  "&&",  "||",  "??",  "<<",   ">>",  "**", "|>"});

using Alias = std::pair<std::string_view, std::string_view>;
constexpr auto cast_aliases = std::to_array<Alias>(
    {{"integer", "int"}, {"boolean", "bool"}, {"double", "float"}, {"binary", "string"}});

bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

bool is_digit_in(int base, char letter) {
  int value = 0;
  return std::from_chars(&letter, &letter + 1, value, base).ec == std::errc();
}

}  // namespace

bool Lexer::accept(std::string_view prefix) {
  if (!rest().starts_with(prefix)) return false;
  at_ += prefix.size();
  return true;
}

void Lexer::skip_any_of(std::string_view letters) {
  at_ = std::min(text_.find_first_not_of(letters, at_), text_.size());
}

bool Lexer::accept_opening_tag() {
  skip_any_of(blanks);
  if (!equal_ignoring_case(rest().substr(0, opening_tag.size()), opening_tag)) return false;
  at_ += opening_tag.size();
  if (!rest().empty() && blanks.find(peek()) == std::string_view::npos) {
    if (!is_ascii(peek())) refuse_character();
    throw SyntaxError{at_, "expected a space or a line break after <?php"};
  }
  return true;
}

void Lexer::enter_file() {
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF") || text_.substr(0, 2).contains('\0')) {
    throw SyntaxError{0, "UTF-16 and UTF-32 are not supported; save the file as UTF-8"};
  }
  if (accept("#!")) at_ = std::min(text_.find_first_of("\r\n"), text_.size());
  if (!accept_opening_tag() && text_.contains("\n<?php")) {
    throw SyntaxError{at_, text_outside_tags};
  }
}

void Lexer::skip_blanks_and_comments() {
  while (true) {
    skip_any_of(blanks);
    const std::size_t start = at_;
    if (accept("#[")) throw SyntaxError{start, "attributes are not supported"};
    if (accept("#") || accept("//")) {
      while (!rest().empty() && peek() != '\n' && peek() != '\r' && !rest().starts_with("?>")) ++at_;
    } else if (accept("/*")) {
      at_ = text_.find("*/", at_);
      if (at_ == std::string_view::npos) throw SyntaxError{start, "this comment is never closed"};
      at_ += 2;
    } else {
      return;
    }
  }
}

Token Lexer::next() {
  skip_blanks_and_comments();
  const std::size_t start = at_;
  const auto literal = [&](const Scalar& value) {
    return Token{Token::Kind::literal, text_.substr(start, at_ - start), start, value};
  };
  if (rest().empty()) return {.offset = start};
  if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return literal(number());
  if (peek() == '\'') return literal(Scalar::of_string(arena_.copy(single_quoted())));
  if (peek() == '"') return literal(Scalar::of_string(arena_.copy(double_quoted())));
  if (starts_name(peek()) || (peek() == '\\' && starts_name(peek(1)))) return name();
  if (peek() == '$' && starts_name(peek(1))) {
    ++at_;
    return {Token::Kind::variable, identifier(), start};
  }
  if (const std::string_view type = cast(); !type.empty()) return {Token::Kind::cast, type, start};
  return symbol();
}

std::string_view Lexer::identifier() {
  const std::size_t start = at_;
  while (continues_name(peek())) ++at_;
  if (!is_ascii(peek())) refuse_character();
  return text_.substr(start, at_ - start);
}

Token Lexer::name() {
  const std::size_t start = at_;
  do {
    accept("\\");
    identifier();
  } while (peek() == '\\' && starts_name(peek(1)));
  return {Token::Kind::name, text_.substr(start, at_ - start), start};
}

Token Lexer::symbol() {
  const std::size_t start = at_;
  if (accept("?>")) {
    if (!accept_opening_tag() && !rest().empty()) throw SyntaxError{at_, text_outside_tags};
    return {Token::Kind::symbol, ";", start};
  }
  if (accept("<<<")) throw SyntaxError{start, "heredocs are not supported; use quotes"};
  if (accept("<?")) throw SyntaxError{start, "this tag is not supported; start the file with <?php"};
  if (accept("`")) throw SyntaxError{start, "backticks are not supported"};
  for (const std::string_view candidate : long_symbols) {
    if (accept(candidate)) return {Token::Kind::symbol, candidate, start};
  }
  if (peek() < ' ' || peek() > '~') refuse_character();
  return {Token::Kind::symbol, text_.substr(at_++, 1), start};
}

void Lexer::refuse_character() const {
  const std::string_view next = rest();
  std::string message =
      std::format("the byte {} is not supported outside strings and comments", quote(next.substr(0, 1)));
  if (!is_ascii(peek())) message += "; names are ASCII";
  if (next.starts_with("\u00A0") || next.starts_with("\xA0") || next.starts_with("\u202F")) {
    message = "a no-break space is not supported; use a plain space";
  }
  for (const std::string_view curly : {"\u2018", "\u2019", "\u201C", "\u201D"}) {
    if (next.starts_with(curly)) message = "curly quotes are not supported; use ' or \"";
  }
  throw SyntaxError{at_, message};
}

// Empty, with nothing consumed, if no cast starts here.
std::string_view Lexer::cast() {
  const std::size_t start = at_;
  if (!accept("(")) return {};
  skip_any_of(" \t");
  std::string_view type = identifier();
  skip_any_of(" \t");
  if (accept(")")) {
    for (const auto& [alias, canonical] : cast_aliases) {
      if (equal_ignoring_case(type, alias)) type = canonical;
    }
    for (const Operation& row : operations()) {
      if (row.syntax == Syntax::cast && equal_ignoring_case(type, row.spelling)) return row.spelling;
    }
    for (const std::string_view refused : {"real", "unset", "void"}) {
      if (equal_ignoring_case(type, refused)) {
        throw SyntaxError{start, std::format("the ({}) cast is not supported", refused)};
      }
    }
  }
  at_ = start;
  return {};
}

// Without the underscores that may stand between them.
std::string Lexer::digits(int base) {
  std::string found;
  while (is_digit_in(base, peek())) {
    found += text_[at_++];
    if (peek() == '_' && is_digit_in(base, peek(1))) ++at_;
  }
  return found;
}

Scalar Lexer::number() {
  const std::size_t start = at_;
  int base = 10;
  for (const auto& [prefix, radix] : {std::pair{"0x", 16}, {"0b", 2}, {"0o", 8}}) {
    if (equal_ignoring_case(rest().substr(0, 2), prefix) && is_digit_in(radix, peek(2))) base = radix;
  }
  if (base != 10) at_ += 2;
  std::string text = digits(base);
  const std::size_t whole_digits = text.size();
  if (base == 10) {
    if (accept(".")) text += '.' + digits(base);
    const std::size_t marker = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(marker))) {
      text += rest().substr(0, marker);
      at_ += marker;
      text += digits(base);
    }
    if (text.size() == whole_digits && text.front() == '0') base = 8;
  }
  std::int64_t integer = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), integer, base);
  const bool is_whole = end == text.data() + text.size();
  if (is_whole && error == std::errc()) return Scalar::of_integer(integer);
  // As in PHP, a decimal integer that does not fit is a float.
  if (base == 10) return Scalar::of_real(std::strtod(text.c_str(), nullptr));
  throw SyntaxError{start, is_whole
                               ? "a hexadecimal, octal or binary number past PHP_INT_MAX is not supported"
                               : "a number that starts with 0 is octal, and cannot hold 8 or 9"};
}

std::string Lexer::single_quoted() {
  const std::size_t start = at_++;
  std::string bytes;
  while (!accept("'")) {
    if (rest().empty()) throw SyntaxError{start, "this string is never closed"};
    if (peek() == '\\' && (peek(1) == '\\' || peek(1) == '\'')) ++at_;
    bytes += text_[at_++];
  }
  return bytes;
}

std::string Lexer::double_quoted() {
  const std::size_t start = at_++;
  std::string bytes;
  while (!accept("\"")) {
    if (rest().empty()) throw SyntaxError{start, "this string is never closed"};
    if (rest().starts_with("{$") ||
        (peek() == '$' && (starts_name(peek(1)) || !is_ascii(peek(1)) || peek(1) == '{'))) {
      throw SyntaxError{at_,
                        "string interpolation is not supported; use single quotes, \\$ or the . operator"};
    }
    if (accept("\\")) {
      escape(bytes);
    } else {
      bytes += text_[at_++];
    }
  }
  return bytes;
}

// After the backslash.
void Lexer::escape(std::string& bytes) {
  constexpr std::string_view letters = "nrtvef\\$\"";
  constexpr std::string_view meanings = "\n\r\t\v\x1B\f\\$\"";
  const auto numeric = [&](std::size_t most, int base) {
    const std::string_view field = rest().substr(0, most);
    unsigned value = 0;
    at_ += static_cast<std::size_t>(
        std::from_chars(field.data(), field.data() + field.size(), value, base).ptr - field.data());
    bytes += static_cast<char>(value);
  };
  if (const std::size_t index = letters.find(peek()); index != std::string_view::npos) {
    bytes += meanings[index];
    ++at_;
  } else if (is_digit_in(8, peek())) {
    numeric(3, 8);
  } else if ((peek() == 'x' || peek() == 'X') && is_digit_in(16, peek(1))) {
    ++at_;
    numeric(2, 16);
  } else if (accept("u{")) {
    code_point(bytes);
  } else if (!rest().empty()) {
    bytes += {'\\', text_[at_++]};
  }
}

// As UTF-8, surrogates included, which PHP allows and encoding libraries refuse.
void Lexer::code_point(std::string& bytes) {
  std::uint32_t point = 0;
  const std::size_t start = at_;
  const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), point, 16);
  at_ = static_cast<std::size_t>(end - text_.data());
  if (error != std::errc() || point > 0x10FFFF || !accept("}")) {
    throw SyntaxError{start, "expected a code point up to 10FFFF and }"};
  }
  constexpr std::array<unsigned, 4> leads{0x00, 0xC0, 0xE0, 0xF0};
  unsigned more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  bytes += static_cast<char>(leads[more] | point >> 6 * more);
  while (more-- > 0) bytes += static_cast<char>(0x80 | (point >> 6 * more & 0x3F));
}

}  // namespace zvfuzz
