// Writes the benchmark's programs into the current folder: all as inputs for the host, and the first of them
// as plain scripts that print what the host would check.
#include <fmt/format.h>

#include <fstream>
#include <string>

#include "fuzz/export/experiment.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/generator.hpp"

namespace zvfuzz {
namespace {

constexpr std::size_t statement_count = 20;

void write(const std::string& path, const std::string& bytes) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << bytes;
  file.close();
}

void write_programs(std::size_t inputs, std::size_t scripts) {
  // Those that `zvfuzz run --php` fuzzes by default.
  constexpr std::array targets{"table", "refcount", "string", "iterate", "object", "request", "all"};
  for (std::uint64_t seed = 0, written = 0; written < inputs; ++seed) {
    Program program = generate(*find_profile(targets[seed % targets.size()]), seed);
    if (program.statements.size() < statement_count) continue;
    program.statements.resize(statement_count);
    write(fmt::format("inputs/{}", written), encode(program.statements));
    if (written < scripts) write(fmt::format("scripts/{}.php", written), make_experiment(program).code);
    ++written;
  }
}

}  // namespace
}  // namespace zvfuzz

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: zvfuzz-php-programs INPUTS SCRIPTS\n");
    return 2;
  }
  zvfuzz::write_programs(std::stoul(argv[1]), std::stoul(argv[2]));
}
