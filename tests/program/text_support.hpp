// What the tests of the formats share.
#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

#include "fuzz/program/generator.hpp"
#include "fuzz/program/parser.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {

inline const std::filesystem::path source_dir = ZVFUZZ_SOURCE_DIR;

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

// The statements on one line.
inline std::string one_line(const Program& program) {
  std::string text;
  for (const Statement& statement : program.statements) text += (text.empty() ? "" : " ") + print(statement);
  return text;
}

// Seeds take the targets in turn.
inline Program generated(std::uint64_t seed) { return generate(profiles()[seed % profiles().size()], seed); }

// Short statements of random bytes, which reach forms that the generator avoids.
inline std::string random_input(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::string bytes(1, static_cast<char>(random()));
  for (int statement = 0; statement < 20; ++statement) {
    const std::size_t size = random() % 24;
    bytes += static_cast<char>(size);
    for (std::size_t i = 0; i < size; ++i) bytes += static_cast<char>(random());
  }
  return bytes;
}

}  // namespace zvfuzz
