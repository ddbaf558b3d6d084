// `zvfuzz run` and `zvfuzz faults`, driven from a shell, on good days and bad.
#include <algorithm>

#include "tests/cli/cli_fixture.hpp"

namespace zvfuzz {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// Shell functions. `start` gives a command a process group of its own, as a terminal does. `until_true`
// waits for a state, so that no test depends on the machine's speed.
const std::string job_control = R"sh(
  set -m
  start() { "$@" & job=$!; }
  until_true() { for _ in $(seq 1200); do eval "$1" && return; sleep 0.1; done; kill -9 -- -$job; exit 99; }
  has_corpus() { [[ $(find .zvfuzz -path '*/corpus/*' -type f 2>/dev/null | wc -l) -gt 20 ]]; }
  group_is_alive() { cat /proc/[0-9]*/stat 2>/dev/null | grep -qE "\) [^Z] [0-9]+ $job "; }
)sh";

class Run : public Cli {
 protected:
  // Puts a program for the planted target into the grown corpus.
  void add_to_corpus(const std::string& name, std::initializer_list<const char*> words) {
    write_planted("input.php", words);
    expect_status(
        0, "mkdir -p .zvfuzz/corpus/table && zvfuzz show input.php --as bytes >.zvfuzz/corpus/table/" + name);
  }
  std::string run_planted(int status, const std::string& options = "--time 1") {
    return expect_status(status, "./zvfuzz run table --no-seeds --jobs 1 --json " + options).out;
  }
};

TEST_F(Run, FuzzesEveryTargetAndKeepsItsCorpus) {
  const Ran ran = expect_status(0, "zvfuzz run --time 2 --jobs 2 --seed 7 --work 'my work' --json");
  EXPECT_EQ(field(ran.out, "/findings"), "0");
  EXPECT_EQ(field(ran.out, "/seed"), "7");
  EXPECT_THAT(ran.err, Not(HasSubstr("\033")));
  const std::string listed = expect_status(0, "zvfuzz targets --work 'my work'").out;
  const int targets = std::stoi(field(ran.out, "/targets"));
  EXPECT_EQ(std::ranges::count(listed, '\n'), 2 * targets);
  for (int index = 0; index < targets; ++index) {
    const std::string target = "/targets/" + std::to_string(index);
    EXPECT_GT(std::stoll(field(ran.out, target + "/executions")), 0);
    EXPECT_GT(std::stoll(field(ran.out, target + "/operations")), 0);
    EXPECT_THAT(listed, HasSubstr("corpus my work/corpus/" + field(ran.out, target + "/name") + " ("));
  }
  EXPECT_THAT(listed, ContainsRegex("corpus/[a-z]+ \\([1-9]"));
}

TEST_F(Run, FuzzesTheReleaseBuildInAFolderOfItsOwn) {
  const std::string json =
      expect_status(0, "zvfuzz run heap all --build release --time 2 --seed 1 --json").out;
  EXPECT_GT(std::stoll(field(json, "/targets/0/operations")), 0);
  EXPECT_FALSE(std::filesystem::is_empty(here() / ".zvfuzz/builds/release/corpus/heap"));
}

TEST_F(Run, RedrawsItsProgressOnATerminal) {
  EXPECT_THAT(expect_status(0, "TERM=xterm script -qec 'zvfuzz run table --time 1' /dev/null").out,
              AllOf(ContainsRegex("\r[0-9]+/1 s  [0-9,]+ executions"), HasSubstr("No findings")));
}

struct SeededFault {
  const char* name;
  const char* kind;
};
void PrintTo(const SeededFault& fault, std::ostream* stream) { *stream << fault.name; }

class RunWithFault : public Cli, public testing::WithParamInterface<SeededFault> {};

TEST_P(RunWithFault, FindsShrinksAndReproducesIt) {
  const std::string fault = std::string(" --fault ") + GetParam().name;
  const std::string json =
      expect_status(1, job_control + "start zvfuzz run --no-seeds --time 120 -j 1 --json" + fault + R"(
    until_true 'compgen -G ".zvfuzz/faults/*/findings/*" >/dev/null'
    kill -INT -- -$job; wait $job)")
          .out;
  EXPECT_EQ(field(json, "/findings/0/kind"), GetParam().kind);
  EXPECT_LE(std::ranges::count(read(field(json, "/findings/0/program")), '\n'), 1 + 10);
  EXPECT_THAT(read(field(json, "/findings/0/report")), HasSubstr("  replay  zvfuzz repro" + fault));
  for (const std::string file : {"input", "program"}) {
    const std::string repro = "zvfuzz repro " + field(json, "/findings/0/" + file);
    EXPECT_THAT(expect_status(1, repro + fault).out, HasSubstr(field(json, "/findings/0/signature") + "\n"));
    expect_status(0, repro);
  }
  expect_status(1, "zvfuzz repro " + field(json, "/findings/0/original") + fault);
  EXPECT_FALSE(std::filesystem::exists(here() / ".zvfuzz/corpus"));
}

INSTANTIATE_TEST_SUITE_P(Cli, RunWithFault,
                         testing::Values(SeededFault{"leak", "leak"},
                                         SeededFault{"double-free", "double-free"},
                                         SeededFault{"dangling-string", "use-after-free"},
                                         SeededFault{"wrong-order", "mismatch"}));

TEST_F(Run, GoesOnPastACorpusThatCrashesAndGroupsTheFindings) {
  plant();
  for (int copy = 0; copy < 40; ++copy)
    add_to_corpus("t" + std::to_string(copy), {std::to_string(copy).c_str(), "trap"});
  add_to_corpus("n", {"null"});
  const std::string json = run_planted(1, "--time 3");
  EXPECT_EQ(field(json, "/findings"), "2") << json;
  EXPECT_GT(std::stoll(field(json, "/targets/0/edges")), 0);
  EXPECT_EQ(sh("ls .zvfuzz/corpus/table.failing | wc -l").out, "41\n");

  // They are reported until the fault is fixed, and then rejoin the corpus.
  EXPECT_NE(field(run_planted(1), "/findings"), "0");
  EXPECT_EQ(sh("ls .zvfuzz/findings | wc -l").out, "2\n");
  expect_status(0, "zvfuzz run table --no-seeds --time 1 && ls .zvfuzz/corpus/table/n");
}

TEST_F(Run, FindsAndShrinksAHang) {
  plant();
  add_to_corpus("h", {"other", "spin", "other"});
  const std::string json = run_planted(1);
  EXPECT_EQ(field(json, "/findings/0/signature"), "hang-assign");
  EXPECT_THAT(read(field(json, "/findings/0/report")), HasSubstr("> 1 | "));
  EXPECT_THAT(read(".zvfuzz/findings/hang-assign/sanitizer.txt"), HasSubstr("planted_target.cpp"));
}

TEST_F(Run, PassesOverIgnoredSignaturesOnly) {
  plant();
  write("known.txt", "\xEF\xBB\xBF# known\r\n\r\n  mismatch-assign-result  # tracked\r\n");
  add_to_corpus("t", {"taint"});
  const std::string json = run_planted(0, "--time 1 --ignore known.txt");
  EXPECT_NE(field(json, "/ignored/mismatch-assign-result"), "0");
  EXPECT_EQ(field(json, "/findings"), "0");
  add_to_corpus("n", {"null"});
  EXPECT_EQ(field(run_planted(1, "--time 1 --ignore known.txt"), "/findings/0/kind"), "undefined-behaviour");
}

TEST_F(Run, ReportsACrashThatDoesNotRecur) {
  plant();
  const Ran ran = expect_status(1, "PLANTED=flaky ./zvfuzz run table --no-seeds -j 1 --time 2");
  EXPECT_THAT(ran.out, AllOf(StartsWith("undefined behaviour: "), HasSubstr("passes when replayed alone")));
  EXPECT_THAT(read(".zvfuzz/findings/undefined-behaviour-unreproduced/sanitizer.txt"),
              HasSubstr("null pointer"));
}

TEST_F(Run, NeverOverwritesAnEarlierFinding) {
  plant();
  write(".zvfuzz/findings/mismatch-assign-result/input", "no longer fails");
  add_to_corpus("t", {"taint"});
  EXPECT_EQ(field(run_planted(1), "/findings/0/input"), ".zvfuzz/findings/mismatch-assign-result.2/input");
  EXPECT_EQ(read(".zvfuzz/findings/mismatch-assign-result/input"), "no longer fails");
}

TEST_F(Run, IsNotCleanUnlessItFuzzed) {
  const std::string run = " ./zvfuzz run table --no-seeds -j 1 --time 0.2";
  plant();
  EXPECT_THAT(expect_status(2, "PLANTED=idle" + run).err, HasSubstr("executed nothing"));
  EXPECT_THAT(expect_status(2, "PLANTED=stillborn" + run).err, HasSubstr("no input to blame"));
  plant("blind_target");
  EXPECT_THAT(expect_status(2, run).err, HasSubstr("no coverage feedback"));
  EXPECT_THAT(expect_status(2, "./zvfuzz run heap").err, HasSubstr("zvfuzz-heap is missing"));
}

TEST_F(Run, CtrlCPrintsTheSummary) {
  const Ran ran = expect_status(0, job_control + R"(
    start zvfuzz run table --time 600
    until_true has_corpus
    kill -INT -- -$job; wait $job)");
  EXPECT_THAT(ran.out, AllOf(ContainsRegex("table +[1-9]"), HasSubstr("Interrupted. No findings")));
}

TEST_F(Run, Kill9LeavesNoChildAndTheNextRunResumes) {
  expect_status(0, job_control + R"(
    start zvfuzz run table --time 600 --jobs 2
    until_true has_corpus
    group_is_alive || exit 3
    kill -9 $job
    until_true '! group_is_alive')");
  const int inputs = std::stoi(sh("ls .zvfuzz/corpus/table | wc -l").out);
  const std::string json = expect_status(0, "zvfuzz run table --no-seeds -j 1 --time 0.1 --json").out;
  EXPECT_GE(std::stoi(field(json, "/targets/0/executions")), inputs - 2);
  EXPECT_EQ(sh("ls -A .zvfuzz/scratch").out, "");
}

TEST_F(Run, Kill9WhileShrinkingLosesNoCrash) {
  plant();
  add_to_corpus("h", {"spin"});
  expect_status(0, job_control + R"(
    start ./zvfuzz run table --no-seeds -j 1 --time 600
    until_true '[[ -n $(find .zvfuzz -name "crash-*" -size +0) ]]'
    sleep 0.3
    kill -9 $job
    until_true '! group_is_alive'
    rm -r .zvfuzz/corpus)");
  EXPECT_EQ(field(run_planted(1), "/findings/0/kind"), "hang");
}

TEST_F(Run, AFullDiskIsAnErrorAndLeavesNothingHalfWritten) {
  plant();
  add_to_corpus("t", {"make", "free", "touch"});
  // Room for inputs, but not for this report of ASan's, with its many stacks.
  const Ran ran = expect_status(2, "ulimit -f 4; ./zvfuzz run table --no-seeds -j 1 --time 60");
  EXPECT_THAT(ran.err, HasSubstr("File too large"));
  EXPECT_THAT(ran.out, AllOf(HasSubstr("> 3 | "), HasSubstr("saved  nowhere")));
  EXPECT_EQ(sh("ls -A .zvfuzz/findings").out, "");
  expect_status(0, "rm -r .zvfuzz/corpus");
  EXPECT_EQ(field(run_planted(1), "/findings/0/kind"), "use-after-free");

  EXPECT_THAT(expect_status(2, "ulimit -f 3; zvfuzz run table --time 0.5").err, HasSubstr("File too large"));
}

TEST_F(Run, TwoRunsShareAWorkFolder) {
  plant();
  add_to_corpus("t", {"other", "trap"});
  expect_status(1, R"(run() { ./zvfuzz run table --no-seeds --jobs 2 --time 1 --json; }
                      run >first & run >second; [[ $? == 1 ]] || exit 3; wait $!)");
  EXPECT_EQ(field(read("first"), "/findings/0/program"), field(read("second"), "/findings/0/program"));
  EXPECT_EQ(sh("ls .zvfuzz/findings | wc -l; ls -A .zvfuzz/scratch").out, "1\n");
}

TEST_F(Cli, FaultsAreListedTimedAndRemembered) {
  EXPECT_THAT(expect_status(0, "zvfuzz faults --list").out, ContainsRegex("\ndouble-free +[a-z]+ +[A-Z]"));
  const std::string hunt = "zvfuzz faults wrong-order --no-plain --json";
  const std::string json = expect_status(0, hunt).out;
  EXPECT_EQ(field(json, "/faults/0/kind"), "mismatch");
  EXPECT_EQ(field(json, "/faults/0/trials"), "3");
  EXPECT_EQ(expect_status(0, hunt).out, json);
  expect_status(
      1, "zvfuzz repro --fault wrong-order .zvfuzz/faults/wrong-order/trials/*/table-guided-1-60.input");
  EXPECT_EQ(field(expect_status(0, hunt + " --trials 1").out, "/faults/0/trials"), "1");
  // No process even starts in this time.
  EXPECT_THAT(expect_status(1, "zvfuzz faults wrong-order --time 0.001").out,
              AllOf(HasSubstr("missed"), HasSubstr("found 0 of 1")));
}

}  // namespace
}  // namespace zvfuzz
