// Writes a Program as something that runs without zvfuzz. Statements that the oracle skips are left out.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// Names, in one line, the statement that the format cannot express.
struct ExportError : std::runtime_error {
  ExportError(std::string_view what, std::string_view reason)
      : std::runtime_error("cannot export " + std::string(what) + ": " + std::string(reason)) {}
};

// A script for PHP 7.4 to 8.5 that prints what the program's var_dumps print, and a line for each Error.
std::string to_script(const Program& program);

// A test for PHP's run-tests.php. It expects the oracle's results and final contents.
std::string to_phpt(const Program& program, std::string_view title);

// A source file with one GoogleTest case on the public zv API, named after the title.
std::string to_gtest(const Program& program, std::string_view title);

}  // namespace zvfuzz
