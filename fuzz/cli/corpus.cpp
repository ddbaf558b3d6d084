// The commands about the grown corpus: `targets` and `prune`.
#include <fmt/format.h>

#include <set>
#include <sstream>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/engine.hpp"
#include "fuzz/program/profiles.hpp"

namespace zvfuzz {
namespace {

// Runs inputs in order, and learns which add to the coverage of those before them.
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

  // Those that add something, and those that fail.
  std::vector<fs::path> needed(const std::vector<fs::path>& inputs) {
    std::string list = fmt::format("{}\n0\n", inputs.size());
    for (const fs::path& input : inputs) list += fs::absolute(input).string() + '\n';
    write_file(control_, list);
    // After a failure it resumes at the next input.
    for (std::size_t size = list.size();;) {
      const Completed ran = run_to_end(command_);
      if (ran.status == 0) break;
      const std::size_t before = std::exchange(size, fs::file_size(control_));
      if (size == before) throw std::runtime_error("cannot prune:\n" + last_lines(ran.output));
      any_failed = true;
    }
    const std::set<std::size_t> idle = read_idle(read_file(control_).substr(list.size()));
    std::vector<fs::path> kept;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      if (!idle.contains(index)) kept.push_back(inputs[index]);
    }
    return kept;
  }

  bool any_failed = false;

 private:
  // An input's number is followed by its new features on an FT line, then by its new edges on a COV line.
  // Whatever cuts the log short therefore keeps more inputs, never fewer.
  static std::set<std::size_t> read_idle(const std::string& log) {
    std::set<std::size_t> idle;
    std::istringstream lines(log);
    for (std::string line, previous; std::getline(lines, line) && !lines.eof(); previous = line) {
      const bool is_bare = previous.starts_with("FT ") && previous.find(' ', 3) == std::string::npos;
      if (is_bare && line == "COV" + previous.substr(2)) idle.insert(std::stoul(previous.substr(3)));
    }
    return idle;
  }

  Command command_;
  fs::path control_;
};

// Nothing is deleted until all are judged, and inputs that arrive meanwhile stay.
void prune(Sieve& sieve, const std::string& target, const fs::path& corpus) {
  const Descriptor turn = lock_folder(corpus);
  std::multimap<std::uintmax_t, fs::path> by_size;
  for (std::error_code gone; const fs::path& file : files_in(corpus)) {
    by_size.emplace(fs::file_size(file, gone), file);
  }
  std::vector<fs::path> kept;
  for (const auto& [size, file] : by_size) kept.push_back(file);
  // Small inputs go first, as they run faster. The way back drops those that the large ones left cover
  // anyway.
  kept = sieve.needed(kept);
  std::ranges::reverse(kept);
  kept = sieve.needed(kept);
  if (kept.empty())
    throw std::runtime_error("cannot prune: the " + target + " target got no coverage feedback");

  std::ranges::sort(kept);
  for (const auto& [size, file] : by_size) {
    if (!std::ranges::binary_search(kept, file)) fs::remove(file);
  }
  put(fmt::format("{:<10}kept {} of {}\n", target, grouped(kept.size()), counted(by_size.size(), "input")));
}

}  // namespace

Status list_targets(const CorpusOptions& options) {
  for (const Profile& profile : profiles()) {
    const fs::path seeds = source_folder() / "corpus" / profile.name;
    const fs::path grown = Engine().corpus(options.work, profile.name);
    put(printable(fmt::format("{:<10}{}\n{:<10}corpus {} ({}), seeds {} ({})\n", profile.name,
                              profile.purpose, "", grown.string(), grouped(files_in(grown).size()),
                              fs::proximate(seeds).string(), programs_under(seeds).size())));
  }
  return Status::clean;
}

Status prune_corpus(const CorpusOptions& options, const EngineOptions& subject) {
  const Engine engine = choose_engine(subject);
  std::vector<std::string> targets = engine.targets(options.targets);
  std::erase_if(targets, [&](const std::string& target) {
    return files_in(engine.corpus(options.work, target)).empty();
  });
  if (targets.empty()) throw std::runtime_error(options.work + " holds no corpus; `zvfuzz run` grows one");
  const Scratch scratch(options.work / engine.folder);
  bool any_failed = false;
  for (const std::string& target : targets) {
    Sieve sieve(engine, target, scratch);
    prune(sieve, target, engine.corpus(options.work, target));
    any_failed |= sieve.any_failed;
  }
  if (!any_failed) return Status::clean;
  note("Some inputs fail. They are kept, and the next `zvfuzz run` explains them.");
  return Status::finding;
}

}  // namespace zvfuzz
