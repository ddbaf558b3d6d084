// Replays inputs in zvfuzz-census, and has LLVM's tools add up its profiles.
#include "fuzz/cli/coverage/meter.hpp"

#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/engine.hpp"

namespace zvfuzz {
namespace {

fs::path census_program() { return build_folder() / "lib" / "zvfuzz" / "zvfuzz-census"; }

}  // namespace

Meter::Meter(const fs::path& work) : work_(work), scratch_(work) {
  // The annotations must be those of today's source.
  build("zvfuzz-census");
}

SourceCoverage Meter::measure(std::span<const fs::path> inputs) {
  std::string list;
  for (const fs::path& input : inputs) list += fs::absolute(input).string() + '\0';
  write_file(file("list"), list);
  // The folder is entered, as a % in its name would be taken for a pattern.
  const Completed done = run_to_end({"env",
                                     {"--chdir", scratch_.path(), "LLVM_PROFILE_FILE=profiles/latest",
                                      census_program(), file("list"), file("census")}});
  if (done.status != 0) {
    throw std::runtime_error(
        std::format("an input fails, so its coverage cannot be measured; `{}` explains it\n{}",
                    own_command("run --work " + shell_word(work_.string())), done.output));
  }
  output_of({llvm_tool("llvm-profdata"), {"merge", "-o", file("merged"), file("profiles")}});
  return read_lcov(output_of(
      {llvm_tool("llvm-cov"),
       {"export", "-format=lcov", "-skip-functions", "-instr-profile", file("merged"), census_program()}}));
}

void Meter::accept() { fs::rename(file("merged"), file("profiles") / "accepted"); }

Census Meter::census() const {
  Census census;
  read_file(file("census")).copy(reinterpret_cast<char*>(&census), sizeof census);
  return census;
}

}  // namespace zvfuzz
