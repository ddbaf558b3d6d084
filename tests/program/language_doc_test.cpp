// Keeps docs/language.md true to the operation table and the limits.
#include <gtest/gtest.h>

#include <format>

#include "fuzz/program/fixtures.hpp"
#include "tests/program/text_support.hpp"

namespace zvfuzz {
namespace {

std::string form(const Parameter& parameter) {
  switch (parameter.role) {
    case Role::value:
      return std::string(parameter.name);
    case Role::number:
      return std::format("{}: {}..{}", parameter.name, print(Scalar::of_integer(parameter.min)),
                         print(Scalar::of_integer(parameter.max)));
    case Role::script:
      return std::format("'{}'", parameter.name);
    default:
      return std::format("{}${}", parameter.role == Role::write_place ? "&" : "", parameter.name);
  }
}

std::string form(const Operation& row) {
  std::vector<std::string> forms;
  for (const Parameter& parameter : row.parameters) {
    const bool repeats = &parameter == &row.parameters.back() && row.max_operands > row.parameters.size();
    const std::string text = form(parameter) + (repeats ? "..." : "");
    forms.push_back(forms.size() < row.min_operands ? text : "[" + text + "]");
  }
  switch (row.syntax) {
    case Syntax::cast:
      return std::format("({}) {}", row.spelling, forms[0]);
    case Syntax::infix:
      return std::format("{} {} {}", forms[0], row.spelling, forms[1]);
    case Syntax::prefix:
      return std::format("{} {}", row.spelling, forms[0]);
    case Syntax::function:
    case Syntax::call:
      return std::format("{}({:n:s})", row.spelling.empty() ? "name" : row.spelling, forms);
    default:
      return forms[0];
  }
}

std::string operations_table() {
  std::string table = "| Opcode | Operation | Family | Notes | What it does |\n|---|---|---|---|---|\n";
  for (const Operation& row : operations()) {
    table += std::format("| {} | `{}` | {} | {}{}{} | {} |\n", static_cast<int>(row.op), form(row),
                         name(row.family), row.result != Hint::none ? "R" : "", row.separates ? "S" : "",
                         row.in_script ? "" : "T", row.summary);
  }
  return table;
}

const std::filesystem::path manual = source_dir / "docs/language.md";

TEST(LanguageManual, HasTheCurrentOperationTable) {
  if (contents_of(manual).find("\n\n" + operations_table() + "\n") != std::string::npos) return;
  const std::string fresh = ZVFUZZ_BINARY_DIR "/operations.md";
  std::ofstream(fresh) << operations_table();
  FAIL() << "replace the table in " << manual << " by the one in " << fresh;
}

TEST(LanguageManual, StatesTheLimitsAndNamesEveryFixture) {
  const std::string text = contents_of(manual);
  for (const std::string& row : {std::format("| A file | {} MiB |", max_input_size >> 20),
                                 std::format("each other | {} |", max_nesting),
                                 std::format("| Steps in a path | {} |", max_path_steps),
                                 std::format("| Arguments | {} |", max_operands),
                                 std::format("| Statements in a script | {} |", max_script_statements)}) {
    EXPECT_NE(text.find(row), std::string::npos) << row;
  }
  for (const Callable& fixture : fixture_callables) {
    EXPECT_NE(text.find(fixture.name.substr(fixture.name.rfind(':') + 1)), std::string::npos) << fixture.name;
  }
}

TEST(LanguageManual, OpensWithAProgramThatParses) {
  const std::string text = contents_of(manual);
  const std::size_t start = text.find("<?php\n");
  EXPECT_GT(parse(text.substr(start, text.find("```", start) - start)).program.statements.size(), 3U);
}

}  // namespace
}  // namespace zvfuzz
