// Checks as a Markdown summary. Text from a program or a path appears only as code, which nothing interprets.
#include <algorithm>
#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/reports/reports.hpp"

namespace zvfuzz {
namespace {

// GitHub refuses a summary of over 1 MiB.
constexpr std::size_t most_problems = 20;
constexpr std::size_t longest_text = 8000;

// Indented, since no content can end such a block early.
std::string block(std::string_view text) {
  if (text.size() > longest_text) text = text.substr(0, text.find_last_of(" \n,", longest_text) + 1);
  std::string lines = "    ";
  for (const char byte : text.substr(0, text.find_last_not_of('\n') + 1)) {
    lines += byte == '\n' ? "\n    " : std::string(1, byte);
  }
  return lines + "\n\n";
}

std::string problem(const Check& check) {
  if (!check.finding) return "### Could not be checked\n\n" + block(check.name + ": " + check.error);
  const ReportedFinding& finding = *check.finding;
  std::string text = std::format("### {}\n\n", finding.kind);
  if (!finding.guilty.empty()) text += "The guilty statement:\n\n" + block(finding.guilty) + "In full:\n\n";
  return text + block(finding.explanation);
}

std::string verdict(const Checks& checks) {
  if (checks.findings() > 0) return counted(checks.findings(), "finding");
  return checks.errors() > 0 ? "could not do the job" : "no findings";
}

}  // namespace

std::string to_markdown(const Checks& checks) {
  std::string text = std::format("## zvfuzz {}: {}\n\n", checks.command, verdict(checks));
  std::string work;
  std::size_t problems = 0;
  for (const Check& check : checks.items) {
    if (check.finding || !check.error.empty()) {
      if (++problems <= most_problems) text += problem(check);
    } else if (!check.detail.empty()) {
      work += std::format("{:<17}{} in {:.1f} s\n", check.name, check.detail, check.seconds);
    }
  }
  if (problems > most_problems) text += std::format("The log has {} more.\n\n", problems - most_problems);
  if (!work.empty()) return text + "What ran:\n\n" + block(work);
  const std::size_t passed = checks.items.size() - problems;
  return passed == 0 ? text : text + counted(passed, "input") + " passed.\n\n";
}

}  // namespace zvfuzz
