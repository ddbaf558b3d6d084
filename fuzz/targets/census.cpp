// zvfuzz-census LIST OUTPUT: replays inputs on a runtime built for source coverage, and writes their Census.
//
// LIST holds paths, each ended by a zero byte.
#include "fuzz/targets/census.hpp"

#include <unistd.h>

#include <fstream>
#include <future>
#include <print>

#include "fuzz/harness/runner.hpp"
#include "fuzz/program/load.hpp"
#include "fuzz/subjects/zv_subject.hpp"

namespace zvfuzz {
namespace {

constexpr unsigned hang_seconds = 20;

class Counter final : public RunListener {
 public:
  Counter(std::span<const Statement> statements, Census& census) : statements_(statements), census_(census) {}

 private:
  void after_statement(std::size_t index, const Observation& expected, const Observation& actual) override {
    if (expected.outcome == Outcome::skipped) return;
    const Statement& statement = statements_[index];
    const bool assigns = statement.op == Op::value && statement.store != Store::discard;
    CensusRow& row = census_[assigns ? assignment_row : static_cast<std::size_t>(statement.op)];
    ++row.runs;
    if (actual.table.form == 0) return;
    for (std::size_t column = 0; column < census_columns.size(); ++column) {
      if (census_columns[column].holds(actual.table)) ++row.by_column[column];
    }
  }

  std::span<const Statement> statements_;
  Census& census_;
};

// The untracked heap is the one that takes the allocator's inline paths.
std::optional<Finding> replay(const Program& program, Census& census) {
  Counter counter(program.statements, census);
  if (auto finding = Runner(*make_zv_subject(ZvHeap::tracked)).run(program.statements, &counter).finding)
    return finding;
  return Runner(*make_zv_subject(ZvHeap::untracked)).run(program.statements).finding;
}

Census replay_all(const char* list_file) {
  Census census{};
  std::ifstream list(list_file);
  for (std::string path; std::getline(list, path, '\0');) {
    // A run or a prune may be at work on the same corpus.
    if (!std::filesystem::exists(path)) continue;
    ::alarm(hang_seconds);
    // A thread keeps memory from one request to the next. On a new one, an input reaches the same lines
    // whatever ran before it.
    const auto finding =
        std::async(std::launch::async, replay, load_program(path).program, std::ref(census)).get();
    if (finding) {
      std::println(stderr, "{}: {}", path, finding->message);
      ::_exit(1);
    }
  }
  return census;
}

}  // namespace
}  // namespace zvfuzz

int main(int argc, char** argv) try {
  using namespace zvfuzz;
  if (argc != 3) throw std::runtime_error("zvfuzz-census is run by `zvfuzz cov` and `zvfuzz prune`");
  const Census census = replay_all(argv[1]);
  std::ofstream output(argv[2], std::ios::binary);
  output.write(reinterpret_cast<const char*>(&census), sizeof census);
  return output.flush() ? 0 : 2;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 2;
}
