// zvfuzz-seeds OUTPUT PROGRAM...: writes programs into a folder as bytes, for engines that the command does
// not drive.
#include <format>
#include <fstream>
#include <print>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/load.hpp"

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: zvfuzz-seeds OUTPUT PROGRAM...");
  const std::filesystem::path folder = argv[1];
  std::filesystem::create_directories(folder);
  for (int index = 2; index < argc; ++index) {
    const std::filesystem::path program = argv[index];
    const std::filesystem::path output = folder / std::format("{}-{}", index - 1, program.stem().string());
    std::ofstream file(output, std::ios::binary);
    file << zvfuzz::encode(zvfuzz::load_program(program).program.statements);
    if (!file.flush()) throw std::runtime_error("cannot write " + output.string());
  }
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 2;
}
