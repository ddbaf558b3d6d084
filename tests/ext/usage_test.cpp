// The manual's walk-through, the options, and bad input.
#include "tests/ext/ext_test.hpp"

namespace zvfuzz {
namespace {

TEST_F(Ext, TheWalkThroughFindsTheLeakAndShowsItFixed) {
  const Ran found =
      expect(1, R"(cp -r "$SOURCE/examples/php_extension" hello; zv ext hello --time 1 --jobs 1)");
  EXPECT_THAT(found.out, HasSubstr("leak: hello_world() leaks a block"));
  EXPECT_THAT(found.out, HasSubstr("made at   hello/hello.c:11"));
  EXPECT_THAT(found.out, HasSubstr("\n1 finding "));
  expect(0, R"(diff -r "$SOURCE/examples/php_extension" hello)");

  const std::string finding = ".zvfuzz/ext/hello-*/findings/leak-hello_world";
  expect(1, "zv repro " + finding + "/program.php");
  expect(1, "compile hello/hello.c; run_phpt ./hello.so " + finding + "/test.phpt");
  expect(0, R"(grep '^sed -i' "$SOURCE/docs/extensions.md" | bash)");
  EXPECT_EQ(expect(0, "zv repro " + finding + "/program.php").out, "1 input passed.\n");
  EXPECT_THAT(expect(0, "compile hello/hello.c; run_phpt ./hello.so " + finding + "/test.phpt").out,
              HasSubstr("PASS leak-hello_world"));
  EXPECT_THAT(expect(0, "zv ext hello --time 1 --jobs 1").out, HasSubstr("No findings"));
}

TEST_F(Ext, MinShrinksAProgramThatThenNamesItsExtension) {
  write("long.php",
        "<?php\n$a = good_upper('abc');\n$b = [$a, 7 => $a, 'x' => 1];\ngood_keys($b);\n"
        "$c = bad_moved_pointer($b);\ngood_cache($c);\n");
  expect(1, R"(zv min long.php --ext "$PLANTED" -o short.php)");
  EXPECT_THAT(read("short.php"), HasSubstr("bad_moved_pointer("));
  EXPECT_THAT(read("short.php"), Not(HasSubstr("good_")));
  EXPECT_THAT(expect(1, "zv repro short.php").out, HasSubstr("mismatch-bad_moved_pointer-argument"));
  if (has_sandbox())
    EXPECT_THAT(expect(0, "zvfuzz show short.php --as phpt").out, HasSubstr("zv_check_state("));
}

TEST_F(Ext, ADictionaryOrASeedSuppliesWhatCannotBeGuessed) {
  const std::string options = R"( "$PLANTED" --only hidden_leak)";
  expect(0, "zv ext" + options + " --time 0.5 --jobs 1 --seed 1");
  write("words", "\xEF\xBB\xBF# saved on Windows\r\nphrase=\"open sesame, and be quick about it\"\r\n");
  expect(1, "fuzz_until 1" + options + " --dict words");
  write("seed.php", "<?php hidden_leak('open sesame, and be quick about it');");
  expect(1, "zv ext" + options + " --seeds seed.php --time 0.1 --jobs 1 --work other");
}

TEST_F(Ext, ABuiltInExtensionIsChosenByName) {
  if (!has_sandbox()) GTEST_SKIP() << "no sandbox here";
  const Ran ran =
      expect(0, "zvfuzz ext json --skip 'json_last_*' --time 1 --jobs 1 --json | jq -r .functions[].name");
  EXPECT_THAT(ran.out, testing::StartsWith("json_encode\njson_decode\n"));
  EXPECT_THAT(ran.out, Not(HasSubstr("json_last_error")));
}

TEST_F(Ext, BadInputIsRefusedWithItsCause) {
  write("empty/readme", "");
  write("text.so", "not a library");
  write("words", "\"fine\"\nbare\n");
  write("seed.php", "<?php\n$a += 1;");
  write("nothing.c", "int nothing;");
  const auto refuses = [this](const std::string& arguments, const std::string& cause) {
    const Ran ran = expect(2, "zv ext " + arguments + " --time 1");
    EXPECT_THAT(ran.err, HasSubstr(cause));
    EXPECT_EQ(ran.out, "");
  };
  refuses("./missing", "./missing does not exist");
  refuses("./empty", "has no config.m4");
  refuses("no_such_extension", "is neither a folder with a config.m4, nor built into PHP");
  refuses("text.so", "is not a shared library");
  expect(0, "compile nothing.c");
  refuses("nothing.so", "cannot load nothing");
  refuses("json --only json_recode", "json has no function, class or method 'json_recode'");
  refuses("json --only json_encode --skip 'json_*'", "leave nothing to call");
  refuses("json --dict words", "words:2: expected one word in double quotes");
  refuses("json --dict missing", "cannot read missing");
  refuses("json --seeds seed.php", "seed.php:2:4: the operator '+=' is not supported");
  refuses("json --php ./missing", "missing");

  write("broken/config.m4", "PHP_ARG_ENABLE(broken)\nAC_MSG_ERROR([libbroken is needed])\n");
  refuses("broken", "libbroken is needed");
}

}  // namespace
}  // namespace zvfuzz
