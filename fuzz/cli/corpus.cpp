// The commands about the grown corpus: `targets` and `prune`.
#include <fmt/format.h>

#include <set>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/fuzzer.hpp"
#include "fuzz/program/profiles.hpp"

namespace zvfuzz {
namespace {

// Nothing is deleted until libFuzzer has chosen what to keep, and inputs that arrive meanwhile stay.
void prune(const Engine& engine, const std::string& target, const fs::path& corpus, const Scratch& scratch) {
  const std::vector<fs::path> before = files_in(corpus);
  const fs::path kept = fs::absolute(scratch.path() / target);
  make_folder(kept);
  Command merge = engine.command(target);
  merge.arguments = {"-merge=1",
                     "-timeout=10",
                     "-merge_control_file=" + kept.string() + ".control",
                     "-artifact_prefix=" + scratch.path().string() + "/crash-",
                     kept,
                     fs::absolute(corpus)};
  const Completed merged = run_to_end(merge);
  std::set<std::string> needed;
  for (const fs::path& file : files_in(kept)) needed.insert(read_file(file));
  if (merged.status != 0 || needed.empty()) {
    throw std::runtime_error(fmt::format("cannot prune {}:\n{}", corpus.string(), last_lines(merged.output)));
  }
  // libFuzzer ignores failed writes, so on a full disk it would seem to need less than it does.
  write_file(scratch.path() / "room", std::string(max_fuzzed_size, '\0'));

  std::size_t dropped = 0;
  for (const fs::path& file : before) {
    if (fs::exists(file) && needed.erase(read_file(file)) == 0 && fs::remove(file)) ++dropped;
  }
  put(fmt::format("{:<10}kept {} of {}\n", target, grouped(before.size() - dropped),
                  counted(before.size(), "input")));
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
  for (const std::string& target : targets)
    prune(engine, target, engine.corpus(options.work, target), scratch);
  if (std::ranges::none_of(files_in(scratch.path()), [](const fs::path& file) {
        return file.filename().string().starts_with("crash-");
      })) {
    return Status::clean;
  }
  note("Some inputs fail. They are kept, and the next `zvfuzz run` explains them.");
  return Status::finding;
}

}  // namespace zvfuzz
