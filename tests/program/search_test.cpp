// The generator and the mutator: valid, repeatable and varied programs.
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/generator.hpp"
#include "fuzz/program/mutator.hpp"
#include "fuzz/program/parser.hpp"
#include "fuzz/program/printer.hpp"
#include "fuzz/program/search/guess.hpp"

namespace zvfuzz {
namespace {

std::size_t flip_first_byte(std::uint8_t* data, std::size_t size, std::size_t /*max_size*/) {
  data[0] ^= 0xFF;
  return size;
}

// Decoding repairs an invalid program, so only a valid one comes back as it was.
testing::AssertionResult is_valid(const Program& program) {
  const Program decoded = decode(encode(program.statements));
  if (decoded.statements.size() != program.statements.size()) {
    return testing::AssertionFailure() << "decoding drops a statement of\n" << print(program.statements);
  }
  for (std::size_t index = 0; index < program.statements.size(); ++index) {
    const std::string written = print(program.statements[index]);
    const std::string repaired = print(decoded.statements[index]);
    if (written != repaired) return testing::AssertionFailure() << written << " is repaired to " << repaired;
  }
  return testing::AssertionSuccess();
}

TEST(Generator, DependsOnlyOnItsSeed) {
  const Profile& all = *find_profile("all");
  EXPECT_EQ(print(generate(all, 7).statements), print(generate(all, 7).statements));
  EXPECT_NE(print(generate(all, 7).statements), print(generate(all, 8).statements));
}

TEST(Generator, WritesValidPrograms) {
  for (const Profile& profile : profiles()) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      ASSERT_TRUE(is_valid(generate(profile, seed))) << profile.name << ", seed " << seed;
    }
  }
}

TEST(Generator, ReachesEveryOperationAndFixture) {
  std::set<Op> used;
  std::set<const Callable*> called;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    const Program program = generate(*find_profile("all"), seed);
    for (const Statement& statement : program.statements) {
      used.insert(statement.op);
      if (statement.op == Op::call) called.insert(find_fixture(statement));
    }
  }
  for (const Operation& row : operations()) EXPECT_TRUE(used.contains(row.op)) << row.spelling;
  for (const Callable& callable : fixture_callables) EXPECT_TRUE(called.contains(&callable)) << callable.name;
}

TEST(Generator, BuildsLargeTablesRarely) {
  constexpr std::uint64_t programs = 20'000;
  std::uint64_t past_ten_thousand = 0;
  std::uint64_t past_sixteen_bits = 0;
  for (std::uint64_t seed = 0; seed < programs; ++seed) {
    const Program program = generate(*find_profile("table"), seed);
    std::int64_t largest = 0;
    for (const Statement& statement : program.statements) {
      if (statement.op == Op::zv_fill) largest = std::max(largest, statement.operands[1].scalar.integer);
    }
    past_ten_thousand += largest > 10'000 ? 1 : 0;
    past_sixteen_bits += largest > 65'536 ? 1 : 0;
  }
  EXPECT_GT(past_sixteen_bits, 0U);
  EXPECT_LT(past_ten_thousand, programs / 200);
}

TEST(Mutator, KeepsProgramsValidAndBounded) {
  for (const Profile& profile : profiles()) {
    Mutator mutator(profile, fixture_callables, flip_first_byte);
    const Program donor = generate(*find_profile("all"), 1);
    Program program;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      if (seed % 4 == 3) {
        mutator.cross_over(program, donor.statements, seed);
      } else {
        mutator.mutate(program, seed);
      }
      ASSERT_TRUE(is_valid(program)) << profile.name << ", seed " << seed;
      ASSERT_LT(program.statements.size(), 500U);
      ASSERT_FALSE(program.statements.empty());
    }
  }
}

TEST(Guess, KeepsAnArrayWhileItsOperandMakesThousandsOfShapes) {
  std::string text = "<?php $a = []; zv_add($a, 0, [";
  for (int element = 0; element < 5000; ++element) text += "1,";
  const Program program = parse(text + "1]);").program;
  Guess guess;
  guess.start(fixture_callables);
  for (const Statement& statement : program.statements) guess.observe(statement);
  EXPECT_EQ(guess.variable("a").type, Hint::array);
  EXPECT_EQ(guess.variable("a").size, 1U);
}

TEST(Mutator, AcceptsWhatAnyBytesDecodeTo) {
  Mutator mutator(*find_profile("all"), fixture_callables, flip_first_byte);
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    std::string bytes = encode(generate(*find_profile("all"), seed).statements);
    for (std::size_t index = seed % 7; index < bytes.size(); index += 7)
      bytes[index] = static_cast<char>(seed * index);
    Program program = decode(bytes);
    mutator.mutate(program, seed);
    ASSERT_TRUE(is_valid(program)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace zvfuzz
