// The commands that take programs, driven from a shell: repro, min, show and eval.
#include "tests/cli/cli_fixture.hpp"

namespace zvfuzz {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;

TEST_F(Cli, HasAVersionAndHelpWithExamples) {
  EXPECT_THAT(expect_status(0, "zvfuzz --version").out, MatchesRegex("zvfuzz [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  for (const std::string command : {"", "run", "repro", "min", "show", "eval", "targets", "faults"}) {
    EXPECT_THAT(expect_status(0, "zvfuzz " + command + " --help").out,
                HasSubstr("Examples:\n  zvfuzz " + command));
  }
  EXPECT_THAT(expect_status(2, "zvfuzz").err, HasSubstr("Usage"));
}

TEST_F(Cli, AnswersEachMistakeWithOneLineAndStatus2) {
  write("syntax.php", "<?php\n$a = 1;\n$b = ;\n");
  write("unknown.php", "<?php\n$a = [];\n  array_flip($a);\n");
  write("nothing.php", "");
  write("list.txt", "two words\n");
  std::filesystem::create_directory(here() / "empty");
  for (const auto& [arguments, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"repro missing", "missing: "},
           {"repro empty", "empty: this folder holds no programs"},
           {"repro nothing.php", "nothing.php: this file is empty"},
           {"show syntax.php", "syntax.php:3:6: "},
           {"eval unknown.php", "unknown.php:3:3: the function array_flip"},
           {"repro unknown.php", "unknown.php:3:3: the function array_flip"},
           {"show syntax.php --as pdf", "pdf"},
           {"run tabel", "unknown target 'tabel'"},
           {"run --fault nope", "unknown fault 'nope'"},
           {"run --fault ''", "--fault"},
           {"run --time 0", "--time"},
           {"run --time nan", "--time"},
           {"run --jobs 0", "--jobs"},
           {"run --seed -1", "--seed"},
           {"run --ignore list.txt", "list.txt:1: expected one signature"},
           {"run --work syntax.php", "cannot create syntax.php"},
           {"frobnicate", "frobnicate"},
       }) {
    const Ran ran = expect_status(2, "zvfuzz " + arguments);
    EXPECT_THAT(ran.err, AllOf(HasSubstr(message), MatchesRegex("[^\n]*\n"))) << arguments;
    EXPECT_EQ(ran.out, "") << arguments;
  }
}

TEST_F(Cli, EverySeedAndRegressionPasses) {
  EXPECT_THAT(expect_status(0, R"(zvfuzz repro "$SOURCE/corpus")").out,
              ContainsRegex("^[0-9]+ inputs passed"));
}

TEST_F(Cli, EvalPrintsWhatPhpPrints) {
  expect_status(0, R"(set -eo pipefail
    for case in "$SOURCE"/tests/cases/*.php; do zvfuzz eval "$case" | diff - "${case%.php}.out"; done)");
}

TEST_F(Cli, EvalNotesErrorsApartAndGoesOn) {
  write("a.php", "<?php\n$a = 1;\n$a[] = 2;\nvar_dump($a);\n");
  const Ran ran = expect_status(0, "zvfuzz eval a.php");
  EXPECT_EQ(ran.out, "int(1)\n");
  EXPECT_THAT(ran.err, StartsWith("a.php:3:1: Error: "));
}

TEST_F(Cli, AProgramThatIsCutShortDoesNotPass) {
  std::string text = "<?php\n$s = 'abcdefgh';\n";
  for (int doubling = 0; doubling < 64; ++doubling) text += "$s .= $s;\n";
  write("big.php", text);
  EXPECT_THAT(expect_status(2, "zvfuzz eval big.php").err,
              ContainsRegex("big.php:[0-9]+:1: (skipped|not run)"));
  const Ran ran = sh("zvfuzz repro big.php");
  EXPECT_THAT(ran.err, ContainsRegex("big.php:[0-9]+:1: (skipped|not run)"));
  EXPECT_NE(ran.out, "1 input passed.\n");
}

TEST_F(Cli, ShowConvertsBetweenTextAndBytes) {
  const std::string text = "<?php\n$a['k'] = [1, 2];\n$b = &$a['k'];\n";
  write("a.php", text);
  EXPECT_EQ(expect_status(0, "zvfuzz show a.php --as bytes >a && zvfuzz show a").out, text);
  EXPECT_THAT(expect_status(0, "zvfuzz show a --as phpt").out, StartsWith("--TEST--\n"));
  EXPECT_THAT(expect_status(0, "zvfuzz show a --as gtest").out, HasSubstr("TEST("));
  EXPECT_THAT(expect_status(2, "zvfuzz show a >/dev/full").err, HasSubstr("No space left"));
}

TEST_F(Cli, ReproNamesEveryWayOfDying) {
  plant();
  for (const auto& [word, headline] : std::initializer_list<std::pair<const char*, const char*>>{
           {"overrun", "overflow: a string of 16 bytes is written at offset 16"},
           {"wrap", "undefined behaviour: signed integer overflow"},
           {"null", "undefined behaviour: store to null pointer"},
           {"null-in-oracle", "undefined behaviour: in zvfuzz's own oracle, store to null pointer"},
           {"trap", "broken invariant: the runtime trapped a misuse: refcount overflow"},
           {"exit", "broken invariant: the process aborted or exited"},
           {"spin", "hang: "},
       }) {
    write_planted("a.php", {"make", word, "later"});
    EXPECT_THAT(expect_status(1, "./zvfuzz repro a.php").out,
                AllOf(StartsWith(headline), HasSubstr("  > 2 | $x = '"), HasSubstr("a.php:3:1")));
  }
}

TEST_F(Cli, ReproStopsAMemoryHog) {
  plant();
  write_planted("a.php", {"hog"});
  EXPECT_THAT(expect_status(1, "./zvfuzz repro a.php").out, StartsWith("out of memory: "));
}

TEST_F(Cli, ReproNamesWhoMadeAndFreedABlock) {
  plant();
  write_planted("dangling.php", {"make", "other", "free", "touch"});
  EXPECT_THAT(expect_status(1, "./zvfuzz repro dangling.php").out,
              StartsWith("use after free: a string is written after it was freed\n\n"
                         "    1 | $x = 'make';  // made here\n"
                         "    2 | $x = 'other';\n"
                         "    3 | $x = 'free';  // freed here\n"
                         "  > 4 | $x = 'touch';\n"));
  write_planted("twice.php", {"make", "free", "free"});
  EXPECT_THAT(expect_status(1, "./zvfuzz repro twice.php").out,
              AllOf(StartsWith("double free: "), HasSubstr("2 | $x = 'free';  // freed here\n  > 3"),
                    Not(HasSubstr("AddressSanitizer"))));
  EXPECT_THAT(expect_status(1, "./zvfuzz repro twice.php --report").out,
              ContainsRegex("AddressSanitizer.*planted_target.cpp:[0-9]+"));
}

TEST_F(Cli, TheGuiltyStatementIsTheFirstAfterWhichACheckFails) {
  plant();
  write_planted("a.php", {"other", "taint", "clean", "other", "other", "null"});
  EXPECT_THAT(expect_status(1, "./zvfuzz repro a.php").out, StartsWith("mismatch: it is tainted\n\n"
                                                                       "  expected  clean\n"
                                                                       "  actual    tainted\n\n"
                                                                       "    1 | $x = 'other';\n"
                                                                       "  > 2 | $x = 'taint';\n"
                                                                       "      | (4 more statements)\n"));
}

TEST_F(Cli, AKnownDifferenceInTheTeardownOfAPrefixHidesNoFinding) {
  plant();
  write_planted("a.php", {"excused-if-last", "other", "taint"});
  EXPECT_THAT(expect_status(1, "./zvfuzz repro a.php").out, HasSubstr("> 3 | $x = 'taint';"));
}

TEST_F(Cli, ALongProgramIsBisectedAndShownInPart) {
  plant();
  std::string text = "<?php\n";
  for (int line = 1; line <= 5000; ++line) text += line == 3333 ? "$x = 'taint';\n" : "$x = 1;\n";
  write("long.php", text);
  const std::string report = expect_status(1, "./zvfuzz repro long.php").out;
  EXPECT_THAT(report, HasSubstr("> 3333 | $x = 'taint';"));
  EXPECT_LT(report.size(), 2000U);
}

TEST_F(Cli, ReproGoesThroughAFolderAndKeepsNamesAsText) {
  plant();
  write_planted("in/good.php", {"other"});
  write_planted("in/deep/it's \033[2J.php", {"trap"});
  write("in/README.md", "Not a program.");
  EXPECT_THAT(expect_status(1, "./zvfuzz repro in").out,
              AllOf(HasSubstr("1 input passed, 1 failed."), HasSubstr(R"('in/deep/it'\''s )"),
                    Not(HasSubstr("\033"))));
  EXPECT_THAT(expect_status(2, "./zvfuzz repro missing in").out, HasSubstr("1 failed, 1 could not be run."));
}

TEST_F(Cli, MinKeepsTheFindingAndItsInput) {
  plant();
  write_planted("a.php", {"other", "make", "other", "free", "other", "touch", "trap"});
  const std::string before = read("a.php");
  EXPECT_THAT(expect_status(1, "./zvfuzz min a.php").out,
              MatchesRegex("<.php\n[^\n]*'make';\n[^\n]*'free';\n[^\n]*'touch';\n"));
  expect_status(1, "./zvfuzz min a.php -o small");
  EXPECT_THAT(expect_status(1, "./zvfuzz repro small").out, HasSubstr("use-after-free-assign-string"));
  expect_status(2, "ln a.php same.php && ./zvfuzz min a.php -o same.php");
  EXPECT_EQ(read("a.php"), before);
  write_planted("fine.php", {"other"});
  EXPECT_THAT(expect_status(0, "./zvfuzz min fine.php").err, HasSubstr("nothing to shrink"));
}

TEST_F(Cli, DebugStopsBeforeTheGuiltyStatementAndPrintsValues) {
  write("a.php", R"(<?php
    $list = [1.5, true]; $alias = &$list[1]; $map = ['k' => "x\n", 7 => null];
    $object = new Record; $object->extra = 2; $resource = zv_resource();
    $a = [0, 1, 2]; unset($a[1]);
    $a[1] = 'guilty';)");
  const Ran ran = sh(R"(printf '%s\n' zv-vars 'print zv::detail::state.request->globals_' |
                        zvfuzz repro --debug --fault wrong-order a.php)");
  for (const char* const line : {
           R"($list = array(refcount 1) [0 => float(1.5), 1 => reference(refcount 2) true])",
           R"($map = array(refcount 1) ["k" => string(refcount 1) "x\x0A", 7 => null])",
           R"($object = object(refcount 1) Record#1 {"id" => int(1), )",
           R"(dynamic ["extra" => int(2)]})",
           R"($resource = resource(refcount 1) #1)",
           R"($a = array(refcount 1) [0 => int(0), 2 => int(2)])",
           R"($1 = array(refcount 1) ["list" => array)",
       }) {
    EXPECT_THAT(ran.out, HasSubstr(line)) << ran.err;
  }
}

// Runs each `$ command` in the page's console blocks, and compares what it prints with the lines below it.
TEST_F(Cli, TheManualsWalkIsTrue) {
  expect_status(0, R"(mkdir -p docs corpus/regressions && cp "$SOURCE"/docs/crash-* docs)");
  std::istringstream page(contents(ZVFUZZ_SOURCE_DIR "/docs/reproducing.md"));
  std::vector<std::pair<std::string, std::string>> steps;
  bool in_console = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      steps.emplace_back(line.substr(2), "");
    } else if (in_console) {
      steps.back().second += line + '\n';
    }
  }
  EXPECT_GE(steps.size(), 4U);
  for (const auto& [command, expected] : steps) {
    EXPECT_EQ(sh("{ " + command + "; } 2>&1 | grep -v '^Building '").out, expected) << command;
  }
}

}  // namespace
}  // namespace zvfuzz
