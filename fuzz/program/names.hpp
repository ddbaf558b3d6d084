// Which names PHP compiles. The decoder and the parser both hold programs to these rules.
#pragma once

#include <string_view>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
// ASCII only, though PHP allows more, so that a name is always safe to print.
constexpr bool starts_name(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}
constexpr bool continues_name(char letter) { return starts_name(letter) || is_digit(letter); }

bool equal_ignoring_case(std::string_view left, std::string_view right);
bool is_identifier(std::string_view name);
bool is_superglobal(std::string_view name);
bool is_keyword(std::string_view name);
// A function or class may be in a namespace, written without a leading backslash.
bool is_callee(CallKind kind, std::string_view name);
// The operation that is written as a function of this name; null if there is none.
const Operation* find_function(std::string_view name);

inline bool is_bare_this(const Place& place) {
  return place.name_source == nullptr && place.steps.empty() && place.name == "this";
}

}  // namespace zvfuzz
