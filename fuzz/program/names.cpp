// PHP's identifiers, keywords and superglobals.
#include "fuzz/program/names.hpp"

#include <algorithm>
#include <array>

namespace zvfuzz {
namespace {

// clang-format off
// Every word that some version from 7.4 to 8.5 refuses as the name of a called function or class.
constexpr auto keywords = std::to_array<std::string_view>({
  "abstract", "and", "array", "as", "break", "callable", "case", "catch", "class", "clone", "const", "continue",
  "declare", "default", "die", "do", "echo", "else", "elseif", "empty", "enddeclare", "endfor", "endforeach",
  "endif", "endswitch", "endwhile", "eval", "exit", "extends", "final", "finally", "fn", "for", "foreach",
  "function", "global", "goto", "if", "implements", "include", "include_once", "instanceof", "insteadof",
  "interface", "isset", "list", "match", "namespace", "new", "or", "parent", "print", "private", "protected",
  "public", "readonly", "require", "require_once", "return", "self", "static", "switch", "throw", "trait", "try",
  "unset", "use", "var", "while", "xor", "yield", "__class__", "__dir__", "__file__", "__function__",
  "__halt_compiler", "__line__", "__method__", "__namespace__", "__property__", "__trait__"});
// clang-format on

constexpr auto superglobals = std::to_array<std::string_view>(
    {"GLOBALS", "_COOKIE", "_ENV", "_FILES", "_GET", "_POST", "_REQUEST", "_SERVER", "_SESSION"});

bool is_qualified_name(std::string_view name) {
  if (is_keyword(name.substr(0, name.find('\\')))) return false;
  for (std::size_t end = name.find('\\'); end != std::string_view::npos; end = name.find('\\')) {
    if (!is_identifier(name.substr(0, end))) return false;
    name.remove_prefix(end + 1);
  }
  return is_identifier(name);
}

}  // namespace

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::ranges::equal(left, right, {}, lower, lower);
}

bool is_identifier(std::string_view name) {
  return !name.empty() && starts_name(name.front()) && std::ranges::all_of(name, continues_name);
}

bool is_superglobal(std::string_view name) { return std::ranges::contains(superglobals, name); }

bool is_keyword(std::string_view name) {
  return std::ranges::any_of(keywords,
                             [&](std::string_view word) { return equal_ignoring_case(word, name); });
}

bool is_callee(CallKind kind, std::string_view name) {
  if (kind == CallKind::method) return is_identifier(name);
  if (kind != CallKind::static_method) return is_qualified_name(name);
  const std::size_t colons = name.find("::");
  if (colons == std::string_view::npos) return false;
  const std::string_view method = name.substr(colons + 2);
  return is_qualified_name(name.substr(0, colons)) && is_identifier(method) &&
         !equal_ignoring_case(method, "__halt_compiler");
}

const Operation* find_function(std::string_view name) {
  for (const Operation& row : operations()) {
    if (row.syntax == Syntax::function && equal_ignoring_case(row.spelling, name)) return &row;
  }
  return nullptr;
}

}  // namespace zvfuzz
