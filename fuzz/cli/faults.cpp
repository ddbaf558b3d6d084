// `zvfuzz faults`: how long the search takes to find each seeded fault from an empty corpus.
#include <algorithm>
#include <format>
#include <fstream>
#include <mutex>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/fuzzer.hpp"
#include "fuzz/cli/jobs.hpp"
#include "fuzz/cli/replay.hpp"
#include "fuzz/cli/results.hpp"
#include "fuzz/program/codec.hpp"

namespace zvfuzz {
namespace {

// Plain mode misses many, and waiting out the full limit for each would take hours.
constexpr double plain_limit_seconds = 20;

void list(const std::vector<Fault>& faults) {
  std::size_t width = 0;
  for (const Fault& fault : faults) width = std::max(width, fault.name.size());
  for (const Fault& fault : faults) {
    put(printable(
        std::format("{:<{}}  {:<9}{} ({})\n", fault.name, width, fault.target, fault.summary, fault.kinds)));
  }
}

// The trials of one fault. Each result is kept in a file beside the input that it found, so an interrupted
// campaign resumes.
class Hunt {
 public:
  Hunt(const FaultsOptions& options, Fault fault, const Jobs& jobs)
      : options_(options),
        fault_(std::move(fault)),
        jobs_(jobs),
        engine_(choose_engine({fault_.name, "", false})),
        scratch_(options.work / engine_.folder / "trials"),
        // A new build is measured anew.
        cache_(options.work / engine_.folder / "trials" /
               std::format("{:016x}", std::hash<std::string>()(read_file(engine_.executable)))) {
    make_folder(cache_);
  }

  // None if it was cut short.
  std::optional<FaultResult> run() const {
    FaultResult result{fault_.name, fault_.target, fault_.kinds, {}, {}};
    for (std::uint32_t seed = options_.seed; seed - options_.seed < options_.trials; ++seed) {
      result.guided.push_back(trial(seed, false, options_.seconds));
      // Once most of plain mode's trials are misses, the rest could not change its median.
      const auto misses = static_cast<std::uint32_t>(std::ranges::count(result.plain, "", &Trial::kind));
      if (options_.no_plain || 2 * misses > options_.trials) continue;
      result.plain.push_back(trial(seed, true, std::min(options_.seconds, plain_limit_seconds)));
    }
    return jobs_.stopping() ? std::nullopt : std::optional(result);
  }

 private:
  Trial trial(std::uint32_t seed, bool plain, double limit) const {
    const fs::path file =
        cache_ / std::format("{}-{}-{}-{:g}", fault_.target, plain ? "plain" : "guided", seed, limit);
    Trial trial;
    if (std::ifstream cached(file); cached >> trial.seconds) {
      cached >> trial.kind;
    } else if (!jobs_.stopping()) {
      trial = measure(seed, plain, limit, file.string() + ".input");
      if (!jobs_.stopping()) replace_file(file, std::format("{} {}\n", trial.seconds, trial.kind));
    }
    return trial;
  }

  Trial measure(std::uint32_t seed, bool plain, double limit, const fs::path& found_input) const {
    const fs::path folder = scratch_.path() / "trial";
    fs::remove_all(folder);
    make_folder(folder / "corpus");
    const FuzzOrder order{fault_.target, {folder / "corpus"}, folder / "crash", folder / "totals", seed,
                          plain};
    const FuzzResult result = fuzz(engine_, order, [&](const FuzzState& state) {
      return state.cpu_seconds < limit && !jobs_.stopping();
    });
    if (!result.crash || result.state.cpu_seconds > limit) return {limit, ""};

    const Program program = decode(result.crash->input);
    if (Replay(Engine()).run(program).result.finding) {
      const fs::path saved = fs::path(options_.work) / ("crash-while-hunting-" + fault_.name);
      replace_file(saved, result.crash->input);
      throw std::runtime_error(std::format("{} fails without the fault too; fix that first", saved.string()));
    }
    replace_file(found_input, result.crash->input);
    // A crash that does not recur says nothing of the fault.
    const std::optional<Finding> finding = Replay(engine_).diagnose(program).result.finding;
    return finding ? Trial{result.state.cpu_seconds, std::string(name(finding->kind))} : Trial{limit, ""};
  }

  const FaultsOptions& options_;
  Fault fault_;
  const Jobs& jobs_;
  Engine engine_;
  Scratch scratch_;
  fs::path cache_;
};

std::vector<FaultResult> hunt_all(const FaultsOptions& options, const std::vector<Fault>& faults) {
  Jobs jobs;
  std::mutex mutex;
  std::map<std::size_t, FaultResult> finished;
  std::atomic<std::size_t> next = 0;
  const auto work = [&](unsigned /*job*/) {
    for (std::size_t index = next++; index < faults.size() && !jobs.stopping(); index = next++) {
      const std::optional<FaultResult> result = Hunt(options, faults[index], jobs).run();
      const std::scoped_lock lock(mutex);
      if (result) finished[index] = *result;
    }
  };
  try {
    jobs.run(options.jobs, work, [&] {
      const std::scoped_lock lock(mutex);
      return std::format("{} of {} measured", finished.size(), counted(faults.size(), "fault"));
    });
  } catch (const std::exception&) {
    if (!interrupted()) throw;
  }
  std::vector<FaultResult> results;
  results.reserve(finished.size());
  for (const auto& [index, result] : finished) results.push_back(result);
  return results;
}

}  // namespace

Status hunt_faults(const FaultsOptions& options) {
  std::vector<Fault> faults = options.names.empty() ? seeded_faults() : std::vector<Fault>();
  for (const std::string& name : options.names) faults.push_back(find_fault(name));
  if (faults.empty()) throw std::runtime_error("there are no seeded faults here; a checkout has them");
  if (options.list) {
    list(faults);
    return Status::clean;
  }

  catch_interrupts();
  const std::vector<FaultResult> results = hunt_all(options, faults);
  put(options.json ? to_json(results) : to_text(results));
  if (results.size() < faults.size()) throw std::runtime_error("interrupted; the same command resumes");
  const auto is_missed = [](const FaultResult& result) { return median(result.guided).kind.empty(); };
  return std::ranges::any_of(results, is_missed) ? Status::finding : Status::clean;
}

}  // namespace zvfuzz
