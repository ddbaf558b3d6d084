// An extension under test: how its processes are started, and which of its functions they may call.
#pragma once

#include <memory>

#include "fuzz/cli/engine.hpp"
#include "fuzz/cli/ext_build.hpp"
#include "fuzz/cli/results.hpp"
#include "fuzz/cli/sandbox.hpp"
#include "fuzz/php/calls/call_table.hpp"

namespace zvfuzz {

class Extension {
 public:
  // Builds what is needed, and asks it for its functions.
  explicit Extension(const EngineOptions& options);

  // Turns a fuzz target's command into PHP's, with the host and the extension loaded.
  [[nodiscard]] Command hosted(const Command& target) const;
  // PHP with the extension, and none of the audit. One that is built with ASan always has it.
  enum class Allocator : std::uint8_t { zend, malloc, asan };
  [[nodiscard]] Command plain(const fs::path& script, Allocator allocator) const;

  // So that the search moves on from a function that has failed.
  void take_in(const Finding& finding);
  void add_to(RunSummary& summary) const;

  const EngineOptions options;
  const PhpInstallation php;

 private:
  std::optional<Sandbox> sandbox_;  // before any building, as it is the likeliest thing to be missing

 public:
  const ExtensionBinary binary;

 private:
  [[nodiscard]] Command php_command(bool has_preload) const;
  [[nodiscard]] Command confined(const Command& command) const;
  void list_callees();
  void choose_callees();
  void copy_dictionary();
  void check_dictionary() const;

  TemporaryFolder files_;
  fs::path dictionary_;              // a copy, or empty
  fs::path host_;                    // the folder of the launcher
  std::vector<fs::path> libraries_;  // in the order that they are loaded
  bool needs_preload_ = false;
  std::vector<std::string> titles_;
  calls::CallTable table_;
};

Engine extension_engine(const EngineOptions& options);

}  // namespace zvfuzz
