// `zvfuzz cov` and `zvfuzz prune`.
#include "tests/delivery/installed.hpp"

namespace zvfuzz {
namespace {

class GrownCorpus : public InstalledTest {
 protected:
  // The same corpus each time.
  void grow() {
    expect(0, R"(mkdir -p .zvfuzz/corpus/iterate
                 zvfuzz-iterate -seed=1 -runs=3000 -reload=0 .zvfuzz/corpus/iterate)");
  }
  std::size_t inputs() { return std::stoul(expect(0, "ls .zvfuzz/corpus/iterate | wc -l").out); }
  std::string missed() {
    expect(0, "zvfuzz cov iterate");
    return read(".zvfuzz/coverage-missed.txt");
  }
  void add_input(const std::string& name, const std::string& code) {
    write("input.php", "<?php " + code);
    expect(0, "mkdir -p .zvfuzz/corpus/iterate && zvfuzz show input.php --as bytes >.zvfuzz/corpus/iterate/" +
                  name);
  }
};

TEST_F(GrownCorpus, CoverageFollowsTheInputs) {
  EXPECT_THAT(expect(2, "zvfuzz cov").err, HasSubstr("holds no corpus"));
  expect(0, "find prefix/share/zvfuzz/corpus -name '*.php' -delete");
  add_input("first", "$a[] = 1;");
  const std::size_t before = missed().size();
  EXPECT_THAT(read(".zvfuzz/coverage.html"), HasSubstr(R"("name":"array_pop","runs":0)"));

  add_input("second", "$a[] = 1; $b = $a; array_pop($a);");
  EXPECT_LT(missed().size(), before);
  // Packed, with 1 to 9 elements, and shared.
  EXPECT_THAT(read(".zvfuzz/coverage.html"),
              HasSubstr(R"("name":"array_pop","runs":1,"counts":[1,0,0,0,0,1,0,0,0,0,1,0,0,0])"));
}

TEST_F(GrownCorpus, ABrowserDrawsTheReport) {
  if (sh("command -v chromium").status != 0) GTEST_SKIP() << ".ci/run installs Chromium";
  add_input("first", "$a[] = 1;");
  const std::string page = expect(0, R"(
    zvfuzz cov >&2
    [[ $EUID -ne 0 ]] || as_root=--no-sandbox
    chromium --headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
      --disable-sync $as_root --user-data-dir=browser --dump-dom .zvfuzz/coverage.html)")
                               .out;
  for (const char* drawn :
       {"<polyline", "<th scope=\"row\">unset</th>", "<tr class=\"missed\"", "#include &lt;"}) {
    EXPECT_NE(page.find(drawn), std::string::npos) << drawn;
  }
}

TEST_F(GrownCorpus, PruningDropsInputsAndNoLineOrBranch) {
  grow();
  const std::size_t before = inputs();
  const std::string missed_before = missed();
  expect(0, "zvfuzz prune");
  EXPECT_LT(inputs(), before);
  EXPECT_EQ(missed(), missed_before);
}

TEST_F(GrownCorpus, PruningKeepsAnInputThatFails) {
  expect(1, R"(zvfuzz run --fault leak --time 2 --jobs 1 || true
               cd .zvfuzz/faults/leak && corpus=$(echo corpus/*/ | cut -d ' ' -f 1)
               for input in findings/*/input; do cp "$input" "$corpus/failing"; done
               zvfuzz prune --fault leak --work ../..)");
  expect(0, "test -f .zvfuzz/faults/leak/corpus/*/failing");
}

TEST_F(GrownCorpus, AnInterruptedPruneLosesNothing) {
  grow();
  const std::string missed_before = missed();
  for (const std::string signal : {"INT", "TERM", "KILL"}) {
    expect(0, "for delay in 0.05 0.2 0.5; do timeout -s " + signal + " $delay zvfuzz prune || true; done");
  }
  EXPECT_EQ(missed(), missed_before);
  expect(0, "zvfuzz prune");
}

}  // namespace
}  // namespace zvfuzz
