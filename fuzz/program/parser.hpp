// Reads the text form of a Program. PHP outside the subset is refused by name, never read as something else.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// Far above what the fuzzer makes, and small enough that any input decodes in a fraction of a second.
inline constexpr std::size_t max_input_size = std::size_t{1} << 20;

// One line that is safe on a terminal: `file:line:column: message`, or `file: message`.
struct InputError : std::runtime_error {
  InputError(std::string_view where, std::string_view message);
};

// Throws InputError past `max_input_size`.
void check_input_size(std::size_t size, std::string_view file_name);

struct Position {
  std::size_t line = 1;
  std::size_t column = 1;  // in characters, from 1
};

struct Source {
  Program program;                  // owns its strings
  std::vector<Position> positions;  // where each statement starts; empty if the input was bytes
};

// Throws InputError. Unknown functions and classes parse as Op::call; see find_fixture.
Source parse(std::string_view text, std::string_view file_name = "program");

}  // namespace zvfuzz
