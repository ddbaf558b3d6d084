// Writes the benchmark's programs into the current folder: all as inputs for the host, and the first of them
// as plain scripts that print what the host would check.
#include <format>
#include <fstream>
#include <print>
#include <string>

#include "fuzz/export/experiment.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/generator.hpp"
#include "fuzz/program/parts.hpp"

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

bool is_bulk(const Statement& statement) {
  return std::ranges::any_of(Parts({&statement, 1}).statements, [](const Statement* each) {
    return each->op == Op::zv_fill || each->op == Op::zv_drain || each->op == Op::zv_nest;
  });
}

void write_programs(std::size_t inputs, std::size_t scripts, bool keeps_bulk) {
  // Those that `zvfuzz run --php` fuzzes by default.
  constexpr std::array targets{"table", "refcount", "string", "iterate", "object", "request", "all"};
  for (std::uint64_t seed = 0, written = 0; written < inputs; ++seed) {
    Program program = generate(*find_profile(targets[seed % targets.size()]), seed);
    if (!keeps_bulk) std::erase_if(program.statements, is_bulk);
    if (program.statements.size() < statement_count) continue;
    program.statements.resize(statement_count);
    write(std::format("inputs/{}", written), encode(program.statements));
    if (written < scripts) write(std::format("scripts/{}.php", written), make_experiment(program).code);
    ++written;
  }
}

}  // namespace
}  // namespace zvfuzz

int main(int argc, char** argv) {
  if (argc != 4) {
    std::println(stderr, "usage: zvfuzz-php-programs INPUTS SCRIPTS bulk|plain");
    return 2;
  }
  zvfuzz::write_programs(std::stoul(argv[1]), std::stoul(argv[2]), std::string_view(argv[3]) == "bulk");
}
