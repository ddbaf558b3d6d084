// Each check fails when it should: a subject that runs one thing is passed off as running another.
#include <gtest/gtest.h>

#include <functional>
#include <zv/zv.hpp>

#include "fuzz/harness/runner.hpp"
#include "fuzz/program/parser.hpp"
#include "fuzz/subjects/zv_subject.hpp"

namespace zvfuzz {
namespace {

// zv, with a slip of the test's choosing after the program's last statement.
class Slipping final : public Subject {
 public:
  using Slip = std::function<void(Subject& honest, Observation& seen)>;
  explicit Slipping(Slip slip) : slip_(std::move(slip)) {}

  [[nodiscard]] Capabilities capabilities() const override { return zv_->capabilities(); }
  [[nodiscard]] bool supports(const Statement& statement) const override { return zv_->supports(statement); }
  void start(std::span<const Statement> statements) override {
    last_ = &statements.back();
    zv_->start(statements);
  }
  void execute(const Statement& statement, Observation& seen) override {
    zv_->execute(statement, seen);
    if (&statement == last_) slip_(*zv_, seen);
  }
  void drop_roots(Observation& seen) override { zv_->drop_roots(seen); }
  void finish() override { zv_->finish(); }
  void report_roots(HeapReport& report) override { zv_->report_roots(report); }
  void report_live_blocks(HeapReport& report) override { zv_->report_live_blocks(report); }
  BlockFacts describe(Cell block, HeapReport& report) override { return zv_->describe(block, report); }

 private:
  std::unique_ptr<Subject> zv_ = make_zv_subject();
  Slip slip_;
  const Statement* last_ = nullptr;
};

// Exits with the report on standard error, as a subject is not to be torn down after such a finding.
[[noreturn]] void report(const std::string& statements, Slipping::Slip slip, KnownDifferences* known) {
  const Program program = parse("<?php " + statements).program;
  Slipping subject(std::move(slip));
  Runner runner(subject, known);
  const std::optional<Finding> finding = runner.run(program.statements).finding;
  std::cerr << (finding ? signature(*finding, program.statements[finding->statement]) + ": " +
                              finding->message + " | " + finding->expected + " | " + finding->actual
                        : "clean");
  std::_Exit(0);
}

void expect_report(const std::string& statements, const Slipping::Slip& slip, const std::string& expected,
                   KnownDifferences* known = nullptr) {
  EXPECT_EXIT(report(statements, slip, known), testing::ExitedWithCode(0), testing::Eq(expected))
      << statements;
}

Slipping::Slip also_runs(const std::string& statements) {
  return [program = parse("<?php " + statements).program](Subject& honest, Observation&) {
    Observation unseen;
    for (const Statement& statement : program.statements) honest.execute(statement, unseen);
  };
}

const zv::Value& global(const char* name) { return *zv::Request::current().globals().find(name); }

TEST(Checks, AnHonestSubjectIsClean) {
  expect_report("$a[] = 'x'; $b = $a;", also_runs("count($a);"), "clean");
}

TEST(Checks, ContentsAreComparedInFull) {
  expect_report("$a = ['k' => [1, 2]];", also_runs("$a['k'][1] = 2.0;"),
                "mismatch-assign-value: $a[\"k\"][1] holds another value | int(2) | float(2.0)");
  expect_report("$a = ['x' => 1, 'y' => 2];", also_runs("unset($a['x']); $a['x'] = 1;"),
                "mismatch-assign-order: $a has another key at position 0 | [\"x\"] | [\"y\"]");
  expect_report("$a = [1];", also_runs("$a[] = 2;"),
                "mismatch-assign-count: $a has another number of elements | 1 | 2");
  expect_report("$a = [1];", also_runs("$a[] = 2; unset($a[1]);"),
                "mismatch-assign-next-key: $a would append at another key | 1 | 2");
  expect_report("$a = [1];", also_runs("next($a);"),
                "mismatch-assign-pointer: $a has its internal pointer elsewhere | at [0] | off the end");
  expect_report("$a = 1;", also_runs("$b = 2;"),
                "mismatch-assign-value: $b should not be set | nothing | int(2)");
  expect_report("$o = new Record;", also_runs("$o->setSecret(1);"),
                "mismatch-call-value: $o->(property 4) holds another value | NULL | int(1)");
}

TEST(Checks, AnArrayIsComparedInFullThoughFirstMetAsProperties) {
  const std::string share = "$o = (object) $a; $a = [[$a]];";
  expect_report("$a = ['k' => 1];" + share, also_runs("$a = ['k' => 1, 5 => 0]; unset($a[5]);" + share),
                "mismatch-assign-next-key: $a[0][0] would append at another key | 0 | 6");
}

TEST(Checks, APropertyTableKeepsItsPointerForALaterCast) {
  expect_report("$a = ['k' => 1]; $a = (object) $a;",
                also_runs("$a = ['k' => 1]; next($a); $a = (object) $a;"),
                "mismatch-convert-pointer: the property table of $a has its internal pointer elsewhere | "
                "at [\"k\"] | off the end");
}

TEST(Checks, SharedReferencesAndObjectsMustCorrespond) {
  expect_report(
      "$a = 1; $b = 1;", also_runs("$b = &$a;"),
      "mismatch-assign-reference: $a is a reference on one side only | int(1) | a reference ($a, $b)");
  expect_report("$a = new stdClass; $b = $a;", also_runs("$b = clone $a;"),
                "mismatch-assign-identity: $b shares its object with other places | $a, $b | $b");
}

TEST(Checks, ObservationsAreCompared) {
  expect_report(
      "count([1]);", [](Subject&, Observation& seen) { ++seen.result.bits; },
      "mismatch-find-result: the result differs | int(1) | int(2)");
  expect_report(
      "$a = 1;", [](Subject&, Observation& seen) { seen.outcome = Outcome::error; },
      "mismatch-assign-outcome: the statement ends differently | no Error | an Error");
  expect_report(
      "new Node;", [](Subject&, Observation& seen) { seen.destructed.clear(); },
      "mismatch-call-destructors: the destructors that ran differ | Node #1 | none");
  expect_report(
      "var_dump(1, 2);", [](Subject&, Observation& seen) { seen.output = "int(1)\nint(3)\n"; },
      "mismatch-dump-output: var_dump differs at line 2 | \"int(2)\" | \"int(3)\"");
}

TEST(Checks, AMissingAddrefNamesTheHolders) {
  expect_report(
      "$a[] = (string) 7; $b = $a; $b[] = 0;",
      [](Subject&, Observation&) { global("b").as_array().find(0)->raw().release(); },
      "refcount-assign-string: string \"7\" has refcount 1 but 2 holders ($a[0], $b[0]) | refcount 2 | "
      "refcount 1");
}

TEST(Checks, AnExtraAddrefIsFoundWhileTheValueIsStillReachable) {
  expect_report(
      "$a = [1];", [](Subject&, Observation&) { global("a").raw().addref(); },
      "refcount-assign-array: array(1) has refcount 2 but 1 holder ($a) | refcount 1 | refcount 2");
}

struct Lenient final : KnownDifferences {
  void follow(OracleSubject& /*oracle*/) override {}
  void next_statement() override {}
  void scripts_run_in_any_order() override {}
  void saw_no_garbage() override {}
  [[nodiscard]] std::string_view fatal() const override { return {}; }
  [[nodiscard]] bool may_show() const override { return asks_for_audits; }
  [[nodiscard]] std::string_view explain(const Finding& finding) const override {
    return finding.kind == Kind::mismatch ? "any" : "";
  }

  bool asks_for_audits = false;
};

TEST(Checks, AuditsOfALargeHeapAreChargedToTheBudget) {
  std::string text = "<?php zv_fill($a, 60000, 0, 1);";
  for (int i = 0; i < 40; ++i) text += "$a[] = 0;";
  const Program program = parse(text).program;
  const std::unique_ptr<Subject> subject = make_zv_subject();
  Lenient lenient;
  Runner runner(*subject, &lenient);
  EXPECT_FALSE(runner.run(program.statements).over_budget_at);
  lenient.asks_for_audits = true;
  EXPECT_TRUE(runner.run(program.statements).over_budget_at);
}

TEST(Checks, AnExcusedMismatchHidesNoWrongRefcount) {
  Lenient lenient;
  const auto fails = [](Subject&, Observation& seen) { seen.outcome = Outcome::error; };
  expect_report("$a = [1];", fails, "clean", &lenient);
  expect_report(
      "$a = [1];",
      [&](Subject& honest, Observation& seen) {
        fails(honest, seen);
        global("a").raw().addref();
      },
      "refcount-assign-array: array(1) has refcount 2 but 1 holder ($a) | refcount 1 | refcount 2", &lenient);
}

TEST(Checks, ABlockWithNoHolderHasLeaked) {
  expect_report(
      "$a = 1;", [](Subject&, Observation&) { static_cast<void>(zv::Value("lost").leak()); },
      "leak-assign-string: string \"lost\" is live but has no holder |  | ");
  expect_report(
      "$a = 1;", [](Subject&, Observation&) { static_cast<void>(zv::heap::allocate(8)); },
      "leak-assign-memory: a heap block is live but has no holder |  | ");
}

TEST(Checks, GarbageThatTheOracleDoesNotHaveHasLeaked) {
  expect_report("$a = 1;", also_runs("$o = new Example; $o->name = $o; unset($o);"),
                "leak-assign-object: object(Example) is still live though nothing reaches it |  | ");
}

}  // namespace
}  // namespace zvfuzz
