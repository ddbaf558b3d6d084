// The files of known differences, and the page of the manual that lists them.
#include "fuzz/known/catalogue.hpp"

#include <format>

#include "fuzz/known/conditions.hpp"
#include "tests/shell_test.hpp"

namespace zvfuzz {
namespace {

const std::string sound_file =
    "<?php\n// Summary: It differs.\n// Versions: 8.0 to 8.2\n// Verdict: bug\n// Condition: illegal-key\n"
    "// Shows: in a loop, as a leak\n$a = 0;\n";

TEST(Catalogue, ReadsEachFieldWithEitherLineEnding) {
  std::string with_crlf;
  for (const char letter : sound_file) with_crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const std::string& text : {sound_file, with_crlf}) {
    const Difference difference = parse_difference("name", text);
    EXPECT_EQ(difference.summary, "It differs.");
    EXPECT_TRUE(difference.shows_in_loop && difference.shows_as_leak && !difference.is_fatal);
    EXPECT_TRUE(difference.affects({8, 0}) && difference.affects({8, 2}));
    EXPECT_FALSE(difference.affects({7, 4}) || difference.affects({8, 3}));
  }
}

TEST(Catalogue, NamesTheFileAndWhatIsWrongWithIt) {
  for (const auto& [right, wrong, complaint] : std::to_array<std::array<std::string, 3>>({
           {"Summary", "Sumary", "no Summary"},
           {"8.0 to", "eight to", "not a PHP version"},
           {"8.0 to", "8.3 to", "Versions"},
           {"bug", "feature", "Verdict"},
           {"illegal-key", "always", "Condition"},
           {"as a leak", "anywhere", "Shows"},
       })) {
    const std::string text = std::string(sound_file).replace(sound_file.find(right), right.size(), wrong);
    EXPECT_THAT(
        [&] { parse_difference("odd-one", text); },
        testing::ThrowsMessage<std::runtime_error>(testing::ContainsRegex("odd-one: .*" + complaint)));
  }
}

TEST(Catalogue, UsesEveryCondition) {
  for (const std::string_view condition : condition_names) {
    EXPECT_NE(std::ranges::count(known_differences(), condition, &Difference::condition), 0) << condition;
  }
}

std::string differences_table(std::string_view verdict) {
  std::string table = "| Name | Versions | What PHP does |\n|---|---|---|\n";
  for (const Difference& it : known_differences()) {
    if (it.verdict != verdict) continue;
    const std::string last =
        it.last == it.first ? "" : std::format(" to {}.{}", it.last.major, it.last.minor);
    table += std::format("| [{0}](../fuzz/known/differences/{0}.php) | {1}.{2}{3} | {4}{5} |\n", it.name,
                         it.first.major, it.first.minor, last, it.summary,
                         it.upstream.empty() ? "" : std::format(" Reported as php-src {}.", it.upstream));
  }
  return table;
}

TEST(Catalogue, IsListedInTheManual) {
  const std::string manual = ZVFUZZ_SOURCE_DIR "/docs/php-differences.md";
  const std::string tables =
      std::format("## Bugs\n\n{}\n## Rules\n\n{}\n## Only through the C API\n\n{}", differences_table("bug"),
                  differences_table("rule"), differences_table("C API"));
  if (contents(manual).ends_with(tables)) return;
  const std::string fresh = ZVFUZZ_BINARY_DIR "/differences.md";
  std::ofstream(fresh) << tables;
  FAIL() << "replace the tables that end " << manual << " by those in " << fresh;
}

}  // namespace
}  // namespace zvfuzz
