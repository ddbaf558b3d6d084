// Reads a program from a file.
#pragma once

#include <filesystem>

#include "fuzz/program/parser.hpp"

namespace zvfuzz {

// Whether the name ends in `.php`, in any case. Such a file is text; any other is bytes.
bool is_text_file(const std::filesystem::path& path);

// Throws InputError.
Source load_program(const std::filesystem::path& path);

}  // namespace zvfuzz
