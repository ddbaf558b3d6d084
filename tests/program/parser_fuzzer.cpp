// A libFuzzer target for both formats. Each input is read as text and as bytes, and must survive a round
// trip.
#include <cstdio>
#include <cstdlib>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/parser.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

void require(bool holds, const char* what, const std::string& text) {
  if (holds) return;
  std::fprintf(stderr, "%s:\n%s\n", what, text.c_str());
  std::abort();
}

void round_trip(const Program& program) {
  const std::string text = print(program.statements);
  const std::string bytes = encode(program.statements);
  require(print(decode(bytes).statements) == text, "the bytes decode to another program", text);
  require(encode(parse(text).program.statements) == bytes, "the text parses to another program", text);
}

std::optional<Program> parsed(std::string_view text) {
  try {
    return parse(text).program;
  } catch (const InputError& error) {
    const std::string message = error.what();
    require(std::ranges::all_of(message, [](char letter) { return letter >= ' ' && letter <= '~'; }),
            "the message is not safe to print", message);
    return std::nullopt;
  }
}

}  // namespace
}  // namespace zvfuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace zvfuzz;
  const std::string_view input = as_bytes(data, size);
  if (const std::optional<Program> program = parsed(input)) round_trip(*program);
  round_trip(decode(input));
  return 0;
}
