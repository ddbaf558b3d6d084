// The subcommands of zvfuzz. Each throws std::exception, with a line for the user, if it cannot do its job.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace zvfuzz {

// The exit status.
enum class Status : std::uint8_t { clean = 0, finding = 1, trouble = 2 };

struct ExtensionOptions {
  std::string name;               // a source folder, a library or a name
  std::vector<std::string> with;  // others, to be loaded first
  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::vector<std::string> seeds;
  std::string dictionary;
  std::string work;  // which is not part of its source
  bool no_sandbox = false;
};

// What is under test: the runtime, unless one of these is set.
struct EngineOptions {
  std::string fault;
  std::string php;
  bool no_known = false;
  ExtensionOptions extension{};
  std::string table{};
  std::string build{};
};

// Where to write each report for a CI service; empty for none.
struct ReportFiles {
  std::string junit;
  std::string sarif;
  std::string markdown;
};

struct CorpusOptions {
  std::vector<std::string> targets;
  std::string work = ".zvfuzz";
};

struct RunOptions : CorpusOptions {
  EngineOptions engine;
  double seconds = 60;
  unsigned jobs = 1;
  std::optional<std::uint32_t> seed;
  std::string ignore;
  bool no_seeds = false;
  bool json = false;
  ReportFiles reports;
};

struct ReproOptions {
  std::vector<std::string> paths;
  EngineOptions engine;
  bool report = false;
  bool debug = false;
  ReportFiles reports;
};

struct MinOptions {
  std::string file;
  std::string output;
  EngineOptions engine;
};

struct FaultsOptions {
  std::vector<std::string> names;
  std::string work = CorpusOptions().work;
  double seconds = 60;
  unsigned jobs = 1;
  std::uint32_t seed = 1;
  std::uint32_t trials = 3;
  bool list = false;
  bool no_plain = false;
  bool json = false;
};

Status list_targets(const CorpusOptions& options);
Status report_coverage(const CorpusOptions& options);
Status prune_corpus(const CorpusOptions& options, const EngineOptions& subject);
Status run_targets(const RunOptions& options);
Status reproduce(const ReproOptions& options);
Status minimise_file(const MinOptions& options);
Status show_file(const std::string& file, const std::string& format);
Status evaluate_file(const std::string& file);
Status hunt_faults(const FaultsOptions& options);

}  // namespace zvfuzz
