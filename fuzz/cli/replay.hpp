// The command's end of a replay worker: running, diagnosing and shrinking single programs.
#pragma once

#include <functional>
#include <optional>

#include "fuzz/cli/engine.hpp"
#include "fuzz/triage/protocol.hpp"

namespace zvfuzz {

// A failing program, and the verdict on its shortest failing prefix.
struct Failure {
  Program program;
  Finding finding;
  Verdict verdict{};

  // The program up to its guilty statement, with it and without.
  [[nodiscard]] Program prefix() const;
  [[nodiscard]] Program sound_prefix() const;
  [[nodiscard]] std::string signature() const;
};

// None if the verdict holds no finding.
std::optional<Failure> as_failure(const Program& program, const Verdict& verdict);

// What shrinking must preserve.
enum class Keep : std::uint8_t {
  signature,
  // Only the kind and topic, so the many ways into one fault end at the same few programs.
  symptom,
};

// Use it only on the thread that made it. All throw if the worker cannot be started or dies.
class Replay {
 public:
  explicit Replay(const Engine& engine, bool symbolise = false);

  Verdict run(const Program& program, double cpu_limit = hang_seconds);
  Verdict diagnose(const Program& program, double cpu_limit = hang_seconds);
  // The guilty statement of the result is its last. Once `give_up` is true, the best so far is returned.
  Failure minimise(Failure failure, Keep keep, const std::function<bool()>& give_up);

 private:
  Verdict ask(const Request& request);

  Channel channel_;
  Child worker_;
};

// Runs the failure again with a symboliser. Empty if the process printed nothing, as when an audit fails.
std::string sanitizer_report(const Engine& engine, const Failure& failure);

}  // namespace zvfuzz
