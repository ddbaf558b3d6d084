// `zvfuzz run`: shares the time over targets and jobs, and keeps each target fuzzing past its findings.
#include <algorithm>
#include <format>
#include <random>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/extension.hpp"
#include "fuzz/cli/findings.hpp"
#include "fuzz/cli/jobs.hpp"
#include "fuzz/cli/reports/reports.hpp"
#include "fuzz/cli/stopwatch.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/load.hpp"

namespace zvfuzz {
namespace {

// How far past its share a target may run to show that it works at all.
constexpr double grace_seconds = 3;
constexpr const char* regressions = "regressions";

// A stretch of one job's time that goes to one target.
struct Turn {
  std::size_t target;
  std::size_t weight;
};

// The targets lie end to end on a line that is cut into a piece for each job. So all get equal time, and
// few processes are started.
std::vector<Turn> turns_of(std::size_t job, std::size_t jobs, std::size_t targets) {
  std::vector<Turn> turns;
  for (std::size_t target = 0; target < targets; ++target) {
    const std::size_t start = std::max(job * targets, target * jobs);
    const std::size_t end = std::min((job + 1) * targets, (target + 1) * jobs);
    if (start < end) turns.push_back({target, end - start});
  }
  return turns;
}

// Where corpus inputs wait while they fail, since libFuzzer cannot start with them.
fs::path quarantine_of(const fs::path& corpus) { return corpus.string() + ".failing"; }

// Other runs move and delete corpus files at any moment.
std::optional<std::string> read_if_there(const fs::path& file) {
  try {
    return read_file(file);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    return std::nullopt;
  }
}

void move_if_there(const fs::path& file, const fs::path& folder) {
  make_folder(folder);
  std::error_code error;
  fs::rename(file, folder / file.filename(), error);
  if (error && fs::exists(file)) throw std::system_error(error, "cannot move " + file.string());
}

class Campaign {
 public:
  Campaign(const RunOptions& options, const Engine& engine, std::set<std::string> ignore_list)
      : options_(options),
        engine_(engine),
        scratch_(options.work / engine.folder),
        findings_(engine, options.work / engine.folder / "findings", scratch_, std::move(ignore_list),
                  options.json ? note : put),
        activities_(options.jobs, "seeds") {
    summary_.seed = options.seed.value_or(std::random_device()());
    for (const std::string& name : engine.targets(options.targets)) summary_.targets.push_back({name});
  }

  Status run() {
    note(std::format("Fuzzing {} for {:g} s with {}, seed {}.", counted(summary_.targets.size(), "target"),
                     options_.seconds, counted(options_.jobs, "job"), summary_.seed));
    const auto progress = [this] { return progress_line(); };
    std::exception_ptr error;
    std::string error_text;
    try {
      jobs_.run(1, [this](unsigned /*job*/) { prepare(); }, progress);
      jobs_.run(options_.jobs, [this](unsigned job) { work(job); }, progress);
      if (findings_.size() == 0) require_proof();
    } catch (const std::exception& thrown) {
      error = std::current_exception();
      error_text = thrown.what();
    }
    summary_.interrupted = interrupted();
    findings_.add_to(summary_);
    if (engine_.extension) engine_.extension->add_to(summary_);
    if (!error || !summary_.findings.empty()) put(options_.json ? to_json(summary_) : to_text(summary_));
    write_reports(options_.reports, checks_of(summary_, error_text));
    if (error) std::rethrow_exception(error);
    return summary_.findings.empty() ? Status::clean : Status::finding;
  }

 private:
  [[nodiscard]] fs::path seed_folder(const std::string& name) const {
    return scratch_.path() / "seeds" / name;
  }
  [[nodiscard]] bool is_before(double deadline) const {
    return clock_.seconds() < deadline && !jobs_.stopping();
  }

  void prepare() {
    Replay replay(engine_);
    for (const fs::path& file : scratch_.inherit_crashes()) {
      const Finding unknown{Kind::broken_invariant, "",
                            "an earlier run was killed before it explained this crash"};
      findings_.add(replay, {read_file(file), unknown, ""});
      fs::remove(file);
    }
    add_seeds(replay, regressions);
    for (const TargetResult& target : summary_.targets) add_seeds(replay, target.name);
  }

  [[nodiscard]] std::vector<fs::path> seed_files(const std::string& name) const {
    if (!engine_.extension) return programs_under(source_folder() / "corpus" / name);
    return name == regressions ? std::vector<fs::path>() : programs_in(options_.engine.extension.seeds);
  }

  // libFuzzer gets them as bytes, and only those that pass.
  void add_seeds(Replay& replay, const std::string& name) {
    make_folder(seed_folder(name));
    if (options_.no_seeds) return;
    std::size_t number = 0;
    for (const fs::path& file : seed_files(name)) {
      if (jobs_.stopping()) return;
      const std::string input = encode(load_program(file).program.statements);
      if (findings_.passes(replay, input)) write_file(seed_folder(name) / std::to_string(++number), input);
    }
  }

  void work(unsigned job) {
    Replay replay(engine_);
    std::seed_seq seeds{summary_.seed, job};
    std::mt19937 random(seeds);
    std::size_t weight_left = summary_.targets.size();
    for (const Turn& turn : turns_of(job, options_.jobs, summary_.targets.size())) {
      if (jobs_.stopping()) break;
      const double start = clock_.seconds();
      const double share = static_cast<double>(turn.weight) / static_cast<double>(weight_left);
      weight_left -= turn.weight;
      TargetResult& target = summary_.targets[turn.target];
      set_activity(job, target.name);
      const auto charge = [&] {
        const std::scoped_lock lock(mutex_);
        target.seconds += clock_.seconds() - start;
      };
      try {
        take_turn(job, target, start + std::max(0.0, options_.seconds - start) * share, replay, random);
      } catch (...) {
        charge();
        throw;
      }
      charge();
    }
    set_activity(job, "");
  }

  void take_turn(unsigned job, TargetResult& target, double deadline, Replay& replay, std::mt19937& random) {
    const fs::path corpus = engine_.corpus(options_.work, target.name);
    make_folder(corpus);
    release_quarantined(replay, corpus, (3 * clock_.seconds() + deadline) / 4);
    FuzzOrder order{target.name,
                    {corpus, seed_folder(target.name), seed_folder(regressions)},
                    scratch_.crash_file(job),
                    scratch_.path() / std::format("totals-{}", job)};
    double latest = std::max(deadline, clock_.seconds()) + grace_seconds;
    const auto go_on = [&] { return is_before(has_fuzzed(target) ? deadline : latest); };
    for (int failed_starts = 0; go_on();) {
      order.seed = random();
      Totals counted_so_far;
      const FuzzResult result = fuzz(engine_, order, [&](const FuzzState& state) {
        add_up(target, state, std::exchange(counted_so_far, state.totals));
        return go_on();
      });
      if (result.gave_up) continue;
      if (!result.crash) break;
      const Stopwatch explaining;
      const std::size_t known = findings_.size();
      set_activity(job, target.name + " (shrinking)");
      findings_.add(replay, *result.crash);
      fs::remove(order.crash_file);
      // One extension can hold dozens of findings, and its other functions must still get their time.
      if (engine_.extension && findings_.size() > known) {
        deadline += explaining.seconds();
        latest += explaining.seconds();
      }
      if (!result.state.has_loaded_corpus)
        quarantine(replay, order, *result.crash, ++failed_starts > 1, deadline);
      set_activity(job, target.name);
    }
  }

  // Sets aside the input that crashed at start-up. Restarting for each of many would take quadratic time, so
  // with `sift` it replays the others too.
  void quarantine(Replay& replay, const FuzzOrder& order, const Crash& crash, bool sift, double deadline) {
    for (const fs::path& corpus : order.corpora) {
      for (const fs::path& file : files_in(corpus)) {
        const std::optional<std::string> input = read_if_there(file);
        if (!input) continue;
        const bool fails = input->substr(0, max_fuzzed_size) == crash.input ||
                           (sift && is_before(deadline) && replay.run(decode(*input)).result.finding);
        if (fails) move_if_there(file, quarantine_of(corpus));
      }
    }
  }

  // Those that still fail are findings of this run too.
  void release_quarantined(Replay& replay, const fs::path& corpus, double deadline) {
    for (const fs::path& file : files_in(quarantine_of(corpus))) {
      const std::optional<std::string> input = read_if_there(file);
      if (input && findings_.passes(replay, *input)) move_if_there(file, corpus);
      if (!is_before(deadline)) return;
    }
  }

  void add_up(TargetResult& target, const FuzzState& state, const Totals& before) {
    const std::scoped_lock lock(mutex_);
    target.executions += state.totals.executions - before.executions;
    target.operations += state.totals.operations - before.operations;
    target.bulk_elements += state.totals.bulk_elements - before.bulk_elements;
    target.excused += state.totals.excused - before.excused;
    target.edges = std::max(target.edges, state.edges);
    target.features = std::max(target.features, state.features);
    target.has_loaded_corpus |= state.has_loaded_corpus;
  }

  [[nodiscard]] bool has_feedback(const TargetResult& target) const {
    return (engine_.has_edge_coverage ? target.edges : target.features) > 0;
  }

  [[nodiscard]] bool has_fuzzed(const TargetResult& target) const {
    const std::scoped_lock lock(mutex_);
    return target.operations > 0 && has_feedback(target);
  }

  // Finding nothing is good news only if the targets did their work.
  void require_proof() const {
    if (interrupted()) {
      if (std::ranges::any_of(summary_.targets, [this](const TargetResult& it) { return has_fuzzed(it); }))
        return;
      throw std::runtime_error("interrupted before any fuzzing");
    }
    for (const TargetResult& target : summary_.targets) {
      if (has_fuzzed(target)) continue;
      if (target.operations == 0) throw std::runtime_error("the " + target.name + " target executed nothing");
      if (target.has_loaded_corpus)
        throw std::runtime_error("the " + target.name + " target got no coverage feedback");
      note("The " + target.name +
           " target spent its time replaying its corpus. Give it more, or run `zvfuzz prune`.");
    }
  }

  void set_activity(unsigned job, std::string activity) {
    const std::scoped_lock lock(mutex_);
    activities_[job] = std::move(activity);
  }

  [[nodiscard]] std::string progress_line() const {
    const std::size_t findings = findings_.size();
    const std::scoped_lock lock(mutex_);
    std::uint64_t executions = 0;
    for (const TargetResult& target : summary_.targets) executions += target.executions;
    std::set<std::string> activities(activities_.begin(), activities_.end());
    activities.erase("");
    const double seconds = clock_.seconds();
    const auto rate = static_cast<std::uint64_t>(static_cast<double>(executions) / seconds);
    return std::format("{:.0f}/{:g} s  {} ({}/s)  {}  {:n:s}", seconds, options_.seconds,
                       counted(executions, "execution"), grouped(rate), counted(findings, "finding"),
                       activities);
  }

  const RunOptions& options_;
  const Engine& engine_;
  Scratch scratch_;
  Findings findings_;
  Jobs jobs_;
  Stopwatch clock_;

  mutable std::mutex mutex_;
  RunSummary summary_;
  std::vector<std::string> activities_;  // by job
};

}  // namespace

Status run_targets(const RunOptions& options) {
  begin_reports(options.reports, "run");
  // Mistakes in the arguments come before any building.
  std::ignore = Engine().targets(options.targets);
  std::set<std::string> ignore_list = read_ignore_list(
      options.ignore.empty() ? source_folder() / "corpus" / "ignored.txt" : fs::path(options.ignore));
  const Engine engine = choose_engine(options.engine);
  catch_interrupts();
  return Campaign(options, engine, std::move(ignore_list)).run();
}

}  // namespace zvfuzz
