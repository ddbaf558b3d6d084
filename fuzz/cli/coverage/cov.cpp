// `zvfuzz cov`: replays a corpus in the order that it grew, and measures the coverage along the way.
#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/coverage/meter.hpp"
#include "fuzz/cli/engine.hpp"

namespace zvfuzz {
namespace {

// A longer wait between two inputs is taken for a pause between two runs.
constexpr double longest_gap_seconds = 60;
// Coverage levels off quickly, so the milestones are spaced by a factor.
constexpr double first_milestone_seconds = 0.1;
constexpr double milestone_factor = 2;

// Inputs that were found by a certain time, and after those of the batch before.
struct Batch {
  double seconds = 0;
  std::vector<fs::path> inputs{};
};

Batch seeds_of(std::vector<std::string> folders) {
  folders.emplace_back("regressions");
  Batch seeds;
  for (const std::string& folder : folders) {
    std::ranges::copy(programs_under(source_folder() / "corpus" / folder), std::back_inserter(seeds.inputs));
  }
  return seeds;
}

// An input's modification time is when it was found.
std::vector<Batch> history_of(const fs::path& work, const std::vector<std::string>& targets) {
  std::multimap<fs::file_time_type, fs::path> inputs;
  for (const std::string& target : targets) {
    for (const fs::path& file : files_in(Engine().corpus(work, target))) {
      std::error_code gone;
      if (const auto found = fs::last_write_time(file, gone); !gone) inputs.emplace(found, file);
    }
  }
  if (inputs.empty()) throw std::runtime_error(work.string() + " holds no corpus; `zvfuzz run` grows one");

  std::vector<Batch> batches{seeds_of(targets)};
  double seconds = first_milestone_seconds;
  double next_milestone = 0;
  for (auto previous = inputs.begin()->first; const auto& [found, file] : inputs) {
    const std::chrono::duration<double> gap = found - std::exchange(previous, found);
    seconds += std::min(gap.count(), longest_gap_seconds);
    if (seconds > next_milestone) {
      batches.emplace_back();
      next_milestone = seconds * milestone_factor;
    }
    batches.back().seconds = seconds;
    batches.back().inputs.push_back(file);
  }
  return batches;
}

void add_up(const Census& part, Census& total) {
  for (std::size_t row = 0; row < part.size(); ++row) {
    total[row].runs += part[row].runs;
    std::ranges::transform(total[row].by_column, part[row].by_column, total[row].by_column.begin(),
                           std::plus());
  }
}

}  // namespace

Status report_coverage(const CorpusOptions& options) {
  const fs::path work = options.work;
  CoverageReport report{Engine().targets(options.targets)};
  const std::vector<Batch> batches = history_of(work, report.targets);
  Meter meter(work);
  for (std::size_t inputs = 0; const Batch& batch : batches) {
    show_progress(std::format("measuring: step {} of {}", report.history.size() + 1, batches.size()));
    report.source = meter.measure(batch.inputs);
    meter.accept();
    add_up(meter.census(), report.census);
    inputs += batch.inputs.size();
    report.history.push_back({batch.seconds, inputs, report.source.tally});
  }
  replace_file(work / "coverage.html", to_html(report));
  replace_file(work / "coverage-missed.txt", to_missed_list(report.source));
  put(to_table(report.source));
  put(printable(std::format("\n  report  {}\n  missed  {}\n", (work / "coverage.html").string(),
                            (work / "coverage-missed.txt").string())));
  return Status::clean;
}

}  // namespace zvfuzz
