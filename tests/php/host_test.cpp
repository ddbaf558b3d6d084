// `--php` as people use it: finding the installation, the host and its self-test, runs and their labels.
#include "tests/php/php_test.hpp"

namespace zvfuzz {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class PhpHost : public PhpTest {
 protected:
  void SetUp() override {
    PhpTest::SetUp();
    write("sound.php", "<?php\n$a = ['k' => 'v'];\n$b = $a;\n$b[] = new Node;\n");
  }

  // An installation that is the system's, but for what its `php` says of itself.
  void pretend(const std::string& flags, const std::string& version) {
    write("bin/php", "#!/bin/sh\nprintf '%s' '" + flags + version + " '\"$PWD/bin/php\"\n");
    expect_status(0, "chmod +x bin/php");
  }

  // Fuzzes with that file in the corpus, and returns the report of the finding with that signature.
  std::string report_for(const std::string& file, const std::string& signature) {
    const std::string folder = ".zvfuzz/php-" + php_version();
    const std::string failing = folder + "/corpus/table.failing";
    expect_status(0,
                  "mkdir -p " + failing + " && zvfuzz show --as bytes " + file + " >" + failing + "/input");
    expect_status(1, R"(zvfuzz run table --php "$PHP" --no-known --no-seeds --time 0.1 --jobs 1 --seed 1)");
    expect_status(0, "cp " + folder + "/findings/" + signature + "/test.phpt .");
    return read(folder + "/findings/" + signature + "/report.txt");
  }

  std::string report_for(const std::string& difference) {
    return report_for("\"$SOURCE\"/fuzz/known/differences/" + difference + ".php", "mismatch-" + difference);
  }

  // With a copy of the run-tests.php that comes with PHP's headers, as it writes beside itself.
  Ran run_phpt() {
    return sh(R"sh(cp "$(php-config --extension-dir)/build/run-tests.php" .
                   ln -sf "$(command -v "$PHP")" php  # it cannot quote a path
                   NO_INTERACTION=1 php -n run-tests.php -n -p ./php --no-color test.phpt)sh");
  }

  // The launcher of a copy of the host starts with that line.
  Ran run_with_broken_host(const std::string& line) {
    expect_status(0, "zvfuzz repro --php php sound.php");
    return expect_status(2, "mkdir -p cache/zvfuzz && cp -a \"$XDG_CACHE_HOME\"/zvfuzz/php-" + php_version() +
                                "-* cache/zvfuzz && sed -i '2i " + line +
                                "' cache/zvfuzz/*/zend/zvfuzz-php && " +
                                "XDG_CACHE_HOME=$PWD/cache zvfuzz run --php php --time 1");
  }
};

TEST_F(PhpHost, IsBuiltOnceForPhpConfigAndThePhpBesideIt) {
  expect_status(0, "zvfuzz repro --php php-config sound.php");
  for (const std::string php : {"php", "php-config", "\"$(php-config --php-binary)\""}) {
    const Ran ran = expect_status(0, "zvfuzz repro --php " + php + " sound.php");
    EXPECT_EQ(ran.out, "1 input passed.\n");
    EXPECT_THAT(ran.err, Not(HasSubstr("Building the host")));
  }
}

TEST_F(PhpHost, RunsInAPhpThatBringsAnOlderStandardLibrary) {
  expect_status(0, R"(
    set -e
    export XDG_CACHE_HOME=$PWD/cache
    zvfuzz repro --php php sound.php
    echo 'GLIBCXX_3.4 {};' >versions
    clang-22 -shared -x c /dev/null -Wl,--version-script=versions -o libstdc++.so.6
    LD_LIBRARY_PATH=$PWD cache/zvfuzz/*/zend/zvfuzz-php -runs=10)");
}

TEST_F(PhpHost, PassesTheSeedsAndCases) {
  expect_status(0, R"(zvfuzz repro --php php "$SOURCE"/corpus/*/ "$SOURCE"/tests/cases/*.php)");
}

TEST_F(PhpHost, RunsCollidingKeysButNotEnoughToHang) {
  write("few.php", "<?php zv_fill($a, 4096, 0, 1048576); zv_fill($b, 50000, 0, 3);");
  write("many.php", "<?php zv_fill($a, 100000, 0, 1048576); zv_fill($b, 70000, '-3', 4294967296);");
  EXPECT_THAT(expect_status(0, "zvfuzz repro --php php few.php").err, Not(HasSubstr("skipped")));
  EXPECT_THAT(expect_status(0, "zvfuzz repro --php php many.php").err, HasSubstr("skipped 2 statements"));
}

// PHP's own handler would end the process in the middle of an input.
TEST_F(PhpHost, StopsBetweenInputsWhenAsked) {
  expect_status(0, "zvfuzz repro --php php sound.php");
  const Ran ran =
      sh(R"sh("$XDG_CACHE_HOME"/zvfuzz/php-"$(php -r 'echo PHP_VERSION;')"-*/zend/zvfuzz-php -seed=1 2>log &
                          until grep -qs INITED log || ! kill -0 $!; do sleep 0.02; done
                          kill -USR1 $! && wait $!)sh");
  EXPECT_EQ(ran.status, 0) << ran << read("log");
}

TEST_F(PhpHost, SaysWhatToInstallForMissingHeaders) {
  pretend("--", "8.3.1");
  EXPECT_THAT(expect_status(2, "zvfuzz run --php bin/php").err, ContainsRegex("no php-config.*php8.3-dev"));
  // Those of another version do not count.
  expect_status(0, R"sh(ln -s "$(command -v php-config)" bin/php-config)sh");
  pretend("--", "8.3.999");
  EXPECT_THAT(expect_status(2, "zvfuzz run --php bin/php").err,
              ContainsRegex("no headers of version 8.3.999.*php8.3-dev"));
}

TEST_F(PhpHost, RefusesOtherBuildsByName) {
  for (const auto& [flags, version, what] : std::to_array<std::array<std::string, 3>>({
           {"D-", "8.2.0", "a debug build"},
           {"-Z", "8.2.0", "a thread-safe build"},
           {"--", "7.3.33", "PHP 7.3.33, outside 7.4 to 8.5"},
           {"--", "9.0.0", "PHP 9.0.0, outside 7.4 to 8.5"},
           {"hello", "", "neither PHP's command line nor a php-config"},
       })) {
    pretend(flags, version);
    EXPECT_THAT(expect_status(2, "zvfuzz run --php bin/php").err, HasSubstr(what));
  }
}

TEST_F(PhpHost, IsNotNeededForTheRuntime) {
  expect_status(0, "PATH=$BUILD/bin zvfuzz run all --time 0.5 --jobs 1");
  EXPECT_THAT(expect_status(2, "PATH=$BUILD/bin zvfuzz run --php php-config").err, HasSubstr("php-config"));
}

TEST_F(PhpHost, FailsItsSelfTestWithoutFeedback) {
  EXPECT_THAT(run_with_broken_host("export ZVFUZZ_PLAIN=1").err, HasSubstr("no feedback arrives"));
}

TEST_F(PhpHost, FailsItsSelfTestIfALeakGoesUnseen) {
  EXPECT_THAT(run_with_broken_host("unset ZVFUZZ_PLANT").err, HasSubstr("a planted leak goes unseen"));
}

TEST_F(PhpHost, FailsItsSelfTestIfAUseAfterFreeGoesUnseen) {
  EXPECT_THAT(run_with_broken_host("export ASAN_OPTIONS=symbolize=0:allow_user_poisoning=0").err,
              HasSubstr("a planted use after free goes unseen"));
}

TEST_F(PhpHost, ShowsTheShareOfInputsExcused) {
  const Ran ran = sh("zvfuzz run iterate --php php --time 2 --jobs 1 --seed 1");
  EXPECT_THAT(ran.out, ContainsRegex("excused\niterate .* [0-9.]+%\n"));
}

TEST_F(PhpHost, ConfirmsABugInAPlainScript) {
  const std::string report = report_for("separation-rewinds-pointer");
  EXPECT_THAT(report, HasSubstr("GH-23617"));
  EXPECT_THAT(report, HasSubstr("confirmed in a plain script"));
  EXPECT_THAT(run_phpt().out, ContainsRegex("Tests failed +: +1 "));
}

TEST_F(PhpHost, ConfirmsADanglingReadWithoutZendsAllocator) {
  EXPECT_THAT(report_for("\"$SOURCE\"/fuzz/known/differences/unset-uses-freed-object.php",
                         "undefined-behaviour-erase-segv"),
              ContainsRegex("confirmed in a plain script.* with USE_ZEND_ALLOC=0"));
}

TEST_F(PhpHost, LabelsWhatOnlyTheCApiReaches) {
  if (!use_release("8.5.9")) GTEST_SKIP() << "older versions have a like bug that the script meets";
  EXPECT_THAT(report_for("clean-leaves-loop"), HasSubstr("reachable only through the C API"));
  EXPECT_THAT(run_phpt().out, ContainsRegex("Tests passed +: +1 "));
}

TEST_F(PhpHost, LabelsWhatOnlyTheAuditSees) {
  write("garbage.php", R"(<?php $a = new Record; $a->tags = new Node;
                          zv_on_destruct($a->tags, '$a = 0; gc_collect_cycles();'); $a->tags = $a;)");
  EXPECT_THAT(report_for("garbage.php", "leak-nested-collection-leaves-garbage"), HasSubstr("by the audit"));
  EXPECT_THAT(run_phpt().out, ContainsRegex("Tests passed +: +1 "));
}

// The teardown of such a prefix runs the program again, unwatched.
TEST_F(PhpHost, NamesAFreedBlockAfterTheEngineHasMadeSomethingToKeep) {
  write("dangling.php", R"(<?php var_dump(1.5); $a = [0, 0, 0, 0, 0, 0, 0, 0, 0]; zv_cursor_open(0, $a);
                           array_splice($a, 0, 4294967296); $a['k'] = 0; $a = 0;)");
  EXPECT_THAT(expect_status(1, R"(zvfuzz repro --php "$PHP" --no-known dangling.php)").out,
              HasSubstr("$a = 0;  // freed here"));
}

TEST_F(PhpHost, ShrinksWithMin) {
  write("long.php",
        "<?php $x = 'pad'; $a = [5, 6]; end($a); $y[] = $x; next($a); $b = $a; $a[] = 1; $z = 2;");
  expect_status(0, "zvfuzz min --php php long.php");
  const Ran ran = expect_status(1, "zvfuzz min --php php --no-known long.php");
  EXPECT_THAT(ran.err, HasSubstr("mismatch-separation-rewinds-pointer"));
  EXPECT_LE(std::ranges::count(ran.out, ';'), 4) << ran;
}

}  // namespace
}  // namespace zvfuzz
