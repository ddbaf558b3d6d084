// The printed text and the PHP exports, run by the installed php.
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>

#include "fuzz/export/experiment.hpp"
#include "fuzz/export/export.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/load.hpp"
#include "tests/program/text_support.hpp"

namespace zvfuzz {
namespace {

// Standard output and standard error.
std::string run_php(const std::string& script) {
  const std::string path = testing::TempDir() + "zvfuzz-export-" + std::to_string(getpid()) + ".php";
  std::ofstream(path, std::ios::binary) << script;
  setenv("ZVFUZZ_SCRIPT", path.c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed
  FILE* const php = popen("php -n \"$ZVFUZZ_SCRIPT\" 2>&1", "r");
  std::string output;
  for (int byte = 0; (byte = std::fgetc(php)) != EOF;) output += static_cast<char>(byte);
  pclose(php);
  std::filesystem::remove(path);
  return output;
}

Program program_of(const std::string& text) { return parse(text).program; }

std::string section(const std::string& phpt, const std::string& name) {
  const std::size_t start = phpt.find("\n--" + name + "--\n") + name.size() + 6;
  const std::size_t end = phpt.find("\n--", start);
  return phpt.substr(start, end == std::string::npos ? end : end + 1 - start);
}

// Returns the expectation.
std::string expect_passing_phpt(const std::string& text) {
  const std::string phpt = to_phpt(program_of(text), "a title");
  EXPECT_EQ(run_php(section(phpt, "FILE")), section(phpt, "EXPECT")) << text;
  return section(phpt, "EXPECT");
}

std::string refusal(const std::string& text) {
  try {
    return to_phpt(program_of(text), "");
  } catch (const ExportError& error) {
    return error.what();
  }
}

TEST(Printer, PhpCompilesWhateverIsDecoded) {
  std::string script = "<?php error_reporting(E_ALL & ~E_DEPRECATED);\n";
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    script += "eval(" + quote("return; " + one_line(decode(random_input(seed)))) + ");\n";
  }
  EXPECT_EQ(run_php(script + "echo 'compiled';"), "compiled");
}

TEST(Printer, PhpReadsEveryByteAndFloatBack) {
  std::string bytes = "{$a}${b}\\u{41}?>";
  for (int byte = 0; byte < 256; ++byte) bytes += {static_cast<char>(byte), '1'};
  EXPECT_EQ(run_php("<?php echo " + quote(bytes) + ";"), bytes);
  for (const double real : {0.1, -0.0, 1e15, 1e21, 5e-324, 1.7976931348623157e308}) {
    EXPECT_EQ(
        run_php("<?php $r = " + print(Scalar::of_real(real)) + "; if (is_float($r)) echo pack('d', $r);"),
        std::string(reinterpret_cast<const char*>(&real), sizeof real));
  }
}

TEST(Script, PrintsWhatPhpPrintsForEachCase) {
  for (const auto& entry : std::filesystem::directory_iterator(source_dir / "tests/cases")) {
    if (!is_text_file(entry.path())) continue;
    EXPECT_EQ(run_php(to_script(load_program(entry.path()).program)), run_php(contents_of(entry.path())))
        << entry.path();
  }
}

TEST(Script, MarksErrorsSilencesWarningsAndGoesOn) {
  EXPECT_EQ(run_php(to_script(
                program_of("$zv_error = 1; count(1); $a = $missing[0]; var_dump($zv_error, $argc);"))),
            "Error in statement 2\nint(1)\nNULL\n");
}

TEST(Script, CarriesASubclassWithItsParent) {
  EXPECT_EQ(run_php(to_script(program_of("$a = new Draft; var_dump($a->id);"))), "int(1)\n");
}

TEST(Script, CarriesOnlyWhatItUses) {
  const std::string script = to_script(program_of("$a = zv_nest(1, 2); new RECORD;"));
  for (const char* used : {"function zv_nest(", "class Record", "function zv_arity("})
    EXPECT_NE(script.find(used), std::string::npos) << used;
  for (const char* unused : {"zv_cursor", "class Node", "zv_report"})
    EXPECT_EQ(script.find(unused), std::string::npos) << unused;
}

TEST(Phpt, ShowsResultsPointersAndNextKeysWithoutAnyDump) {
  EXPECT_EQ(expect_passing_phpt("$a = [5 => 1, 9 => []]; next($a); $a[0][0][0]->b = 1; unset($a[0]);"),
            "1 array(2)\n2 array(0)\n3 error\n4 done\n"
            "4 $a array(2) (pointer 9, next 10; 9 (pointer NULL, next 0))\n"
            "  array(2) {\n    [5]=>\n    int(1)\n    [9]=>\n    array(0) {\n    }\n  }\nend done\n");
}

TEST(Phpt, KeepsStringsAsData) {
  const std::string text =
      R"($a = ["\n--EXPECT--\n" => "\r\n===DONE===\n?>\x00\xff %s \n"]; $n = "*/\n--FILE--"; $$n = 1; var_dump($a);)";
  expect_passing_phpt(text);
  std::istringstream lines(to_phpt(program_of(text), "title\n--SKIPIF--"));
  std::string sections;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("--") || line.starts_with("===")) sections += line;
    EXPECT_TRUE(std::ranges::all_of(line, [](char letter) { return letter >= ' ' && letter <= '~'; }))
        << line;
  }
  EXPECT_EQ(sections, "--TEST----DESCRIPTION----FILE----EXPECT--");
}

TEST(Phpt, RunsCursorsScriptsCallsAndRequests) {
  for (const char* text : {
           "$a = [1, 2]; zv_cursor_open(0, $a); zv_cursor_set(0, 'x'); $a[] = 3; zv_cursor_next(0); "
           "zv_cursor_get(0);",
           "$a = [0, 1, 2]; $a[0] = new Node; zv_on_destruct($a[0], '$k = zv_cursor_next(0);'); "
           "zv_cursor_open(0, $a);"
           "unset($a[0]); zv_cursor_next(0);",
           "$n = new Node; $p = 'next'; zv_on_destruct($n, '$this->$p = 1; $$p = $this; unset($p);'); "
           "unset($n);",
           "$n = new Node; $p = 'this'; zv_on_destruct($n, '$self = $$p; $is_set = isset($$p);'); unset($n);",
           "$n = new Node; zv_on_destruct($n, '$a[$a] = 1;'); unset($n); $b = NAN . $a;",
           "$g = [1]; zv_enter(); $y = new Node; $x = new Node; zv_global('g'); $g[] = 2; zv_leave(); "
           "zv_enter(); $z = 1;",
           "$r = zv_resource(); $a[$r] = new Node; zv_end_request(); $s = zv_resource(); (int) $s; "
           "zv_close($s); zv_close($s);",
           "zv_fill($a, 5000, 'k', -3); zv_drain($a, 9, 'k', -3); zv_add($a, 'k0', 1); zv_alloc(0, 9); "
           "zv_clear($b);",
       }) {
    expect_passing_phpt(text);
  }
}

TEST(Phpt, ShutsDownInTheModelsOrder) {
  // PHP would go by the order in which it compiled the variables, and by ids that it has reused.
  EXPECT_TRUE(
      expect_passing_phpt("$b; $a = new Node; $b = new Node;").ends_with("end done, destructs 2 1\n"));
  EXPECT_TRUE(expect_passing_phpt("$o = new stdClass; $a[] = new Node; unset($o); $a[] = new Node;")
                  .ends_with("destructs 1 2\n"));
}

TEST(Phpt, RefusesWhatPhpCannotBeHeldTo) {
  EXPECT_EQ(refusal("$a = 1; system('true');"),
            "cannot export statement 2 (system('true');): the oracle has no model of what it calls");
  EXPECT_TRUE(refusal("$n = new Node; zv_on_destruct($n, '$a = 1;'); zv_end_request();")
                  .ends_with("cannot shut down and go on"));
}

TEST(Experiment, RunsManyInOneProcessAndSurvivesAFatalError) {
  const Experiment first = make_experiment(program_of("$a[] = 1; $b = $a; unknown(); $c = 1;"), true);
  const Experiment last = make_experiment(program_of("$b = new Node; var_dump($a);"));
  EXPECT_EQ(first.statements, 2U);
  EXPECT_NE(first.expected.find("\n1 $a array(1) (pointer 0, next 1)\n"), std::string::npos)
      << first.expected;
  const std::vector<std::string> outputs =
      split_batch_output(run_php(batch_script({{first, {"<?php die('dead');", ""}, last}})));
  EXPECT_EQ(outputs, (std::vector<std::string>{first.expected, "dead", last.expected}));
}

}  // namespace
}  // namespace zvfuzz
