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

}  // namespace zvfuzz
