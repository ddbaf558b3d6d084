// The libFuzzer binaries, the seeds and the fault catalogue, as they are built and used.
#include <cstdlib>
#include <filesystem>
#include <format>
#include <string>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/load.hpp"
#include "fuzz/program/profiles.hpp"
#include "fuzz/targets/totals.hpp"
#include "tests/shell_test.hpp"

namespace zvfuzz {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;

class Targets : public ShellTest {
 protected:
  // Runs a command with fresh totals.
  testing::AssertionResult succeeds(const std::string& command) {
    const Ran ran = sh("rm -f totals; export ZVFUZZ_TOTALS=totals; " + command);
    log_ = ran.err;
    return (ran.status == 0 ? testing::AssertionSuccess() : testing::AssertionFailure()) << command << "\n"
                                                                                         << ran;
  }

  void add_input(const std::string& name, const Program& program) const {
    write("inputs/" + name, encode(program.statements));
  }

  [[nodiscard]] const std::string& log() const { return log_; }
  [[nodiscard]] Totals totals() const {
    Totals totals;
    read("totals").copy(reinterpret_cast<char*>(&totals), sizeof totals);
    return totals;
  }

 private:
  std::string log_;
};

TEST_F(Targets, ReplayEverySeedAndRegressionCleanly) {
  std::uint64_t inputs = 0;
  for (const auto& file : fs::recursive_directory_iterator(ZVFUZZ_SOURCE_DIR "/corpus")) {
    if (!is_text_file(file)) continue;
    add_input(file.path().parent_path().filename().string() + "-" + file.path().stem().string(),
              load_program(file).program);
    ++inputs;
  }
  for (const std::string target : {"all", "portable", "release"}) {
    EXPECT_TRUE(succeeds("zvfuzz-" + target + " inputs/*"));
    EXPECT_GE(totals().executions, inputs);
    EXPECT_GT(totals().operations, inputs);
  }
}

TEST_F(Targets, EachHasSeedsAndMostlyDoesRealWork) {
  for (const Profile& profile : profiles()) {
    const std::string name(profile.name);
    EXPECT_FALSE(fs::is_empty(ZVFUZZ_SOURCE_DIR "/corpus/" + name)) << name;
    EXPECT_TRUE(succeeds("zvfuzz-" + name + " -seed=1 -runs=500"));
    EXPECT_GT(totals().operations, 50 * totals().executions) << name;
    EXPECT_LT(totals().errors, totals().operations / 5) << name;
  }
}

TEST_F(Targets, PortableProbeAgreesWithTheOracle) {
  EXPECT_TRUE(succeeds("ZVFUZZ_TARGET=table zvfuzz-portable -seed=1 -runs=5000"));
}

TEST_F(Targets, EnvironmentChoosesTheProfile) {
  constexpr auto allocations = static_cast<std::size_t>(Op::zv_alloc);
  ASSERT_TRUE(succeeds("zvfuzz-table -seed=1 -runs=100"));
  EXPECT_EQ(totals().by_opcode[allocations], 0U);
  ASSERT_TRUE(succeeds("ZVFUZZ_TARGET=heap zvfuzz-table -seed=1 -runs=100"));
  EXPECT_GT(totals().by_opcode[allocations], 0U);
}

TEST_F(Targets, RefuseABadEnvironment) {
  EXPECT_FALSE(succeeds("ZVFUZZ_TARGET=tables zvfuzz-all -runs=1"));
  EXPECT_THAT(log(), HasSubstr("ZVFUZZ_TARGET names no target: 'tables'"));
  EXPECT_FALSE(succeeds("ZVFUZZ_TOTALS=missing/totals zvfuzz-all -runs=1"));
  EXPECT_THAT(log(), HasSubstr("ZVFUZZ_TOTALS: No such file or directory"));
}

TEST_F(Targets, TableStatesCountAsFeaturesExceptInPlainMode) {
  add_input("list", parse("<?php $a = [1, 2]; unset($a[0]); $a['key'] = 3;").program);
  const auto features = [&](const std::string& environment) {
    EXPECT_TRUE(succeeds(environment + " zvfuzz-table -runs=0 inputs"));
    return std::stoi(log().substr(log().rfind(" ft: ") + 5));
  };
  EXPECT_GT(features(""), features("ZVFUZZ_PLAIN=1"));
}

TEST_F(Targets, EveryFaultIsDescribedAndStillApplies) {
  std::size_t faults = 0;
  for (const auto& patch : fs::directory_iterator(ZVFUZZ_SOURCE_DIR "/fuzz/faults")) {
    const std::string text = contents(patch);
    EXPECT_THAT(text, ContainsRegex("^Fault: [^\n]+\nKind: [-a-z, ]+\nTarget: [a-z]+\n\n")) << patch;
    const std::size_t target = text.find("\nTarget: ") + 9;
    EXPECT_NE(find_profile(text.substr(target, text.find('\n', target) - target)), nullptr) << patch;
    setenv("PATCH", patch.path().c_str(), 1);
    EXPECT_TRUE(succeeds(
        R"(patch --dry-run --batch --forward --fuzz=0 --strip=1 --directory="$SOURCE" --input="$PATCH")"))
        << patch;
    ++faults;
  }
  EXPECT_GE(faults, 40U);
}

// Which check notices a fault first depends on the program, so any will do if the real runtime passes it.
TEST_F(Targets, FindFaultsFromAnEmptyCorpus) {
  for (const auto& [fault, target] :
       {std::pair<std::string, std::string>{"separation-misses-second-cursor", "iterate"},
        {"key-leak-on-failure", "oom"},
        {"stale-cached-hash", "string"}}) {
    const std::string input = fault + ".input";
    EXPECT_FALSE(succeeds(std::format(
        R"(ZVFUZZ_TARGET={} "$BUILD"/faults/{}/zvfuzz-target -seed=1 -runs=20000 -exact_artifact_path={})",
        target, fault, input)));
    EXPECT_THAT(log(), HasSubstr("DEDUP_TOKEN: ")) << fault;
    EXPECT_TRUE(succeeds("zvfuzz-all " + input));
  }
}

// Had the linker kept an uninstrumented copy of the function, the access would pass unseen.
TEST_F(Targets, CatchAUseAfterFreeInAnInlineFunction) {
  add_input(
      "input",
      parse("<?php $a = new stdClass; $a->b = new Node; zv_on_destruct($a->b, 'unset($a);'); $a->b = 1;")
          .program);
  EXPECT_TRUE(succeeds("zvfuzz-all inputs/input"));
  EXPECT_FALSE(succeeds("\"$BUILD\"/faults/slot-written-after-destructor/zvfuzz-target inputs/input"));
  EXPECT_THAT(log(), ContainsRegex("SUMMARY: AddressSanitizer: use-after-poison [^\n]*/include/zv/"));
}

}  // namespace
}  // namespace zvfuzz
