// The findings of one run: it groups failing inputs by signature, and shrinks, saves and prints each group.
#pragma once

#include <mutex>
#include <set>

#include "fuzz/cli/fuzzer.hpp"
#include "fuzz/cli/replay.hpp"
#include "fuzz/cli/results.hpp"

namespace zvfuzz {

// One signature a line; `#` starts a comment.
std::set<std::string> read_ignore_list(const fs::path& file);

// For any number of threads, each with its own Replay.
class Findings {
 public:
  // Reports are passed to `announce` as they are made.
  Findings(const Engine& engine, fs::path folder, const Scratch& scratch, std::set<std::string> ignore_list,
           std::function<void(std::string_view)> announce);

  // Replays an input. False if it fails, and is then taken in.
  bool passes(Replay& replay, const std::string& input);
  // Takes it in even if it passes on replay.
  void add(Replay& replay, const Crash& crash);

  [[nodiscard]] std::size_t size() const;
  void add_to(RunSummary& summary) const;

 private:
  // The inputs that had one signature before they were shrunk.
  struct Lookalikes {
    std::size_t count = 0;
    std::string shrunk_signature;
  };
  struct Evidence {
    Failure failure;
    std::string signature;
    std::string original;
    const Crash* unreproduced = nullptr;
  };

  void take_in(Replay& replay, const Failure& found, const std::string& input);
  bool needs_shrinking(const Failure& failure);
  // Counts an input. True if it is the first with a signature that is not ignored.
  bool count(const std::string& signature);
  void publish(Replay& replay, const Evidence& evidence);
  // Returns the report, and fills in the paths.
  std::string save(Replay& replay, Evidence evidence, FindingResult& result) const;
  std::string write_folder(const Evidence& evidence, const fs::path& draft, const fs::path& home) const;

  const Engine& engine_;
  fs::path folder_;
  const Scratch& scratch_;
  std::set<std::string> ignore_list_;
  std::function<void(std::string_view)> announce_;

  mutable std::recursive_mutex mutex_;
  std::map<std::string, Lookalikes> lookalikes_;
  std::map<std::string, std::size_t> counts_;
  std::vector<FindingResult> results_;
};

}  // namespace zvfuzz
