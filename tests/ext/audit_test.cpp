// What the audit finds in tests/ext/planted, and what it leaves alone.
#include <map>
#include <set>

#include "tests/ext/ext_test.hpp"

namespace zvfuzz {
namespace {

// By function, words that the message of its finding must hold.
using Mistakes = std::map<std::string, std::string>;

// One for each kind.
const Mistakes main_mistakes{
    {"bad_leak", "leaks a block"},
    {"bad_leak_on_error", "leaks an array"},
    {"bad_missing_addref", "of $input without an addref"},
    {"bad_extra_addref", "$input[1] that is never released"},
    {"bad_double_release", "releases the string $input without owning"},
    {"bad_dangling_string", "after it was freed"},
    {"bad_dangling_slot", "after it was freed"},
    {"bad_changed_string", "changes the string $input"},
    {"bad_moved_pointer", "moves the internal pointer of the array $input"},
    {"bad_kept", "past the end of the request"},
    {"bad_return_type", "returns false, but declares string"},
    {"bad_crash", "crashes"},
    {"bad_hang", "is still running"},
};

// These take a certain argument, or more than one call.
const Mistakes further_mistakes{
    {"bad_leak_on_option", "leaks a string"},
    {"bad_persistent_leak", "malloc"},
    {"bad_double_free", "a second time"},
    {"bad_changed_element", "changes the array $input[0]"},
    {"bad_unseparated", "changes the array $array"},
    {"bad_overflow", "past its end"},
    {"bad_decode", "leaks a string"},
    {"bad_borrowed", "keeps a pointer to the string $input"},
    {"bad_set_label", "so good_label() uses it"},
    {"bad_stale", "keeps a pointer past the end of the request"},
    {"BadBox::clear", "leaks"},
    {"Note::__construct", "leaks a block"},
    {"Note::badWrite", "keeps a pointer to the string $value"},
    {"Note::badLength", "leaks a block"},
};

class Audit : public Ext {
 protected:
  // The correct functions are fuzzed beside them.
  void expect_to_find(const Mistakes& mistakes, const std::string& options) {
    std::string only = "good_*,GoodBox,BadBox::set";
    if (mistakes.contains("Note::badWrite")) only += ",Note::read";
    for (const auto& [function, words] : mistakes) only += "," + function;
    write("functions", std::to_string(mistakes.size()));
    expect(1, R"sh(fuzz_until "$(<functions)" "$PLANTED" --only ')sh" + only + "' " + options);

    std::istringstream lines(expect(0, R"(jq -r '.findings[] | .function, .message' summary.json)").out);
    std::set<std::string> found;
    for (std::string function, message; std::getline(lines, function) && std::getline(lines, message);) {
      ASSERT_TRUE(mistakes.contains(function)) << "a false alarm: " << message;
      EXPECT_THAT(message, HasSubstr(mistakes.at(function)));
      found.insert(function);
    }
    for (const auto& [function, words] : mistakes) EXPECT_TRUE(found.contains(function)) << function;
  }

  // In calls, which no load changes: at half the 100,000 a second that a cheap function gets.
  void expect_within_ten_seconds() {
    EXPECT_LT(std::stoul(expect(0, "jq .targets[0].operations summary.json").out), 500'000U);
  }
};

TEST_F(Audit, FindsEachKindOfMistake) {
  expect_to_find(main_mistakes, "");
  expect_within_ten_seconds();
  const std::string report =
      expect(0, "cat .zvfuzz/ext/*/findings/use-after-free-bad_dangling_string/report.txt").out;
  const std::string line = expect(0, R"(grep -n '// dangles' "$PLANTED/bad.h" | cut -d: -f1)").out;
  EXPECT_THAT(report, HasSubstr("planted/bad.h:" + line));

  // Each is saved as a few lines that replay, and a test that fails in a PHP that knows nothing of zvfuzz.
  EXPECT_EQ(expect(0, "grep -c ';$' .zvfuzz/ext/*/findings/*/program.php | grep -vc ':[1-4]$' || true").out,
            "0\n");
  EXPECT_THAT(expect(1, "zv repro .zvfuzz/ext/*/findings/{leak,refcount,mismatch}-*/program.php").out,
              HasSubstr("0 inputs passed, 8 failed"));
  const Ran tests = expect(1, R"(
    compile "$PLANTED/planted.c"
    cd .zvfuzz/ext/*/findings
    run_phpt ../../../../planted.so {leak-bad_leak*,refcount-*,double-free-*,mismatch-*,undefined-*}/test.phpt)");
  EXPECT_THAT(tests.out, testing::ContainsRegex("Tests failed +: +9 ")) << tests;
}

TEST_F(Audit, FindsEachKindOfMistakeInTheNewestPhp) {
  if (!std::filesystem::exists(ZVFUZZ_BINARY_DIR "/php-8.5.9")) GTEST_SKIP() << "PHP 8.5.9 is not installed";
  if (std::string_view(ZVFUZZ_BINARY_DIR).contains(' '))
    GTEST_SKIP() << "phpize refuses a PHP whose path has a space";
  expect_to_find(main_mistakes, R"(--php "$BUILD/php-8.5.9/bin/php-config")");
  expect_within_ten_seconds();
}

TEST_F(Audit, BlamesTheCallThatMadeTheMistake) { expect_to_find(further_mistakes, ""); }

TEST_F(Audit, LeavesCorrectFunctionsAloneAndSaysHowFarEachGot) {
  const Ran ran = expect(0, R"(zv ext "$PLANTED" --only 'good_*,GoodBox' --time 4 --jobs 1 --seed 1)");
  EXPECT_THAT(ran.out, HasSubstr("No findings"));
  EXPECT_THAT(ran.out, testing::ContainsRegex("good_cache +[1-9][0-9,]* +[1-9]"));
  EXPECT_THAT(ran.out, testing::ContainsRegex("Never got past parameter parsing: .*good_unreachable"));
  EXPECT_THAT(ran.out, Not(HasSubstr("bad_")));
  EXPECT_THAT(ran.out, Not(HasSubstr("is not built with")));
}

TEST_F(Audit, AStalePointerToALeakedValueDoesNotTakeTheBlame) {
  write("after.php", "<?php $a = bad_extra_addref([0, 'leaked']); good_last($a);");
  write("before.php", "<?php $a = [0, 'leaked']; good_last($a[1]); bad_extra_addref($a);");
  for (const std::string program : {"after.php", "before.php"}) {
    EXPECT_THAT(expect(1, R"(zv repro --ext "$PLANTED" )" + program).out,
                HasSubstr("bad_extra_addref() takes a count on the string $input[1]"));
  }
}

TEST_F(Audit, ABugOfPhpsOwnIsNotLaidToTheExtension) {
  const std::string cycle = "<?php $a = (object) 0; $a->a = $a; $b = clone $a; ";
  write("alone.php", cycle + "$a = null; gc_collect_cycles();");
  const Ran alone = sh(R"(source "$SOURCE/tests/ext/functions.sh"; zv repro --ext "$PLANTED" alone.php)");
  if (alone.status == 0) GTEST_SKIP() << "this PHP does not lose a cloned cycle";
  EXPECT_THAT(alone.out, HasSubstr("leak: PHP itself leaks"));
  write("seed.php", cycle + "$a = good_upper('a'); gc_collect_cycles();");
  expect(0, R"(zv ext "$PLANTED" --only good_upper --seeds seed.php --time 0.1 --jobs 1)");
}

TEST_F(Audit, AFatalErrorOrAHugeAllocationEndsOneInput) {
  write("seeds/fatal.php", "<?php good_fatal(3);");
  write("seeds/huge.php", "<?php good_repeat(1000000000000);");
  const Ran ran = expect(0, R"(
    zv ext "$PLANTED" --only good_fatal,good_repeat --seeds seeds --time 1 --jobs 1 --json |
      jq -c '[.functions[] | .cut_short > 0 and .parsed > .cut_short]')");
  EXPECT_EQ(ran.out, "[true,true]\n");
}

TEST_F(Audit, WithoutInstrumentationItStillSeesCountsAndSaysWhatItCannot) {
  expect(1, R"(compile "$PLANTED/planted.c"
               fuzz_until 3 ./planted.so --only 'bad_leak,bad_missing_addref,bad_double_release,good_keys')");
  EXPECT_EQ(expect(0, "jq -r '.findings[].kind' summary.json | sort | xargs").out,
            "double-free leak refcount\n");
  EXPECT_THAT(expect(0, "jq .limits summary.json").out, HasSubstr("planted is not built with ASan"));
}

}  // namespace
}  // namespace zvfuzz
