// Lays out a finding: the headline, expected beside actual, and the program with its guilty statement.
#include "fuzz/cli/report.hpp"

#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/known/catalogue.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

constexpr std::size_t lines_before_guilty = 15;
constexpr std::size_t longest_statement = 160;

std::string table(const std::vector<Row>& rows) {
  std::size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.label.size());
  std::string text = rows.empty() ? "" : "\n";
  for (const Row& row : rows) text += std::format("  {:{}}  {}\n", row.label, width, row.text);
  return text;
}

// What this statement did to the block at fault, if anything.
std::string role(const Verdict& verdict, std::size_t statement) {
  const bool made = verdict.made_by == statement;
  const bool freed = verdict.freed_by == statement;
  if (made && freed) return "made and freed";
  return made ? "made" : freed ? "freed" : "";
}

std::string listing(const Failure& failure, bool has_guilty) {
  const std::vector<Statement>& statements = failure.program.statements;
  const std::size_t end = failure.prefix().statements.size();
  const std::size_t digits = std::to_string(end).size();
  std::string text = "\n";
  std::size_t left_out = 0;
  const auto mention = [&](const std::string& what) {
    text += std::format("    {:{}} | ({})\n", "", digits, what);
  };

  for (std::size_t index = 0; index < end; ++index) {
    const std::string did = role(failure.verdict, index);
    if (did.empty() && index + lines_before_guilty < end) {
      ++left_out;
      continue;
    }
    if (left_out > 0) mention(counted(std::exchange(left_out, 0), "statement"));
    std::string line = print(statements[index]);
    if (line.size() > longest_statement) line.replace(longest_statement, std::string::npos, "...");
    if (!did.empty()) line += std::format("  // {} here", did);
    text +=
        std::format("  {} {:{}} | {}\n", has_guilty && index + 1 == end ? '>' : ' ', index + 1, digits, line);
  }
  if (const std::string did = role(failure.verdict, end); !did.empty())
    mention(did + " as the request ended");
  if (end < statements.size()) mention(counted(statements.size() - end, "more statement"));
  if (statements.empty()) mention("an empty program");
  return text;
}

}  // namespace

std::string explain(const Failure& failure, const std::vector<Row>& rows, bool has_guilty) {
  const Finding& finding = failure.finding;
  std::string kind(name(finding.kind));
  std::ranges::replace(kind, '-', ' ');
  std::vector<Row> values;
  if (!finding.expected.empty() || !finding.actual.empty()) {
    values = {{"expected", finding.expected}, {"actual", finding.actual}};
  }
  if (const Difference* const known = find_difference(finding.known)) {
    const std::string upstream = known->upstream.empty() ? "" : std::format(" ({})", known->upstream);
    values.push_back({"known", std::format("{}{}: {}", known->name, upstream, known->summary)});
  }
  return printable(std::format("{}: {}\n{}{}{}", kind, finding.message, table(values),
                               listing(failure, has_guilty), table(rows)));
}

std::string command_on(std::string_view subcommand, const Engine& engine, const fs::path& file) {
  const bool looks_like_option = file.string().starts_with('-');
  const fs::path argument = looks_like_option ? "." / file : file;
  return own_command(std::format("{} {}{}", subcommand, engine.flags, shell_word(argument.string())));
}

}  // namespace zvfuzz
