// `zvfuzz prune`: keeps inputs that reach all that the corpus does, and deletes the rest.
#include <format>
#include <sstream>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/coverage/meter.hpp"
#include "fuzz/cli/engine.hpp"

namespace zvfuzz {
namespace {

// Runs inputs in order, and learns which add an edge or a table state to those before them.
//
// This is the inner half of libFuzzer's -merge. The outer half starts it through a shell, without quoting.
class Sieve {
 public:
  Sieve(const Engine& engine, const std::string& target, const Scratch& scratch)
      : command_(engine.command(target)), control_(fs::absolute(scratch.path() / "control")) {
    command_.arguments = {"-merge_inner=1", "-merge_control_file=" + control_.string(), "-timeout=10",
                          "-artifact_prefix=" + control_.string() + "-"};
    command_.environment["ASAN_OPTIONS"] = "symbolize=0";
  }

  // Returns those that add something. The rest join `idle` or `failing`.
  std::vector<fs::path> sift(const std::vector<fs::path>& inputs) {
    const std::map<std::size_t, bool> adds = read_verdicts(run(inputs));
    std::vector<fs::path> adding;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const auto verdict = adds.find(index);
      (verdict == adds.end() ? failing : verdict->second ? adding : idle).push_back(inputs[index]);
    }
    return adding;
  }

  std::vector<fs::path> idle;
  std::vector<fs::path> failing;

 private:
  std::string run(const std::vector<fs::path>& inputs) {
    std::string list = std::format("{}\n0\n", inputs.size());
    for (const fs::path& input : inputs) list += fs::absolute(input).string() + '\n';
    write_file(control_, list);
    // After a failure it resumes at the next input.
    for (std::size_t size = list.size();;) {
      const Completed ran = run_to_end(command_);
      if (ran.status == 0) return read_file(control_).substr(list.size());
      const std::size_t before = std::exchange(size, fs::file_size(control_));
      if (size == before) throw std::runtime_error("cannot prune:\n" + last_lines(ran.output));
    }
  }

  // An input's number is followed by its new features on an FT line, then by its new edges on a COV line.
  // Whatever cuts the log short therefore keeps more inputs, never fewer.
  static std::map<std::size_t, bool> read_verdicts(const std::string& log) {
    std::map<std::size_t, bool> adds;
    std::istringstream lines(log);
    for (std::string line, previous; std::getline(lines, line) && !lines.eof(); previous = line) {
      if (!previous.starts_with("FT ")) continue;
      const bool is_bare = previous.find(' ', 3) == std::string::npos && line == "COV" + previous.substr(2);
      adds[std::stoul(previous.substr(3))] = !is_bare;
    }
    return adds;
  }

  Command command_;
  fs::path control_;
};

// The edges miss some of what `cov` counts: a condition that is compiled without a branch, and the paths of
// the untracked heap. Few inputs matter for that alone, so they are found by halving.
class Gleaner {
 public:
  Gleaner(const fs::path& work, std::span<const fs::path> kept) : meter_(work) { accept(kept); }

  // Those of `inputs` that add no line or branch to the kept ones and to the rest.
  std::vector<fs::path> needless(std::span<const fs::path> inputs) {
    const std::size_t goal = reach(inputs);
    std::vector<fs::path> left(inputs.begin(), inputs.end());
    while (reached_ < goal && !inputs.empty()) {
      const std::size_t index = first_to_add(inputs);
      accept(inputs.subspan(index, 1));
      std::erase(left, inputs[index]);
      inputs = inputs.subspan(index + 1);
    }
    return left;
  }

 private:
  std::size_t reach(std::span<const fs::path> inputs) {
    const Tally tally = meter_.measure(inputs).tally;
    return tally.lines.reached + tally.branches.reached;
  }

  void accept(std::span<const fs::path> inputs) {
    reached_ = reach(inputs);
    meter_.accept();
  }

  // One of them must.
  std::size_t first_to_add(std::span<const fs::path> inputs) {
    if (inputs.size() == 1) return 0;
    const std::size_t half = inputs.size() / 2;
    return reach(inputs.first(half)) > reached_ ? first_to_add(inputs.first(half))
                                                : half + first_to_add(inputs.subspan(half));
  }

  Meter meter_;
  std::size_t reached_ = 0;
};

std::vector<fs::path> smallest_first(const fs::path& corpus) {
  std::multimap<std::uintmax_t, fs::path> by_size;
  for (std::error_code gone; const fs::path& file : files_in(corpus)) {
    by_size.emplace(fs::file_size(file, gone), file);
  }
  std::vector<fs::path> files;
  for (const auto& [size, file] : by_size) files.push_back(file);
  return files;
}

// Nothing is deleted until all are judged, and inputs that arrive meanwhile stay. False if any fails.
bool prune(const Engine& engine, const fs::path& work, const std::string& target) {
  const fs::path corpus = engine.corpus(work, target);
  const Descriptor turn = lock_folder(corpus);
  const Scratch scratch(work / engine.folder);
  const std::vector<fs::path> all = smallest_first(corpus);
  // Small inputs go first, as they run faster. The way back drops those that the large ones left cover
  // anyway.
  Sieve sieve(engine, target, scratch);
  std::vector<fs::path> kept = sieve.sift(all);
  std::ranges::reverse(kept);
  kept = sieve.sift(kept);
  if (kept.empty() && sieve.failing.empty())
    throw std::runtime_error("cannot prune: the " + target + " target got no coverage feedback");

  const bool is_measured_by_cov = engine.executable.empty();
  const std::vector<fs::path> needless =
      is_measured_by_cov ? Gleaner(work, kept).needless(sieve.idle) : sieve.idle;
  for (const fs::path& file : needless) fs::remove(file);
  put(std::format("{:<10}kept {} of {}\n", target, grouped(all.size() - needless.size()),
                  counted(all.size(), "input")));
  return sieve.failing.empty();
}

}  // namespace

Status prune_corpus(const CorpusOptions& options, const EngineOptions& subject) {
  const Engine engine = choose_engine(subject);
  std::vector<std::string> targets = engine.targets(options.targets);
  std::erase_if(targets, [&](const std::string& target) {
    return files_in(engine.corpus(options.work, target)).empty();
  });
  if (targets.empty()) throw std::runtime_error(options.work + " holds no corpus; `zvfuzz run` grows one");
  bool all_pass = true;
  for (const std::string& target : targets) all_pass &= prune(engine, options.work, target);
  if (all_pass) return Status::clean;
  note("Some inputs fail. They are kept, and the next `zvfuzz run` explains them.");
  return Status::finding;
}

}  // namespace zvfuzz
