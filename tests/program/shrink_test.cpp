// The shrinker, against predicates that stand for faults. Most of them run the oracle.
#include "fuzz/program/shrink.hpp"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/harness/oracle_subject.hpp"
#include "tests/program/text_support.hpp"

namespace zvfuzz {
namespace {

// Whether some statement's observation shows the fault.
StillFails when(const std::function<bool(const Statement&, const Observation&)>& shows) {
  return [shows](const Program& program) {
    OracleSubject oracle;
    oracle.start(program.statements);
    const bool shown = std::ranges::any_of(program.statements, [&](const Statement& statement) {
      Observation seen;
      if (oracle.supports(statement) && oracle.gave_up_because().empty()) oracle.execute(statement, seen);
      return seen.outcome == Outcome::done && shows(statement, seen);
    });
    oracle.finish();
    return shown;
  };
}

StillFails when_counted(std::uint64_t least) {
  return when([=](const Statement& each, const Observation& seen) {
    return each.op == Op::count && seen.result.bits >= least;
  });
}

std::string shrunk(const std::string& text, const StillFails& fails) {
  const Program program = parse(text).program;
  EXPECT_TRUE(fails(program)) << text;
  return one_line(shrink(program, fails));
}

TEST(Shrink, FindsTheLeastCount) {
  EXPECT_EQ(shrunk("zv_fill($list['x'], 90000, 'key', 77, [1, 2]); $n = count($list['x']); $z = 1;",
                   when_counted(1234)),
            "zv_fill($a, 1234, 0, 1); count($a);");
}

TEST(Shrink, FoldsManyInsertsIntoOneStatement) {
  std::string inserts;
  for (int i = 0; i < 40; ++i)
    inserts += "$q['k" + std::to_string(i) + "'] = $r; $r = " + std::to_string(i) + ";";
  EXPECT_EQ(shrunk(inserts + "count($q);", when_counted(33)), "zv_fill($a, 33, 0, 1); count($a);");
  EXPECT_EQ(shrunk(inserts + "count($q);", when_counted(2)), "count([0, 0]);");
}

TEST(Shrink, ReplacesStatementsThatOnlyChurnTheHeap) {
  // A block is freed, and the fault shows once thirty more have been.
  const StillFails fails = [](const Program& program) {
    std::int64_t frees = -1;
    for (const Statement& each : program.statements) {
      if (frees >= 0)
        frees += each.op == Op::zv_nest ? each.operands[1].scalar.integer : each.op == Op::zv_alloc;
      if (frees < 0 && each.op == Op::zv_free) frees = 0;
    }
    return frees >= 30;
  };
  std::string text = "zv_free(1);";
  for (int i = 0; i < 40; ++i) text += "zv_alloc(2, 5);";
  EXPECT_EQ(shrunk(text, fails), "zv_free(0); zv_nest(0, 30);");
}

TEST(Shrink, ChangesAKeyEverywhereAtOnce) {
  const StillFails found = when([](const Statement& each, const Observation& seen) {
    return each.op == Op::isset && seen.result.bits == 1 && !each.operands[0].place.steps.empty();
  });
  EXPECT_EQ(shrunk("$k = 'some key'; $t[$k] = 'v'; $u = $t; isset($u['some key']);", found),
            "$a[] = 0; isset($a[0]);");
}

TEST(Shrink, FindsTheShortestString) {
  const StillFails is_long = when([](const Statement& each, const Observation& seen) {
    return each.op == Op::strlen && seen.result.bits > 20;
  });
  EXPECT_EQ(shrunk("$s = '" + std::string(300, 'x') + "'; $t = $s . 'tail'; strlen($t);", is_long),
            "strlen('" + std::string(21, 'a') + "');");
}

TEST(Shrink, ShrinksInsideScripts) {
  const StillFails prints = when([](const Statement&, const Observation& seen) {
    return !seen.destructed.empty() && !seen.output.empty();
  });
  EXPECT_EQ(
      shrunk("$n = new Node; zv_on_destruct($n, '$x[] = 1; var_dump($x, $this); unset($y);'); $n = [5];",
             prints),
      "$a = new Node; zv_on_destruct($a, 'var_dump(0);'); $a = 0;");
}

TEST(Shrink, BringsTheProgramsOfOneCauseTogetherInFewTries) {
  const StillFails destructs =
      when([](const Statement&, const Observation& seen) { return !seen.destructed.empty(); });
  std::set<std::string> results;
  std::size_t failing = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const Program program = generated(seed);
    if (!destructs(program)) continue;
    ++failing;
    std::set<std::string> tried;
    results.insert(one_line(shrink(program, [&](const Program& candidate) {
      EXPECT_TRUE(tried.insert(one_line(candidate)).second) << "asked twice about " << one_line(candidate);
      return destructs(candidate);
    })));
    EXPECT_LT(tried.size(), 300U) << "seed " << seed;
  }
  EXPECT_GT(failing, 10U);
  EXPECT_EQ(results, std::set<std::string>{"new Node;"});
}

TEST(Shrink, OffersOnlyValidProgramsAndKeepsTheInputIfNoneFails) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Program program = generated(seed);
    program.statements.resize(std::min<std::size_t>(program.statements.size(), 12));
    const Program kept = shrink(program, [](const Program& candidate) {
      EXPECT_EQ(one_line(parse(print(candidate.statements)).program), one_line(candidate));
      return false;
    });
    EXPECT_EQ(one_line(kept), one_line(program));
  }
}

}  // namespace
}  // namespace zvfuzz
