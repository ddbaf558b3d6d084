// Chooses between the parser and the decoder by a file's name.
#include "fuzz/program/load.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <string>
#include <system_error>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/names.hpp"

namespace zvfuzz {
namespace {

// Reads a pipe too, and no more of any file than it takes to refuse it.
std::string read_input(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (char chunk[4096]; file;) {
    file.read(chunk, sizeof chunk);
    bytes.append(chunk, static_cast<std::size_t>(file.gcount()));
    check_input_size(bytes.size(), path.native());
  }
  if (!file.eof()) throw InputError(path.native(), std::generic_category().message(errno));
  return bytes;
}

// The fuzzer's inputs start with the version byte, so they never look like this.
bool looks_like_text(std::string_view bytes) {
  const std::size_t start = std::min(bytes.find_first_not_of("\xEF\xBB\xBF \t\r\n"), bytes.size());
  return equal_ignoring_case(bytes.substr(start, 5), "<?php") || bytes.starts_with("--TEST--") ||
         (bytes.substr(start).starts_with('$') && bytes.contains(';') &&
          std::ranges::all_of(bytes, [](unsigned char letter) { return letter >= '\t' && letter <= '~'; }));
}

}  // namespace

bool is_text_file(const std::filesystem::path& path) {
  return equal_ignoring_case(path.extension().native(), ".php");
}

Source load_program(const std::filesystem::path& path) {
  const std::string bytes = read_input(path);
  if (is_text_file(path)) {
    // A failed export leaves one, and it would pass.
    if (bytes.empty()) throw InputError(path.native(), "this file is empty");
    return parse(bytes, path.native());
  }
  if (looks_like_text(bytes)) {
    throw InputError(path.native(), "this looks like PHP, but only a file named *.php is read as text");
  }
  if (bytes.starts_with(later_format_prefix)) {
    throw InputError(path.native(), "this input is in the format of a later release; upgrade zvfuzz");
  }
  return {decode(bytes), {}};
}

}  // namespace zvfuzz
