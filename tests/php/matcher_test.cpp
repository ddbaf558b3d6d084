// A known difference excuses a mismatch only after its condition held, and only for the same array.
#include "fuzz/known/matcher.hpp"

#include <gtest/gtest.h>

#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/harness/snapshot.hpp"
#include "fuzz/program/parser.hpp"

namespace zvfuzz {
namespace {

// The oracle's blocks from the globals down to a variable's value.
std::vector<Cell> path_to(OracleSubject& oracle, std::string_view variable) {
  Snapshot heap;
  heap.take(oracle);
  const Snapshot::Link globals = heap.roots().front().value;
  for (const Snapshot::Entry& entry : heap.entries(heap.block(globals))) {
    if (heap.block(entry.key).facts.text == variable) return {globals.cell, entry.value.cell};
  }
  return {};
}

// The excuse for a finding after the last statement: in that variable, or with none in what was observed.
std::string excuse(PhpVersion version, const std::string& text, Finding finding,
                   std::string_view variable = {}) {
  const Program program = parse(text).program;
  OracleSubject oracle;
  Matcher matcher(version);
  matcher.follow(oracle);
  oracle.start(program.statements);
  for (const Statement& statement : program.statements) {
    Observation seen;
    matcher.next_statement();
    oracle.execute(statement, seen);
  }
  if (!variable.empty()) finding.oracle_path = path_to(oracle, variable);
  std::string name(matcher.explain(finding));
  oracle.finish();
  return name;
}

const Finding wrong_next_key{Kind::mismatch, "next-key"};
const Finding wrong_value{Kind::mismatch, "value"};
const Finding wrong_result{Kind::mismatch, "result"};
const std::string negative_key = "$b = [1]; $a = []; $a[-5] = 0;";

TEST(Matcher, ExcusesOnlyOnTheVersionsNamed) {
  EXPECT_EQ(excuse({8, 2}, negative_key, wrong_next_key, "a"), "negative-key-after-empty");
  EXPECT_EQ(excuse({8, 3}, negative_key, wrong_next_key, "a"), "");
}

TEST(Matcher, ExcusesOnlyOnceTheConditionHeld) {
  EXPECT_EQ(excuse({8, 2}, "$a = [1]; $a[-5] = 0;", wrong_next_key, "a"), "");
  EXPECT_EQ(excuse({8, 2}, negative_key + "$a[] = 0;", wrong_next_key, "a"), "");
}

TEST(Matcher, ExcusesNoOtherArray) {
  EXPECT_EQ(excuse({8, 2}, negative_key, wrong_next_key, "b"), "");
  EXPECT_EQ(excuse({8, 2}, negative_key, wrong_value, "b"), "");
  EXPECT_EQ(excuse({8, 5}, "$a = [1]; $b = [2]; $c = array_values($a);", wrong_next_key, "b"), "");
}

TEST(Matcher, ExcusesNoOtherKindOfFinding) {
  for (const Kind kind : {Kind::refcount, Kind::leak, Kind::use_after_free, Kind::broken_invariant}) {
    EXPECT_EQ(excuse({8, 2}, negative_key, {kind, "array"}, "a"), "") << name(kind);
  }
}

TEST(Matcher, ExcusesACycleButNoLostBlockAfterAWriteThroughAReference) {
  const std::string text =
      "$a[] = 0; zv_cursor_open(0, $a); zv_cursor_set(0, [$a]); zv_cursor_next(0); $a[0] = 1;";
  Finding leak{Kind::leak, "array"};
  EXPECT_EQ(excuse({8, 5}, text, leak), "");
  leak.is_garbage = true;
  EXPECT_EQ(excuse({8, 5}, text, leak), "loop-writes-to-copy");
  EXPECT_EQ(excuse({8, 5}, text + "$b[0] = 1;", leak), "");
}

TEST(Matcher, ExcusesALoopOnlyWhenItStepsOnThatArray) {
  const std::string sorted =
      "$a = [0, 1, 2]; $b = [0, 1]; unset($a[0]); zv_cursor_open(0, $a); zv_cursor_open(1, $b); sort($a);";
  EXPECT_EQ(excuse({8, 5}, sorted + "zv_cursor_next(0);", wrong_result), "sort-misplaces-loop");
  EXPECT_EQ(excuse({8, 5}, sorted + "zv_cursor_next(1);", wrong_result), "");
  EXPECT_EQ(excuse({8, 5}, sorted + "count($a);", wrong_result), "");
  EXPECT_EQ(excuse({8, 5}, sorted, wrong_result), "");
  EXPECT_EQ(excuse({8, 5}, sorted + "zv_cursor_open(0, $a);", wrong_result), "");
}

TEST(Matcher, ExcusesALoopOnlyUntilOneOfItsKeysIsCompared) {
  const std::string separated = "$a = [0, 1, 2]; zv_cursor_open(0, $a); $b = $a; $a[] = 0;";
  const std::string step = "zv_cursor_next(0);";
  const std::string unseen_step = "$n = new Node; zv_on_destruct($n, 'zv_cursor_next(0);'); $n = 0;";
  EXPECT_EQ(excuse({8, 2}, separated + step, wrong_result), "separation-moves-loop");
  EXPECT_EQ(excuse({8, 2}, separated + step + step, wrong_result), "");
  EXPECT_EQ(excuse({8, 2}, separated + unseen_step + step, wrong_result), "separation-moves-loop");
}

}  // namespace
}  // namespace zvfuzz
