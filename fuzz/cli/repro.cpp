// The commands that take programs: `repro`, `min`, `eval` and `show`.
#include <unistd.h>

#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/ext_findings.hpp"
#include "fuzz/cli/report.hpp"
#include "fuzz/cli/reports/reports.hpp"
#include "fuzz/cli/stopwatch.hpp"
#include "fuzz/export/export.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/fixtures.hpp"
#include "fuzz/program/load.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

// A program, with what is needed to point into its file.
struct Input {
  explicit Input(fs::path path) : file(std::move(path)), source(load_program(file)) {}

  [[nodiscard]] const Program& program() const { return source.program; }
  [[nodiscard]] std::string where(std::size_t statement) const {
    if (statement >= source.positions.size())
      return std::format("{}: statement {}", file.string(), statement + 1);
    const Position& position = source.positions[statement];
    return std::format("{}:{}:{}", file.string(), position.line, position.column);
  }

  fs::path file;
  Source source;
};

const Statement* find_unknown_call(const Statement& statement) {
  if (statement.op == Op::call && find_fixture(statement) == nullptr) return &statement;
  for (const Operand& operand : statement.operands) {
    for (const Statement& scripted : operand.script) {
      if (const Statement* call = find_unknown_call(scripted)) return call;
    }
  }
  return nullptr;
}

// Such a call is skipped on both machines, and so would pass. In text it is a typing mistake, or PHP that
// we do not model. In bytes it is the fuzzer's doing.
void refuse_unknown_calls(const Input& input) {
  if (!is_text_file(input.file)) return;
  for (std::size_t index = 0; index < input.program().statements.size(); ++index) {
    const Statement* const call = find_unknown_call(input.program().statements[index]);
    if (call == nullptr) continue;
    const char* const what = call->call_kind == CallKind::function    ? "function"
                             : call->call_kind == CallKind::construct ? "class"
                                                                      : "method";
    throw InputError(
        input.where(index),
        std::format("the {} {} is not supported; docs/language.md lists those that are", what, call->callee));
  }
}

// A line for each part of a passing program that was not checked.
std::vector<std::string> gaps(const Input& input, const Verdict& verdict) {
  std::vector<std::string> lines;
  const auto add = [&](std::size_t statement, std::string_view what) {
    lines.push_back(std::format("{}: {}", input.where(statement), what));
  };
  for (const Remark& remark : verdict.remarks) {
    if (remark.outcome == Outcome::skipped) add(remark.statement, "skipped: " + remark.reason);
  }
  const RunResult& result = verdict.result;
  if (result.skipped > lines.size()) {
    lines.push_back(std::format("{}: skipped {} that the subject does not support", input.file.string(),
                                counted(result.skipped - lines.size(), "statement")));
  }
  if (result.over_budget_at) add(*result.over_budget_at, "not run from here on: the work budget is spent");
  if (result.uncompared_from)
    add(*result.uncompared_from, "only audited from here on: PHP leaves the order open");
  if (!result.excused.empty()) {
    add(result.excused_at, std::format("meets the known difference {}; --no-known shows it", result.excused));
  }
  return lines;
}

std::string explain_input(const Input& input, const Failure& failure, std::vector<Row> rows = {}) {
  const std::string place =
      is_text_file(input.file) ? input.where(failure.finding.statement) : input.file.string();
  rows.insert(rows.begin(), {{"input", place}, {"signature", failure.signature()}});
  return explain(failure, rows);
}

ReportedFinding for_reports(const Input& input, const Failure& failure) {
  const Finding& finding = failure.finding;
  ReportedFinding reported{std::string(name(finding.kind)), failure.signature(), finding.message,
                           explain_input(input, failure), input.file};
  reported.blame(input.source, finding.statement);
  return reported;
}

[[noreturn]] void debug(const Engine& engine, const Input& input, const Failure& failure) {
  Command target = engine.command();
  target.environment[debug_variable] =
      std::format("{}:{}", failure.finding.statement, fs::absolute(input.file).string());
  // So that GDB stops at the fault too.
  target.environment["ASAN_OPTIONS"] = "abort_on_error=1";
  target.environment["ASAN_SYMBOLIZER_PATH"] = ZVFUZZ_SYMBOLIZER;
  const fs::path scripts = source_folder() / "fuzz" / "cli" / "gdb";
  // Through env, since the target may be a launcher script.
  target = target.wrapped();
  if (target.depth > 0)
    throw std::runtime_error("GDB cannot follow into the sandbox; --no-sandbox does without it");
  target.arguments.insert(target.arguments.begin(), {"-quiet", "-x", scripts / "printers.py", "-x",
                                                     scripts / "start.gdb", "--args", "env", target.program});
  become({"gdb", target.arguments, target.environment});
}

class Reproduction {
 public:
  explicit Reproduction(const ReproOptions& options) : options_(options), files_(programs_in(options.paths)) {
    if (options.debug && files_.size() > 1) throw std::runtime_error("--debug takes one file");
  }

  Status run() {
    const Engine engine = choose_engine(with_origin(options_.engine, files_.front()));
    Replay replay(engine);
    for (std::size_t index = 0; index < files_.size(); ++index) {
      show_progress(std::format("{} of {}", index, counted(files_.size(), "input")));
      checks_.items.push_back({files_[index]});
      const Stopwatch replaying;
      try {
        replay_one(engine, replay, Input(files_[index]));
      } catch (const InputError& error) {
        complain(error);
        checks_.items.back().error = error.what();
      }
      checks_.items.back().seconds = replaying.seconds();
    }
    show_progress("");
    if (files_.size() > 1 || checks_.findings() + checks_.errors() == 0) put(summary());
    write_reports(options_.reports, checks_);
    if (checks_.errors() > 0) return Status::trouble;
    return checks_.findings() > 0 ? Status::finding : Status::clean;
  }

 private:
  void replay_one(const Engine& engine, Replay& replay, const Input& input) {
    const Verdict verdict = replay.diagnose(input.program());
    if (const std::optional<Failure> failure = as_failure(input.program(), verdict)) {
      checks_.items.back().finding = for_reports(input, *failure);
      return report(engine, input, *failure);
    }
    if (!engine.extension) refuse_unknown_calls(input);
    const std::vector<std::string> lines = gaps(input, verdict);
    // A grown corpus is full of these, so there they are only counted.
    if (is_text_file(input.file) || files_.size() == 1) std::ranges::for_each(lines, note);
    if (is_text_file(input.file) && verdict.result.over_budget_at) {
      checks_.items.back().error = "it was not run to its end: the work budget is spent";
    } else if (!lines.empty()) {
      ++partly_checked_;
    }
  }

  void report(const Engine& engine, const Input& input, const Failure& failure) const {
    std::vector<Row> rows;
    if (engine.extension) rows = source_rows(*engine.extension, failure.finding);
    if (!failure.verdict.report.empty() && !options_.report && !options_.debug) {
      rows.push_back({"stack", command_on("repro --report", engine, input.file)});
    }
    if (!is_text_file(input.file)) rows.push_back({"shrink", command_on("min", engine, input.file)});
    put(explain_input(input, failure, rows) +
        (files_.size() > 1 || options_.report || options_.debug ? "\n" : ""));
    if (options_.report) {
      const std::string stack = sanitizer_report(engine, failure);
      put(stack.empty() ? "A check of the harness caught this, so no sanitizer has a report.\n"
                        : printable(stack));
    }
    if (options_.debug) debug(engine, input, failure);
  }

  [[nodiscard]] std::string summary() const {
    const std::size_t failed = checks_.findings();
    const std::size_t refused = checks_.errors();
    std::string text = counted(files_.size() - failed - refused, "input") + " passed";
    if (partly_checked_ > 0) text += std::format(" ({} checked only in part)", grouped(partly_checked_));
    if (failed > 0) text += std::format(", {} failed", grouped(failed));
    if (refused > 0) text += std::format(", {} could not be run", grouped(refused));
    return text + ".\n";
  }

  const ReproOptions& options_;
  std::vector<fs::path> files_;
  Checks checks_{"repro"};
  std::size_t partly_checked_ = 0;
};

// A saved finding is named by its folder.
std::string title_of(const fs::path& file) {
  const bool is_saved_finding = fs::exists(file.parent_path() / "report.txt");
  return is_saved_finding ? fs::absolute(file).lexically_normal().parent_path().filename() : file.stem();
}

}  // namespace

Status reproduce(const ReproOptions& options) {
  begin_reports(options.reports, "repro");
  return Reproduction(options).run();
}

Status minimise_file(const MinOptions& options) {
  const Input input(options.file);
  if (std::error_code absent; fs::equivalent(options.file, options.output, absent)) {
    throw std::runtime_error("the output is the input file, which min never changes");
  }
  const Engine engine = choose_engine(with_origin(options.engine, options.file));
  Replay replay(engine);
  const std::optional<Failure> failure = as_failure(input.program(), replay.diagnose(input.program()));
  if (!failure) {
    if (!engine.extension) refuse_unknown_calls(input);
    note(options.file + " passes, so there is nothing to shrink.");
    return Status::clean;
  }

  catch_interrupts();
  std::size_t tried = 0;
  const Failure shrunk = replay.minimise(*failure, Keep::signature, [&] {
    show_progress(std::format("shrinking: {} tried", counted(tried++, "candidate")));
    return interrupted();
  });
  const std::vector<Statement>& statements = shrunk.program.statements;
  const std::string text = print(statements) + (engine.extension ? origin_note(*engine.extension) : "");
  std::vector<Row> rows{
      {"signature", shrunk.signature()},
      {"shrunk", std::format("from {} to {}{}", counted(input.program().statements.size(), "statement"),
                             statements.size(), interrupted() ? ", then interrupted" : "")}};
  if (!options.output.empty()) {
    replace_file(options.output, is_text_file(options.output) ? text : encode(statements));
    rows.push_back({"saved", options.output});
  }
  note(explain(shrunk, rows));
  if (options.output.empty()) put(text);
  return Status::finding;
}

Status evaluate_file(const std::string& file) {
  const Input input(file);
  refuse_unknown_calls(input);
  Replay replay{Engine()};
  Verdict verdict = replay.diagnose(input.program());
  const std::optional<Failure> failure = as_failure(input.program(), verdict);
  // A crash takes its output with it, so that comes from the statements that pass.
  if (failure) verdict = replay.run(failure->sound_prefix());
  put(::isatty(STDOUT_FILENO) != 0 ? printable(verdict.output) : verdict.output);
  for (const Remark& remark : verdict.remarks) {
    if (remark.outcome == Outcome::error)
      note(std::format("{}: Error: {}", input.where(remark.statement), remark.reason));
  }
  std::ranges::for_each(gaps(input, verdict), note);
  if (failure) {
    note(explain_input(input, *failure));
    return Status::finding;
  }
  return verdict.result.skipped > 0 || verdict.result.over_budget_at ? Status::trouble : Status::clean;
}

Status show_file(const std::string& file, const std::string& format) {
  const Input input(file);
  if (format == "php") {
    put(print(input.program().statements));
  } else if (format == "bytes") {
    if (::isatty(STDOUT_FILENO) != 0)
      throw std::runtime_error("bytes would garble the terminal; redirect them");
    put(encode(input.program().statements));
  } else if (const EngineOptions origin = with_origin({}, file);
             format == "phpt" && !origin.extension.name.empty()) {
    // What the test checks depends on what goes wrong.
    const Engine engine = choose_engine(origin);
    const std::optional<Failure> failure =
        as_failure(input.program(), Replay(engine).diagnose(input.program()));
    if (!failure) throw std::runtime_error(file + " passes, so there is no mistake for a test to look for");
    put(test_for(*engine.extension, *failure).phpt);
  } else {
    refuse_unknown_calls(input);
    put((format == "phpt" ? to_phpt : to_gtest)(input.program(), title_of(file)));
  }
  return Status::clean;
}

}  // namespace zvfuzz
