// The byte format: round trips through text, stored inputs, and bytes that no encoder wrote.
#include "fuzz/program/codec.hpp"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/program/load.hpp"
#include "fuzz/program/parts.hpp"
#include "tests/program/text_support.hpp"

namespace zvfuzz {
namespace {

using namespace std::string_literals;

// The parser enforces every rule of a valid program, so this checks validity too.
void expect_round_trip(const Program& program) {
  const std::string text = print(program.statements);
  const std::string bytes = encode(program.statements);
  ASSERT_EQ(print(decode(bytes).statements), text);
  ASSERT_EQ(encode(parse(text).program.statements), bytes) << text;
  ASSERT_TRUE(std::ranges::all_of(
      text, [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); }));
}

TEST(Codec, GeneratedProgramsRoundTripThroughText) {
  for (std::uint64_t seed = 0; seed < 2000 && !HasFailure(); ++seed) expect_round_trip(generated(seed));
}

TEST(Codec, RandomBytesAreValidProgramsAndHalfTheirStatementsDoSomething) {
  std::size_t statements = 0;
  for (std::uint64_t seed = 0; seed < 5000 && !HasFailure(); ++seed) {
    const Program program = decode(random_input(seed));
    expect_round_trip(program);
    statements += program.statements.size();
  }
  EXPECT_GT(statements, 5000 * 10);
}

TEST(Codec, EveryOpcodeFitsBelowTheStoreBit) { EXPECT_LT(static_cast<int>(operations().back().op), 128); }

// Never regenerate these files: add to them, or add another pair.
TEST(Codec, StoredInputsKeepTheirMeaningAndCoverEveryOperation) {
  std::set<Op> covered;
  for (const auto& entry : std::filesystem::directory_iterator(source_dir / "tests/program/stored")) {
    std::filesystem::path path = entry.path();
    if (is_text_file(path)) continue;
    const Program program = load_program(path).program;
    EXPECT_EQ(encode(program.statements), contents_of(path));
    EXPECT_EQ(print(program.statements), contents_of(path.replace_extension(".php")));
    for (const Statement& statement : program.statements) covered.insert(statement.op);
  }
  EXPECT_EQ(covered.size(), operations().size());
}

TEST(Codec, TheManualsExampleHasTheBytesThatItShows) {
  EXPECT_EQ(encode(parse("$a[] = 7;").program.statements), "\x01\x04\x81\x10\x00\x87"s);
}

TEST(Codec, AnyFirstByteIsVersionOne) {
  std::string bytes = encode(parse("$a[] = 7;").program.statements);
  for (int first = 0; first < 256; ++first) {
    bytes[0] = static_cast<char>(first);
    EXPECT_EQ(one_line(decode(bytes)), "$a[] = 7;");
  }
}

TEST(Codec, AnUnassignedOpcodeDoesNothingAndSparesItsNeighbours) {
  EXPECT_EQ(one_line(decode("\x01\x02\x10\x00\x03\x7F\x10\x00\x00\x02\x10\x01"s)), "unset($a); unset($b);");
}

TEST(Codec, NestingIsBoundedHoweverLongTheInput) {
  for (const char opener : {'\xF1', '\x0E'}) {
    std::string bytes(1, format_version);
    append_body('\x01' + std::string(100'000, opener), bytes);
    const Program program = decode(bytes);
    const Parts parts(program.statements);
    EXPECT_EQ(std::max(parts.operands.size(), parts.places.size()), max_nesting + 1);
    expect_round_trip(program);
  }
}

TEST(Codec, AFewBytesCannotClaimManyElements) {
  std::string body = "\x01";
  for (int depth = 0; depth < 20; ++depth) body += "\xFF\xFF\xFF\xFF\xFF\xFF\x0F";
  Arena arena;
  const Statement statement = decode_statement(body, arena).value_or(Statement{});
  EXPECT_EQ(Parts({&statement, 1}).operands.size(), body.size() + 1);
}

TEST(Codec, ARoundTripRepairsAnInvalidStatement) {
  const Step append;
  const Operand read = Operand::of(Place{.name = "_GET", .steps = {&append, 1}});
  const Statement invalid{.store = Store::assign, .target = {.name = "this"}, .operands = {&read, 1}};
  EXPECT_EQ(one_line(decode(encode({&invalid, 1}))), "$a = $a[0];");
}

TEST(Codec, BodiesSplitAndJoinToTheSameBytes) {
  const std::string bytes =
      encode(parse("$a = '" + std::string(300, 'x') + "'; next($a);").program.statements);
  std::vector<std::string_view> bodies;
  split_statements(bytes, bodies);
  std::string joined(1, format_version);
  for (const std::string_view body : bodies) append_body(body, joined);
  EXPECT_EQ(bodies.size(), 2U);
  EXPECT_EQ(joined, bytes);
}

std::string load_error(const std::string& name, const std::string& contents) {
  const std::filesystem::path path = std::filesystem::path(testing::TempDir()) / name;
  if (!contents.empty()) std::ofstream(path, std::ios::binary) << contents;
  std::string outcome;
  try {
    outcome = one_line(load_program(path).program);
  } catch (const InputError& error) {
    outcome = std::string(error.what()).substr(path.native().size());
  }
  if (!contents.empty()) std::filesystem::remove(path);
  return outcome;
}

TEST(Load, ChoosesByNameAndRefusesWhatItWouldMisread) {
  EXPECT_EQ(load_error("my program.PHP", "<?php $a = 1;"), "$a = 1;");
  EXPECT_EQ(load_error("zvfuzz-absent.php", ""), ": No such file or directory");
  EXPECT_EQ(load_error("", ""), ": Is a directory");
  for (const char* text : {"\xEF\xBB\xBF<?php $a = 1;", "$a = 1;\n"}) {
    EXPECT_EQ(load_error("program.php.txt", text),
              ": this looks like PHP, but only a file named *.php is read as text");
  }
  EXPECT_EQ(load_error("crash-later", std::string(later_format_prefix) + '\x02'),
            ": this input is in the format of a later release; upgrade zvfuzz");
  EXPECT_EQ(load_error("crash-huge", std::string(max_input_size + 1, '\0')),
            ": a program larger than 1 MiB is not supported");
}

}  // namespace
}  // namespace zvfuzz
