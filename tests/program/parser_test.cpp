// The text form: what people type, and what is refused by name.
#include <gtest/gtest.h>

#include "tests/program/text_support.hpp"

namespace zvfuzz {
namespace {

using namespace std::string_literals;
using Pairs = std::initializer_list<std::pair<std::string, std::string>>;

// The canonical text, or the error.
std::string read(const std::string& text) {
  try {
    return one_line(parse(text, "f").program);
  } catch (const InputError& error) {
    return error.what();
  }
}

void expect_read_as(Pairs cases) {
  for (const auto& [text, expected] : cases) EXPECT_EQ(read(text), expected) << text;
}

void expect_refused(Pairs cases) {
  for (const auto& [text, start] : cases)
    EXPECT_EQ(read(text).substr(0, start.size() + 2), "f:" + start) << read(text);
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Parser, ReadsFilesAsEditorsSaveThem) {
  for (const char* text : {
           "<?php\n$a = 1;\n$b = 2;\n",
           "\xEF\xBB\xBF<?php\r\n\r\n$a = 1;\r\n$b = 2;\r\n?>\r\n",
           "<?php\r// old Mac\r$a = 1;\r$b = 2;",
           "#!/usr/bin/env php\n<?PHP $a=1;$b=2 ?>",
           "\n\n<?php /* caf\xE9 */ $a\t= # \xC3\xA9\n 1;; /** x */ $b = 2; // done ?>\n",
           "<?php $a = 1 ?>\n<?php $b = 2;",
           "$a = 1; $b = 2;",
       }) {
    EXPECT_EQ(read(text), "$a = 1; $b = 2;") << text;
  }
}

TEST(Parser, ReadsOtherSpellings) {
  expect_read_as({
      {"$a = ARRAY(NULL, True, \\false, 'k' => array(),);", "$a = [null, true, false, 'k' => []];"},
      {"UnSet($a, $b[0]->c,); Count($a,);", "unset($a); unset($b[0]->c); count($a);"},
      {"$a =& $b[]; $a = ( INTEGER )($b); (boolean) 1; (double) 1; (binary) 1;",
       "$a = &$b[]; $a = (int) $b; (bool) 1; (float) 1; (string) 1;"},
      {"$a = NEW \\stdClass(); CLONE($a); $a->list->print(1); Ds\\Map::new();",
       "$a = new stdClass; clone $a; $a->list->print(1); Ds\\Map::new();"},
      {"${$a} = $$$b[0]; ${$a[0]}->$b[1] .= 1;", "$$a = ${$$b}[0]; ${$a[0]}->$b[1] .= 1;"},
      {"zv_on_destruct($a, \"unset(\\$b, \\$this->next); \\$c = 'it';\");",
       "zv_on_destruct($a, 'unset($b); unset($this->next); $c = \"it\";');"},
  });
}

TEST(Parser, ABackslashNamesPhpsFunctionRatherThanTheOperation) {
  EXPECT_EQ(parse("\\sort($a, 2);").program.statements.at(0).op, Op::call);
  expect_read_as({{"\\sort($a, 2); \\strtok($a);", "\\sort($a, 2); strtok($a);"}});
}

TEST(Parser, ReadsNumbersAsPhpDoes) {
  expect_read_as({
      {"[0x1F, 0B11, 017, 0o17, 1_000, 0, 00, -0];", "[31, 3, 15, 15, 1000, 0, 0, 0];"},
      {"[1., .5, 1e3, 1_0.2_5E-1, 017.5, 09e1, -0.0, 1e999];",
       "[1.0, 0.5, 1000.0, 1.025, 17.5, 90.0, -0.0, INF];"},
      {"[9223372036854775807, 9223372036854775808, -9223372036854775808];",
       "[PHP_INT_MAX, 9.223372036854776e+18, -9.223372036854776e+18];"},
      {"[- -1, +1, -PHP_INT_MAX, -PHP_INT_MIN, -INF, -NAN];",
       "[1, 1, -9223372036854775807, 9.223372036854776e+18, -INF, NAN];"},
      {"1 . 2; 1 + -2;", "1 . 2; 1 + -2;"},
  });
}

TEST(Parser, ReadsStringsAsPhpDoes) {
  expect_read_as({
      {R"('a\'b\\c\n$d';)", R"('a\'b\\c\\n$d';)"},
      {R"("\x41\X4\101\400\0\e\q\$a $ {} $1 \"";)", R"("A\x04A\x00\x00\x1b\\q\$a \$ {} \$1 \"";)"},
      {R"("\u{41}\u{e9}\u{20AC}\u{1F600}\u\xg";)", R"("A\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80\\u\\xg";)"},
      {"'two\r\nlines ?> // \0';"s, R"("two\x0d\nlines ?> // \x00";)"},
  });
}

TEST(Parser, RefusesPhpOutsideTheSubsetByName) {
  expect_refused({
      {"<?php\nforeach ($a as $b) {}", "2:1: 'foreach' is not supported"},
      {"echo $a;", "1:1: 'echo' is not supported"},
      {"declare(strict_types=1);", "1:1: 'declare' is not supported"},
      {"$a = fn() => 1;", "1:6: 'fn' is not supported"},
      {"$a += 1;", "1:4: the operator '+=' is not supported"},
      {"$a = -1 ** 2;", "1:9: the operator '**' is not supported"},
      {"$a = --1;", "1:6: the operator '--' is not supported"},
      {"$a = $b and $c;", "1:9: the operator 'and' is not supported"},
      {"@$a[0];", "1:1: the operator '@' is not supported"},
      {"$a = $b = 1;", "1:9: assignment is only supported once"},
      {"[$a, $b] = $c;", "1:10: assignment is only supported once"},
      {"$a = 1 + 2 + 3;", "1:12: a second operation"},
      {"var_dump(count($a));", "1:10: a second operation"},
      {"$a[] = [new Node];", "1:9: a second operation"},
      {"$a = -$b;", "1:6: a sign is only supported before a number"},
      {"$a = [&$b];", "1:7: '&' is only supported"},
      {"$a = [$k => 1];", "1:7: only a scalar literal is supported as a key"},
      {"$a[$b[0]] = 1;", "1:6: only a scalar literal or a plain variable"},
      {"$a->{'b'} = 1;", "1:5: only a name or a plain variable"},
      {"array_merge(...$a);", "1:13: unpacking"},
      {"count(value: $a);", "1:7: labels and named arguments"},
      {"$f($a);", "1:3: calling a value"},
      {"$a = Record::NAME;", "1:12: static properties and class constants"},
      {"$a = new class {};", "1:10: 'class' is not supported here"},
      {"$a = SORT_STRING;", "1:6: the constant SORT_STRING"},
      {"$a = (unset) $b;", "1:6: the (unset) cast"},
      {"$a = \"x$b\";", "1:8: string interpolation"},
      {"$a = \"{$b}\";", "1:7: string interpolation"},
      {"$a = <<<X\nX;", "1:6: heredocs"},
      {"#[Pure]\n$a = 1;", "1:1: attributes"},
      {"$a = 089;", "1:6: a number that starts with 0 is octal"},
      {"$a = 0xFFFFFFFFFFFFFFFF;", "1:6: a hexadecimal, octal or binary number past"},
      {"$a = $_GET;", "1:6: the superglobal $_GET"},
  });
}

TEST(Parser, HoldsStatementsToTheOperationTable) {
  expect_refused({
      {"$a = $b[];", "1:6: [] is only supported in what is assigned"},
      {"next($a[]);", "1:6: [] is only supported in what is assigned"},
      {"sort($a, 2);", "1:10: sort is only supported with 1 argument"},
      {"substr($a);", "1:1: substr is only supported with 2 to 3 arguments"},
      {"next([1]);", "1:6: the array of next must be a variable"},
      {"zv_free(4);", "1:9: the block of zv_free must be an integer literal from 0 to 3"},
      {"$n = gc_collect_cycles();", "1:1: using the result of gc_collect_cycles"},
      {"$this->a = 1;", "1:1: $this is only supported in a zv_on_destruct script"},
      {"zv_on_destruct($a, '$b = 1; $this = 1;');", "1:29: in a script: $this cannot be assigned"},
      {"zv_on_destruct($a, 'zv_enter();');", "1:21: in a script: zv_enter is not supported"},
  });
}

TEST(Parser, NamesWhatIsWrongWithAFile) {
  expect_refused({
      {"\xFF\xFE<\0?\0"s, "1:1: UTF-16"},
      {"Title\n<?php $a = 1;", "1:1: text outside <?php"},
      {"<?php $a = 1; ?>\nThanks", "2:1: text outside <?php"},
      {"<? $a = 1;", "1:1: this tag is not supported"},
      {"$a =\u00A01;", "1:5: a no-break space"},
      {"$a = \u201Cb\u201D;", "1:6: curly quotes"},
      {"'\u00E9'; $gr\u00F6\u00DFe;", "1:9: the byte \"\\xc3\""},
      {"$a = 1;\x1B[2J", "1:8: the byte \"\\x1b\""},
      {"$a = 1\r\n$b = 2;", "2:1: expected ';' before '$b'"},
      {"$a = [1, 2", "1:11: expected ',' or ']' before the end"},
      {"$a = 'b;", "1:6: this string is never closed"},
      {"/* $a;", "1:1: this comment is never closed"},
  });
}

TEST(Parser, AcceptsUpToEachLimitAndNoFurther) {
  const auto nested = [](std::size_t depth) { return repeated("[", depth) + repeated("]", depth) + ";"; };
  const auto path = [](std::size_t steps) { return "$a" + repeated("[0]", steps) + ";"; };
  const auto script = [](std::size_t count) {
    return "zv_on_destruct($a, '1;" + repeated(" 1;", count - 1) + "');";
  };
  for (const std::string& text : {nested(max_nesting), path(max_path_steps), script(max_script_statements)}) {
    EXPECT_EQ(read(text), text);
  }
  EXPECT_EQ(parse(repeated("1;", max_input_size / 2)).positions.back().column, max_input_size - 1);
  expect_refused({
      {nested(500'000), "1:33: nesting deeper than 32"},
      {repeated("(", 500'000), "1:33: nesting deeper than 32"},
      {repeated("$", 500'000), "1:33: nesting deeper than 32"},
      {path(max_path_steps + 1), "1:51: a path of more than 16 steps"},
      {script(max_script_statements + 1), "1:69: in a script: more than 16 statements"},
      {std::string(max_input_size + 1, ' '), " a program larger than 1 MiB"},
  });
}

TEST(Parser, KeepsEachStatementsPlaceInTheFile) {
  std::string places;
  for (const Position& at : parse("<?php\r\n\r\n$a = 'x\ny'; unset($a,\n$b);\n\t$c;").positions) {
    places += std::to_string(at.line) + ":" + std::to_string(at.column) + " ";
  }
  EXPECT_EQ(places, "3:1 4:5 4:5 6:2 ");
}

}  // namespace
}  // namespace zvfuzz
