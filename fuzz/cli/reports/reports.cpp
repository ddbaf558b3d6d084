// Gathers what the report files say, and writes those that were asked for.
#include "fuzz/cli/reports/reports.hpp"

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/files.hpp"
#include "fuzz/program/load.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

// A file name may hold any bytes, and neither XML nor JSON may.
void clean(std::string& text) { text = printable(boost::locale::conv::utf_to_utf<char>(text)); }

void clean(Check& check) {
  for (std::string* text : {&check.name, &check.detail, &check.error}) clean(*text);
  if (!check.finding) return;
  ReportedFinding& it = *check.finding;
  for (std::string* text : {&it.signature, &it.message, &it.explanation, &it.guilty}) clean(*text);
}

Check check_of(const TargetResult& target, bool found_any) {
  Check check{"target " + target.name,
              std::format("{}, {} compared", counted(target.executions, "execution"),
                          counted(target.operations, "operation")),
              target.seconds};
  // A finding is the reason enough for a target that got no further.
  if (!target.has_loaded_corpus && !found_any) check.error = "it did not get as far as fuzzing";
  return check;
}

Check check_of(const FindingResult& result) {
  ReportedFinding finding{result.kind, result.signature, result.message, result.message, result.program};
  if (!result.program.empty()) {
    finding.explanation = read_file(result.report);
    // A shrunk program ends with its guilty statement.
    const Source source = load_program(result.program);
    if (result.reproduced) finding.blame(source, source.program.statements.size() - 1);
  }
  return {result.signature, counted(result.count, "failing input"), 0, finding};
}

}  // namespace

void ReportedFinding::blame(const Source& source, std::size_t statement) {
  if (statement < source.positions.size()) line = source.positions[statement].line;
  if (statement < source.program.statements.size()) guilty = print(source.program.statements[statement]);
}

std::size_t Checks::findings() const {
  return std::ranges::count_if(items, [](const Check& check) { return check.finding.has_value(); });
}

std::size_t Checks::errors() const {
  return std::ranges::count_if(items, [](const Check& check) { return !check.error.empty(); });
}

void begin_reports(const ReportFiles& files, const std::string& command) {
  ReportFiles rewritable = files;
  for (std::string* file : {&rewritable.junit, &rewritable.sarif, &rewritable.markdown}) {
    // What goes to a pipe or a terminal cannot be taken back.
    if (std::error_code absent; fs::is_other(*file, absent)) file->clear();
  }
  write_reports(rewritable,
                {command, {{.name = "zvfuzz " + command, .error = "did not finish; see its log"}}});
}

void write_reports(const ReportFiles& files, Checks checks) {
  for (Check& check : checks.items) clean(check);
  const auto write = [&](const fs::path& file, std::string (*format)(const Checks&)) {
    if (file.empty()) return;
    if (file.has_parent_path()) make_folder(file.parent_path());
    replace_file(file, format(checks));
  };
  write(files.junit, to_junit);
  write(files.sarif, to_sarif);
  write(files.markdown, to_markdown);
}

Checks checks_of(const RunSummary& summary, const std::string& error) {
  Checks checks{"run"};
  for (const FindingResult& finding : summary.findings) checks.items.push_back(check_of(finding));
  for (const TargetResult& target : summary.targets) {
    checks.items.push_back(check_of(target, !summary.findings.empty()));
  }
  if (!error.empty()) checks.items.push_back({.name = "zvfuzz run", .error = error});
  return checks;
}

}  // namespace zvfuzz
