// The CI jobs and the reports that they upload.
#include "tests/delivery/installed.hpp"

namespace zvfuzz {
namespace {

class Job : public InstalledTest {
 protected:
  Ran change(int status, const std::string& options) {
    return expect(status, "GITHUB_STEP_SUMMARY=step.md prefix/share/zvfuzz/ci/change.sh " + options);
  }
  std::string summary() { return read("zvfuzz-report/summary.md"); }
  std::string xpath(const std::string& query, const std::string& file) {
    return expect(0, "printf %s \"$(xmllint --xpath '" + query + "' " + file + ")\"").out;
  }

  // The leak's program, under a name that each format must escape, and a file that does not parse.
  void replay_awkward_files() {
    expect(2, R"sh(
      zvfuzz run --fault leak --time 2 --jobs 1 --sarif run.sarif || true
      mkdir in && echo '<?php $a = ;' >in/bad.php && echo '<?php $a = 1;' >in/good.php
      cp "$(find .zvfuzz -name program.php -print -quit)" in/$'<b>&"```\n# \x01\xff.php'
      zvfuzz repro --fault leak in --junit out/r.xml --sarif out/r.sarif --markdown out/r.md)sh");
  }
};

TEST_F(Job, AFindingFailsItWithTheGuiltyLineInTheSummary) {
  change(1, "--fault leak --time 2 --jobs 1");
  const std::string guilty =
      expect(0, "tail -qn 1 zvfuzz-report/faults/leak/findings/*/program.php | head -n 1").out;
  EXPECT_THAT(summary(), HasSubstr("The guilty statement:\n\n    " + guilty));
  EXPECT_EQ(read("step.md"), summary());
  EXPECT_EQ(xpath("string(//failure/@type)", "zvfuzz-report/fuzz.xml"), "leak");
  EXPECT_THAT(read("zvfuzz-report/fuzz.sarif"), HasSubstr("\"uri\":\"zvfuzz-report/faults/leak/findings/"));
}

TEST_F(Job, ItResumesFromItsCacheAndOutlivesADamagedOne) {
  change(0, "--time 2");
  EXPECT_THAT(summary(), HasSubstr("no cached corpus"));
  expect(0, "mv zvfuzz-report first");
  change(0, "--time 2");
  EXPECT_THAT(summary(), Not(HasSubstr("cached corpus")));
  EXPECT_THAT(sh("diff -r first/corpus zvfuzz-report/corpus").out, Not(HasSubstr("Only in first")));

  expect(0, "rm -r zvfuzz-report && truncate --size 2000 .zvfuzz-cache/corpus.tar.gz");
  change(0, "--time 2");
  EXPECT_THAT(summary(), HasSubstr("damaged"));
  expect(0, "tar -tzf .zvfuzz-cache/corpus.tar.gz | grep -q corpus/table/");
}

TEST_F(Job, FuzzingThatNeverRanFailsIt) {
  expect(0, "rm prefix/bin/zvfuzz-table && ln -s /bin/true prefix/bin/zvfuzz-table");
  change(2, "--time 2");
  EXPECT_THAT(summary(), HasSubstr("could not do the job"));
  EXPECT_THAT(read("zvfuzz-report/fuzz.sarif"), HasSubstr("\"executionSuccessful\":false"));
  EXPECT_THAT(change(2, "--time soon").err, HasSubstr("whole number of seconds"));
}

TEST_F(Job, TheNightlyOneHuntsFaultsAndKeepsAPrunedCorpus) {
  expect(0, R"(
    rm -r prefix/lib/zvfuzz/faults/{dangling-string,double-free,wrong-order}
    prefix/share/zvfuzz/ci/nightly.sh --time 2 --table prefix/bin/zvfuzz-table
    test -s zvfuzz-report/coverage.html
    tar -tzf .zvfuzz-cache/corpus.tar.gz | grep -q tables/zvfuzz-table/corpus/table/)");
  EXPECT_THAT(summary(), HasSubstr("found 1 of 1"));
  EXPECT_THAT(summary(), HasSubstr("kept "));
}

TEST_F(Job, ReportsKeepOddFileNamesAsText) {
  replay_awkward_files();
  EXPECT_EQ(xpath("concat(//@tests, //@failures, //@errors)", "out/r.xml"), "311");
  EXPECT_THAT(xpath("string(//testcase[failure]/@name)", "out/r.xml"), HasSubstr("<b>&\""));
  EXPECT_THAT(read("out/r.sarif"), HasSubstr("in/%3Cb%3E%26%22%60%60%60%0A%23%20%01%FF.php"));
  expect(1, "grep -v '^    ' out/r.md | grep -F -e '<b>' -e '.php'");
}

TEST_F(Job, ARunThatCannotStartLeavesNoEarlierSuccess) {
  expect(2, R"(echo '<?php $a = 1;' >good.php
               zvfuzz repro good.php --junit r.xml
               zvfuzz repro --fault no-such good.php --junit r.xml)");
  EXPECT_EQ(xpath("string(//@errors)", "r.xml"), "1");
}

TEST_F(Job, SarifIsValidAgainstItsSchema) {
  if (!std::filesystem::exists(ZVFUZZ_BINARY_DIR "/sarif-schema.json")) GTEST_SKIP() << ".ci/run fetches it";
  replay_awkward_files();
  const std::string validate = R"(/usr/bin/python3 -m jsonschema "$BUILD/sarif-schema.json" -i )";
  expect(0, validate + "run.sarif -i out/r.sarif");
  expect(1, "sed s/startLine/line/ run.sarif >wrong.sarif; " + validate + "wrong.sarif");
}

}  // namespace
}  // namespace zvfuzz
