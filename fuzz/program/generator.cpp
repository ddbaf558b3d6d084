// Generates a whole program with the author that the mutator uses.
#include "fuzz/program/generator.hpp"

#include <memory>

#include "fuzz/program/search/author.hpp"

namespace zvfuzz {

Program generate(const Profile& profile, std::uint64_t seed) {
  Program program;
  Random random(seed);
  const auto guess = std::make_unique<Guess>();
  guess->start(fixture_callables);
  Author author(profile, *program.arena, random, *guess, program.statements);
  author.open();
  author.write(static_cast<std::size_t>(random.between(4, 80)));
  return program;
}

}  // namespace zvfuzz
