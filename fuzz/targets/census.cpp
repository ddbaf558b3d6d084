// zvfuzz-census LIST OUTPUT: replays inputs on a runtime built for source coverage, and writes their Census.
//
// LIST holds paths, each ended by a zero byte.
#include "fuzz/targets/census.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "fuzz/harness/runner.hpp"
#include "fuzz/program/load.hpp"
#include "fuzz/subjects/zv_subject.hpp"

namespace zvfuzz {
namespace {

constexpr unsigned hang_seconds = 20;

class Counter final : public RunListener {
 public:
  explicit Counter(ZvHeap heap) : subject_(make_zv_subject(heap)) {}

  std::optional<Finding> run(const Program& program) {
    statements_ = program.statements;
    return runner_.run(statements_, this).finding;
  }

  Census census{};

 private:
  void after_statement(std::size_t index, const Observation& expected, const Observation& actual) override {
    if (expected.outcome == Outcome::skipped) return;
    const Statement& statement = statements_[index];
    const bool assigns = statement.op == Op::value && statement.store != Store::discard;
    CensusRow& row = census[assigns ? assignment_row : static_cast<std::size_t>(statement.op)];
    ++row.runs;
    if (actual.table.form == 0) return;
    for (std::size_t column = 0; column < census_columns.size(); ++column) {
      if (census_columns[column].holds(actual.table)) ++row.by_column[column];
    }
  }

  std::unique_ptr<Subject> subject_;
  Runner runner_{*subject_};
  std::span<const Statement> statements_;
};

Census replay_all(const char* list_file, ZvHeap heap) {
  Counter counter(heap);
  std::ifstream list(list_file);
  for (std::string path; std::getline(list, path, '\0');) {
    // A run or a prune may be at work on the same corpus.
    if (!std::filesystem::exists(path)) continue;
    ::alarm(hang_seconds);
    if (const auto finding = counter.run(load_program(path).program)) {
      fmt::print(stderr, "{}: {}\n", path, finding->message);
      ::_exit(1);
    }
  }
  return counter.census;
}

}  // namespace
}  // namespace zvfuzz

int main(int argc, char** argv) try {
  using namespace zvfuzz;
  if (argc != 3) throw std::runtime_error("zvfuzz-census is run by `zvfuzz cov`");
  // This pass is only for the coverage of the allocator's inline paths.
  replay_all(argv[1], ZvHeap::untracked);
  const Census census = replay_all(argv[1], ZvHeap::tracked);
  std::ofstream output(argv[2], std::ios::binary);
  output.write(reinterpret_cast<const char*>(&census), sizeof census);
  return output.flush() ? 0 : 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
