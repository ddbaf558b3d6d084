// `zvfuzz cov`: replays a corpus in the order that it grew, and measures the coverage along the way.
#include <fmt/format.h>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/coverage/coverage.hpp"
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

std::string run_llvm(std::string_view tool, std::vector<std::string> arguments) {
  const Completed done = run_to_end({llvm_tool(tool), std::move(arguments)});
  if (done.status != 0)
    throw std::runtime_error(fmt::format("{} failed:\n{}", tool, last_lines(done.output)));
  return done.output;
}

class Survey {
 public:
  Survey(const fs::path& work, std::vector<std::string> targets)
      : work_(work), scratch_(work), report_{std::move(targets)} {}

  void add(const Batch& batch) {
    replay(batch);
    const fs::path merged = file("merged");
    run_llvm("llvm-profdata", {"merge", "-o", merged, file("profile")});
    report_.source = read_lcov(run_llvm(
        "llvm-cov", {"export", "-format=lcov", "-skip-functions", "-instr-profile", merged, census_}));
    inputs_ += batch.inputs.size();
    report_.history.push_back({batch.seconds, inputs_, report_.source.tally});
  }

  [[nodiscard]] const CoverageReport& report() const { return report_; }

 private:
  [[nodiscard]] fs::path file(const char* name) const { return fs::absolute(scratch_.path() / name); }

  void replay(const Batch& batch) {
    std::string list;
    for (const fs::path& input : batch.inputs) list += fs::absolute(input).string() + '\0';
    write_file(file("list"), list);
    // With %m, each process adds to the same profile. The folder is entered as its name may hold a % too.
    const Completed done = run_to_end({"env",
                                       {"--chdir", scratch_.path(), "LLVM_PROFILE_FILE=profile/%m", census_,
                                        file("list"), file("census")}});
    if (done.status != 0) {
      throw std::runtime_error(
          fmt::format("an input fails, so its coverage cannot be measured; `{}` explains it\n{}",
                      own_command("run --work " + shell_word(work_.string())), done.output));
    }
    Census census;
    read_file(file("census")).copy(reinterpret_cast<char*>(&census), sizeof census);
    for (std::size_t row = 0; row < census.size(); ++row) {
      CensusRow& total = report_.census[row];
      total.runs += census[row].runs;
      std::ranges::transform(total.by_column, census[row].by_column, total.by_column.begin(), std::plus());
    }
  }

  const fs::path census_ = build_folder() / "lib" / "zvfuzz" / "zvfuzz-census";
  fs::path work_;
  Scratch scratch_;
  CoverageReport report_;
  std::size_t inputs_ = 0;
};

}  // namespace

Status report_coverage(const CorpusOptions& options) {
  const fs::path work = options.work;
  const std::vector<std::string> targets = Engine().targets(options.targets);
  const std::vector<Batch> batches = history_of(work, targets);
  // The annotations must be those of today's source.
  build("zvfuzz-census");
  Survey survey(work, targets);
  for (const Batch& batch : batches) {
    show_progress(
        fmt::format("measuring: step {} of {}", survey.report().history.size() + 1, batches.size()));
    survey.add(batch);
  }
  replace_file(work / "coverage.html", to_html(survey.report()));
  replace_file(work / "coverage-missed.txt", to_missed_list(survey.report().source));
  put(to_table(survey.report().source));
  put(printable(fmt::format("\n  report  {}\n  missed  {}\n", (work / "coverage.html").string(),
                            (work / "coverage-missed.txt").string())));
  return Status::clean;
}

}  // namespace zvfuzz
