// A failure as a person reads it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fuzz/cli/replay.hpp"

namespace zvfuzz {

// A labelled line below the program, such as `saved` and a path.
struct Row {
  std::string_view label;
  std::string text;
};

// Safe on a terminal. With no guilty statement, as for a crash that did not recur, none is marked.
std::string explain(const Failure& failure, const std::vector<Row>& rows, bool has_guilty = true);

// A zvfuzz command that takes the engine's options and one file.
std::string command_on(std::string_view subcommand, const Engine& engine, const fs::path& file);

}  // namespace zvfuzz
