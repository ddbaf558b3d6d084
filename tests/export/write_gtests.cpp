// Writes GoogleTest exports for the build to compile: write_gtests OUTPUT [PROGRAM].
// Without a program it writes many generated ones as one file, which includes the support headers whole.
#include <fstream>

#include "fuzz/export/export.hpp"
#include "fuzz/program/generator.hpp"
#include "fuzz/program/load.hpp"

int main(int count, char** arguments) {
  using namespace zvfuzz;
  std::ofstream output(arguments[1]);
  if (count > 2) {
    output << to_gtest(load_program(arguments[2]).program, "one program");
    return output.flush() ? 0 : 1;
  }
  output << "#include \"fuzz/export/support/operations.hpp\"\n";
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    try {
      const std::string source =
          to_gtest(generate(profiles()[seed % profiles().size()], seed), "seed " + std::to_string(seed));
      output << "namespace replay {\n" << source.substr(source.find("\nTEST("));
    } catch (const ExportError& error) {
      output << "// " << error.what() << ".\n";
    }
  }
  return output.flush() ? 0 : 1;
}
