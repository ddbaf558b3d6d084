// The runner on the real runtime: PHP's recorded answers, generated programs, and the limits.
#include "fuzz/harness/runner.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/harness/audit.hpp"
#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/program/generator.hpp"
#include "fuzz/program/load.hpp"
#include "fuzz/program/printer.hpp"
#include "fuzz/subjects/zv_subject.hpp"

namespace zvfuzz {
namespace {

struct Transcript final : RunListener {
  void after_statement(std::size_t /*index*/, const Observation& expected,
                       const Observation& actual) override {
    oracle_output += expected.output;
    output += actual.output;
    outcomes.push_back(actual.outcome);
  }
  std::string oracle_output;
  std::string output;
  std::vector<Outcome> outcomes;
};

class RunnerTest : public testing::Test {
 protected:
  RunResult run(const Program& program) {
    transcript = {};
    RunResult result = runner.run(program.statements, &transcript);
    if (result.finding) {
      ADD_FAILURE() << result.finding->message << "\nexpected " << result.finding->expected << "\nactual "
                    << result.finding->actual << "\n"
                    << print(program.statements);
    }
    return result;
  }
  RunResult run(const std::string& statements) { return run(parse("<?php " + statements).program); }

  std::unique_ptr<Subject> subject = make_zv_subject();
  Runner runner{*subject};
  Transcript transcript;
};

TEST_F(RunnerTest, BothMachinesPrintWhatPhpPrintsForEachCase) {
  int cases = 0;
  for (std::filesystem::path path : std::filesystem::directory_iterator(ZVFUZZ_SOURCE_DIR "/tests/cases")) {
    if (path.extension() != ".php") continue;
    SCOPED_TRACE(path);
    run(load_program(path).program);
    std::stringstream recorded;
    recorded << std::ifstream(path.replace_extension(".out")).rdbuf();
    EXPECT_EQ(transcript.output, recorded.str());
    EXPECT_EQ(transcript.oracle_output, recorded.str());
    ++cases;
  }
  EXPECT_GE(cases, 10);
}

TEST_F(RunnerTest, GeneratedProgramsAgreeAndMostOfTheirStatementsAreCompared) {
  for (const Profile& profile : profiles()) {
    std::size_t statements = 0;
    std::size_t compared = 0;
    for (std::uint64_t seed = 0; seed < 300 && !HasFailure(); ++seed) {
      const Program program = generate(profile, seed);
      statements += program.statements.size();
      compared += run(program).operations;
    }
    EXPECT_GT(compared, statements * 3 / 4) << profile.name;
  }
}

TEST(Oracle, ItsOwnCountsMatchItsHolders) {
  OracleSubject oracle;
  Snapshot heap;
  Observation seen;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    const Program program = generate(*find_profile("all"), seed);
    oracle.start(program.statements);
    for (const Statement& statement : program.statements) {
      if (oracle.supports(statement) && oracle.gave_up_because().empty()) oracle.execute(statement, seen);
    }
    heap.take(oracle);
    const std::optional<Finding> finding = audit_holders(heap, oracle.capabilities());
    ASSERT_FALSE(finding) << finding.value_or(Finding{}).message << "\n" << print(program.statements);
    oracle.finish();
  }
}

TEST_F(RunnerTest, AnErrorIsComparedAndTheProgramGoesOn) {
  EXPECT_EQ(run("$a = 1; $a[0] = 2; var_dump($a);").operations, 3U);
  EXPECT_EQ(transcript.outcomes, (std::vector{Outcome::done, Outcome::error, Outcome::done}));
  EXPECT_EQ(transcript.output, "int(1)\n");
}

TEST_F(RunnerTest, FailingEachAllocationOfANestedWriteKeepsBothMachinesInStep) {
  int failures = 0;
  for (int nth = 1; nth <= 20; ++nth) {
    run("$a['x']['y'] = 'old'; $r = &$a['x']['y']; $b = $a; zv_fail_allocation(" + std::to_string(nth) +
        "); $b['x']['z']['deep'] = 'new'; zv_fail_allocation(0); unset($r); $b['x']['y'] = 1; var_dump($a, "
        "$b);");
    failures += transcript.outcomes[4] == Outcome::out_of_memory ? 1 : 0;
  }
  EXPECT_GE(failures, 5);
  EXPECT_LT(failures, 20);
}

TEST_F(RunnerTest, ADestructorSeesTheFinishedChangeAndMayResurrectItsObject) {
  run("$a[0] = new Node; zv_on_destruct($a[0], 'var_dump($a); $kept = $this;'); $a[0] = 'next';"
      "$is_back = isset($kept); var_dump($is_back); unset($kept);");
  EXPECT_EQ(transcript.output, "array(1) {\n  [0]=>\n  string(4) \"next\"\n}\nbool(true)\n");
}

TEST_F(RunnerTest, StatementsOutsideTheModelAreSkippedAndNotCounted) {
  const RunResult result = run("$o = new stdClass; next($o); no_such_function(); $a = 1;");
  EXPECT_EQ(result.operations, 2U);
  EXPECT_EQ(result.skipped, 2U);
}

TEST_F(RunnerTest, ComparisonStopsWherePhpLeavesTheOrderOpen) {
  EXPECT_EQ(run("$a = ['9', '11', '2x']; sort($a); var_dump($a);").uncompared_from, 1U);
  EXPECT_EQ(run("$a = ['9', '11', 'x']; sort($a); var_dump($a);").uncompared_from, std::nullopt);
  EXPECT_EQ(run("$a = 1; zv_gc_threshold(1); $a = 2;").operations, 1U);
}

TEST_F(RunnerTest, AProgramThatKeepsDoublingEndsAtALimit) {
  for (const std::string doubling : {"$s .= $s;", "$a = array_merge($a, $a);", "$a = [$a, $a]; $a == $a;"}) {
    std::string program = "$s = 'x'; $a = [1];";
    for (int i = 0; i < 40; ++i) program += doubling;
    EXPECT_TRUE(run(program).over_budget_at.has_value()) << doubling;
  }
}

TEST_F(RunnerTest, TheDeepestChainWithinTheLimitsIsReleased) {
  std::string program;
  for (int i = 0; i < 200; ++i) program += "$a = zv_nest($a, 200);";
  EXPECT_GT(run(program).over_budget_at.value_or(0), 100U);
}

}  // namespace
}  // namespace zvfuzz
