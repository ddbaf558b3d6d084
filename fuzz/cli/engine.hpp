// Engine: which executable and environment is under test, be it the runtime, a seeded fault or a PHP.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "fuzz/cli/commands.hpp"
#include "fuzz/cli/files.hpp"
#include "fuzz/cli/process.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

// The project's checkout and its build folder. In an installation, which may be moved and is read-only, they
// are PREFIX/share/zvfuzz and PREFIX.
fs::path source_folder();
fs::path build_folder();
// Brings a CMake target up to date, after any build that another zvfuzz is making. An installation has
// nothing to build.
void build(const std::string& target);
// Such as llvm-cov, of the compiler's version.
fs::path llvm_tool(std::string_view name);

class Extension;

struct Engine {
  // A libFuzzer binary with a replay worker, for every target. If empty, each has its own, beside zvfuzz.
  fs::path executable{};
  std::map<std::string, std::string> environment{};
  // Below the work folder, so that engines share neither corpus nor findings.
  fs::path folder{};
  // The options that choose it, each with a space after it, for the commands that reports suggest.
  std::string flags{};
  std::vector<std::string> default_targets{};  // empty for all
  // False if only table state guides the search.
  bool has_edge_coverage = true;
  // May add files to a finding's folder, and returns a line for its report.
  std::function<std::string(const Program& shrunk, const fs::path& folder)> confirm{};
  // Set if it is an extension that is under test.
  std::shared_ptr<Extension> extension{};

  [[nodiscard]] Command command(std::string_view target = "all") const;
  // Where a target's grown corpus is.
  [[nodiscard]] fs::path corpus(const fs::path& work, std::string_view target) const;
  // Checks the names and drops repeats; no names means the default targets.
  [[nodiscard]] std::vector<std::string> targets(std::span<const std::string> names) const;
};

// Builds what is needed.
Engine choose_engine(const EngineOptions& options);

// The head of a patch in fuzz/faults/.
struct Fault {
  std::string name;
  std::string summary{};
  std::string kinds{};  // that may catch it, split by ", "
  std::string target{};
};

std::vector<Fault> seeded_faults();
Fault find_fault(const std::string& name);

}  // namespace zvfuzz
