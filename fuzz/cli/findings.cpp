// From a failing input to a folder that appears whole or not at all.
#include "fuzz/cli/findings.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <sstream>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/ext_findings.hpp"
#include "fuzz/cli/report.hpp"
#include "fuzz/cli/stopwatch.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

constexpr const char* program_file = "program.php";
constexpr const char* input_file = "input";
constexpr const char* original_file = "original";
// run-tests.php would overwrite program.php with the script of a program.phpt.
constexpr const char* test_file = "test.phpt";
constexpr const char* report_file = "report.txt";
constexpr const char* sanitizer_file = "sanitizer.txt";

constexpr double shrinking_seconds = 20;
constexpr double shrinking_seconds_if_interrupted = 2;

// False if the name is taken.
bool move_into_place(const fs::path& draft, const fs::path& home) {
  std::error_code error;
  fs::rename(draft, home, error);
  if (error == std::errc::directory_not_empty || error == std::errc::file_exists) return false;
  if (error) throw std::system_error(error, "cannot create " + home.string());
  return true;
}

}  // namespace

std::set<std::string> read_ignore_list(const fs::path& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::string text = read_file(file);
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  std::set<std::string> signatures;
  std::istringstream lines(text);
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string signature;
    if (!(words >> signature)) continue;
    const bool is_word = std::ranges::all_of(signature, [](char byte) { return byte > ' ' && byte <= '~'; });
    if (std::string more; !is_word || !signature.contains('-') || words >> more) {
      throw std::runtime_error(
          std::format("{}:{}: expected one signature, such as leak-assign-string", file.string(), number));
    }
    signatures.insert(signature);
  }
  return signatures;
}

Findings::Findings(const Engine& engine, fs::path folder, const Scratch& scratch,
                   std::set<std::string> ignore_list, std::function<void(std::string_view)> announce)
    : engine_(engine),
      folder_(std::move(folder)),
      scratch_(scratch),
      ignore_list_(std::move(ignore_list)),
      announce_(std::move(announce)) {}

bool Findings::passes(Replay& replay, const std::string& input) {
  const Program program = decode(input);
  const std::optional<Failure> failure = as_failure(program, replay.diagnose(program));
  if (failure) take_in(replay, *failure, input);
  return !failure;
}

void Findings::add(Replay& replay, const Crash& crash) {
  const Program program = decode(crash.input);
  const Verdict verdict = replay.diagnose(program);
  if (const std::optional<Failure> failure = as_failure(program, verdict)) {
    return take_in(replay, *failure, crash.input);
  }
  if (engine_.extension && verdict.result.over_budget_at) return;
  if (!crash.history.empty() && !passes(replay, crash.history + encode(program.statements).substr(1))) return;
  // A fatal error skips the extension's own tidying, and nothing is judged on the state that this leaves.
  if (engine_.extension && crash.log.contains(calls::fatal_mark)) return;
  Failure failure{program, crash.finding};
  if (engine_.extension) {
    failure.finding.function = culprit_in(crash.log);
    engine_.extension->take_in({.function = failure.finding.function});
    // Most likely it is that function's known fault again.
    const std::scoped_lock lock(mutex_);
    const std::string& function = failure.finding.function;
    if (!function.empty() && std::ranges::count(results_, function, &FindingResult::function) > 0) return;
  }
  const std::string signature = std::format("{}-unreproduced", name(crash.finding.kind));
  if (!verdict.result.excused.empty() || !count(signature)) return;
  failure.finding.statement = program.statements.size();
  publish(replay, {failure, signature, crash.input, &crash});
}

void Findings::take_in(Replay& replay, const Failure& found, const std::string& input) {
  if (engine_.extension && is_phps_own(replay, found)) return;
  const Failure failure = engine_.extension ? without_bystanders(replay, found) : found;
  if (engine_.extension) engine_.extension->take_in(failure.finding);
  if (!needs_shrinking(failure)) return;
  const Stopwatch shrinking;
  // Only a diagnosis says which of an extension's calls is to blame for a leak.
  const Failure shrunk =
      replay.minimise(failure, failure.finding.leaks > 0 ? Keep::signature : Keep::symptom, [&] {
        return shrinking.seconds() > (interrupted() ? shrinking_seconds_if_interrupted : shrinking_seconds);
      });
  if (engine_.extension && is_phps_own(replay, shrunk)) return;
  const std::string signature = shrunk.signature();
  {
    const std::scoped_lock lock(mutex_);
    lookalikes_[failure.signature()].shrunk_signature = signature;
  }
  if (count(signature)) publish(replay, {shrunk, signature, input});
}

// A shallow fault fails thousands of inputs. Shrinking ever fewer of them leaves time to fuzz, and still
// gives a second fault that hides behind the same symptom its chances.
bool Findings::needs_shrinking(const Failure& failure) {
  const std::string signature = failure.signature();
  const std::scoped_lock lock(mutex_);
  if (ignore_list_.contains(signature)) return count(signature);
  Lookalikes& lookalikes = lookalikes_[signature];
  // A known difference's name, or an extension's function, already tells faults apart.
  const bool is_named = !failure.finding.known.empty() || !failure.finding.function.empty();
  const bool may_hide_another = std::has_single_bit(++lookalikes.count) && !is_named;
  if (may_hide_another || lookalikes.shrunk_signature.empty()) return true;
  ++counts_[lookalikes.shrunk_signature];
  return false;
}

bool Findings::count(const std::string& signature) {
  const std::scoped_lock lock(mutex_);
  ++counts_[signature];
  if (ignore_list_.contains(signature)) return false;
  if (std::ranges::count(results_, signature, &FindingResult::signature) > 0) return false;
  results_.push_back({"", signature, ""});
  return true;
}

void Findings::publish(Replay& replay, const Evidence& evidence) {
  const Finding& finding = evidence.failure.finding;
  FindingResult result{std::string(name(finding.kind)), evidence.signature, finding.message};
  result.function = finding.function;
  result.reproduced = evidence.unreproduced == nullptr;
  const auto record = [&](const std::string& report) {
    const std::scoped_lock lock(mutex_);
    *std::ranges::find(results_, result.signature, &FindingResult::signature) = result;
    announce_(report + '\n');
  };
  std::string report;
  try {
    report = save(replay, evidence, result);
  } catch (const std::exception&) {
    record(explain(evidence.failure, {{"saved", "nowhere"}}, result.reproduced));
    throw;
  }
  record(report);
}

// An earlier run's folder is never overwritten. It stands for this finding if its program still fails in the
// same way, and otherwise the new one gets a number.
std::string Findings::save(Replay& replay, Evidence evidence, FindingResult& result) const {
  make_folder(folder_);
  const fs::path draft = scratch_.path() / ("finding-" + evidence.signature);
  for (int number = 1;; ++number) {
    const fs::path home = folder_ / (evidence.signature + (number == 1 ? "" : std::format(".{}", number)));
    std::string report;
    if (!fs::exists(home)) {
      report = write_folder(evidence, draft, home);
      if (!move_into_place(draft, home)) report.clear();
    }
    if (report.empty()) {
      if (evidence.unreproduced != nullptr || !fs::exists(home / input_file)) continue;
      const Program earlier = decode(read_file(home / input_file));
      std::optional<Failure> failure = as_failure(earlier, replay.diagnose(earlier));
      if (!failure || failure->signature() != evidence.signature) continue;
      evidence.failure = std::move(*failure);
      report = write_folder(evidence, draft, home);
    }
    result.message = evidence.failure.finding.message;
    result.input = home / input_file;
    result.program = home / program_file;
    result.original = home / original_file;
    result.report = home / report_file;
    return report;
  }
}

// Fills `draft` as if it were `home`, and returns the report.
std::string Findings::write_folder(const Evidence& evidence, const fs::path& draft,
                                   const fs::path& home) const {
  const Failure& failure = evidence.failure;
  const Extension* const extension = engine_.extension.get();
  make_folder(draft);
  write_file(draft / program_file,
             print(failure.program.statements) + (extension ? origin_note(*extension) : ""));
  write_file(draft / input_file, encode(failure.program.statements));
  write_file(draft / original_file, evidence.original);

  std::vector<Row> rows;
  const bool reproduced = evidence.unreproduced == nullptr;
  if (!reproduced) {
    rows.push_back({"note", "it passes when replayed alone, so an earlier input may have done the damage"});
  } else if (extension != nullptr) {
    rows = source_rows(*extension, failure.finding);
    const CallTest test = test_for(*extension, failure);
    write_file(draft / test_file, test.phpt);
    rows.push_back(
        {"test", (home / test_file).string() + (test.outcome.empty() ? "" : " (" + test.outcome + ")")});
  } else if (engine_.confirm && failure.finding.topic != oracle_topic) {
    rows.push_back({"php", engine_.confirm(failure.program, draft)});
  }
  rows.push_back({"saved", home / program_file});
  const std::string log = reproduced ? sanitizer_report(engine_, failure) : evidence.unreproduced->log;
  if (!log.empty()) {
    write_file(draft / sanitizer_file, log);
    rows.push_back({"stack", home / sanitizer_file});
  }
  rows.push_back({"replay", command_on("repro", engine_, home / program_file)});
  std::string report = explain(failure, rows, reproduced);
  write_file(draft / report_file, report);
  return report;
}

std::size_t Findings::size() const {
  const std::scoped_lock lock(mutex_);
  return results_.size();
}

void Findings::add_to(RunSummary& summary) const {
  const std::scoped_lock lock(mutex_);
  summary.findings = results_;
  for (FindingResult& finding : summary.findings) finding.count = counts_.at(finding.signature);
  for (const auto& [signature, inputs] : counts_) {
    if (ignore_list_.contains(signature)) summary.ignored[signature] = inputs;
  }
}

}  // namespace zvfuzz
