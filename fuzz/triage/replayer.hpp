// Runs programs in forks, so that every way of failing, a crash or a hang too, comes back as a finding.
#pragma once

#include <span>

#include "fuzz/triage/posix.hpp"
#include "fuzz/triage/protocol.hpp"
#include "fuzz/triage/worker.hpp"

namespace zvfuzz {

class Replayer {
 public:
  explicit Replayer(Checker& checker);
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;
  ~Replayer();

  Verdict run(std::span<const Statement> statements, double cpu_limit);
  // If the program fails, the verdict is that of its shortest failing prefix.
  Verdict diagnose(std::span<const Statement> statements, double cpu_limit);

 private:
  struct Shared;
  class Recorder;

  // Runs the prefixes from `shortest` statements to all of them in one fork, until one fails.
  Verdict run_prefixes(std::span<const Statement> statements, std::size_t shortest, double cpu_limit);
  [[noreturn]] void be_child(std::span<const Statement> statements, std::size_t shortest) noexcept;
  Verdict supervise(pid_t child, const Descriptor& output, double cpu_limit);
  void name_statements(Verdict& verdict) const;

  Checker& checker_;
  Shared* shared_;
};

}  // namespace zvfuzz
