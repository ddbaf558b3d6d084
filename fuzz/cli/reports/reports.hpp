// The files that `run`, `repro` and `ext` write for a CI service: JUnit, SARIF and a Markdown summary.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzz/cli/commands.hpp"
#include "fuzz/cli/results.hpp"
#include "fuzz/program/parser.hpp"

namespace zvfuzz {

struct ReportedFinding {
  std::string kind;
  std::string signature;
  std::string message;
  std::string explanation;  // as on the terminal
  std::string file;         // empty if the program could not be saved
  std::size_t line = 0;     // of the guilty statement; 0 in a file of bytes
  std::string guilty{};     // empty if no statement is known to be

  // Sets the last two.
  void blame(const Source& source, std::size_t statement);
};

// A target, a replayed input, or a finding of a run.
struct Check {
  std::string name;
  std::string detail{};  // such as how much was executed
  double seconds = 0;
  std::optional<ReportedFinding> finding{};
  std::string error{};  // why it could not be made
};

struct Checks {
  std::string command;
  std::vector<Check> items{};

  [[nodiscard]] std::size_t findings() const;
  [[nodiscard]] std::size_t errors() const;
};

// Writes files that say "did not finish". So a bad path is refused before the work, and a job that is killed
// or cannot start leaves no earlier success behind.
void begin_reports(const ReportFiles& files, const std::string& command);
void write_reports(const ReportFiles& files, Checks checks);
// `error` is why the run stopped short, if it did.
Checks checks_of(const RunSummary& summary, const std::string& error);

// Their texts must be printable UTF-8, as write_reports makes them.
std::string to_junit(const Checks& checks);
std::string to_sarif(const Checks& checks);
std::string to_markdown(const Checks& checks);

}  // namespace zvfuzz
