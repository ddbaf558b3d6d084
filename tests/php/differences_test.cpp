// Each known difference shows on the versions that it names, and on no other.
#include <format>

#include "fuzz/export/experiment.hpp"
#include "fuzz/known/catalogue.hpp"
#include "fuzz/php/environment.hpp"
#include "fuzz/program/parser.hpp"
#include "tests/php/php_test.hpp"

namespace zvfuzz {
namespace {

class Differences : public PhpTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    PhpTest::SetUp();
    if (GetParam() != "system" && !use_release(GetParam())) {
      GTEST_SKIP() << "ci/test.sh installs PHP " << GetParam() << " only with micromamba";
    }
    const PhpVersion version = parse_version(php_version());
    for (const Difference& difference : known_differences()) {
      const bool affects = difference.affects(version);
      if (affects) affecting_.push_back(difference);
      write(std::format("{}/{}.php", affects ? "affected" : "unaffected", difference.name),
            std::string(difference.program));
    }
    ASSERT_FALSE(affecting_.empty());
  }

  std::vector<Difference> affecting_;
};

TEST_P(Differences, AreExcusedUnderTheirOwnNames) {
  const Ran ran = expect_status(0, R"(zvfuzz repro --php "$PHP" affected)");
  for (const Difference& difference : affecting_) {
    EXPECT_THAT(ran.err, testing::ContainsRegex(std::format(
                             "/{0}.php:[0-9:]+ meets the known difference {0};", difference.name)));
  }
}

TEST_P(Differences, AreFindingsWithNoKnown) {
  const Ran ran = expect_status(1, R"(zvfuzz repro --php "$PHP" --no-known affected)");
  EXPECT_THAT(ran.out, testing::EndsWith(std::format("\n0 inputs passed, {} failed.\n", affecting_.size())));
}

TEST_P(Differences, AreGoneFromOtherVersions) { expect_status(0, R"(zvfuzz repro --php "$PHP" unaffected)"); }

TEST_P(Differences, AreExcusedInTheirOtherForms) {
  expect_status(0, R"(zvfuzz repro --php "$PHP" "$SOURCE"/corpus/regressions)");
}

TEST_P(Differences, ShowInAPlainScriptUnlessTheyNeedTheCApi) {
  for (const Difference& difference : affecting_) {
    if (difference.verdict == "C API") continue;
    const Experiment experiment = make_experiment(parse(difference.program).program);
    write("script", experiment.code);
    EXPECT_NE(sh(spoiling_settings() + R"( "$PHP" -n script)").out, experiment.expected) << difference.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Php, Differences, testing::Values("system", "7.4.27", "8.1.5", "8.5.9"),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

}  // namespace
}  // namespace zvfuzz
