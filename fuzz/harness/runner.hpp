// The lock-step runner: one statement at a time on the oracle and a subject, then the audits.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "fuzz/harness/finding.hpp"
#include "fuzz/harness/known_differences.hpp"
#include "fuzz/harness/observation.hpp"
#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

// Follows a run, for feedback, crash reports and `eval`.
class RunListener {
 public:
  // Around the oracle's turn at this statement, or at the teardown after it.
  virtual void before_oracle(std::size_t /*index*/) {}
  virtual void after_oracle() {}
  // The subject is about to run this statement.
  virtual void before_statement(std::size_t /*index*/) {}
  // Both machines ran it, or the oracle skipped it. Not called for one that the subject does not support.
  virtual void after_statement(std::size_t /*index*/, const Observation& /*expected*/,
                               const Observation& /*actual*/) {}
  // The statements are over; the audits and the teardown follow.
  virtual void before_audit() {}
  // What the last destructors did.
  virtual void after_teardown(const Observation& /*expected*/, const Observation& /*actual*/) {}
  // The process is about to die of this.
  virtual void dying_of(const Finding& /*finding*/) {}

 protected:
  ~RunListener() = default;
};

struct RunResult {
  std::optional<Finding> finding;
  std::uint64_t operations = 0;     // ran on both machines and were compared; a bulk one counts once
  std::uint64_t bulk_elements = 0;  // what the bulk ones covered
  std::size_t skipped = 0;          // unsupported by the subject, outside the model or past a limit
  // The oracle's work budget ran out, so statements from this one on did not run. The audits did.
  std::optional<std::size_t> over_budget_at;
  // PHP leaves the order open at this statement, so from it on only the audits ran.
  std::optional<std::size_t> uncompared_from;
  // The known difference that ended the input, in place of a finding.
  std::string excused;
  std::size_t excused_at = 0;  // the last statement that ran, or that was too dangerous to run
  bool excused_in_teardown = false;
};

// Runs programs and judges them, for the fuzz loop and the replay worker.
class Checker {
 public:
  virtual ~Checker() = default;

  virtual RunResult run(std::span<const Statement> statements, RunListener* listener) = 0;
  // Null stops the watching.
  virtual void watch_heap(HeapWatcher* watcher) = 0;
  // Whether one run can change the next in the same process.
  [[nodiscard]] virtual bool keeps_state() const { return false; }
  // Whether a prefix's finding can be the cause of the whole program's.
  [[nodiscard]] virtual bool explains(const Finding& /*earlier*/, const Finding& /*later*/) const {
    return true;
  }
};

// A checker that can neither judge an input nor go on ends its process with this status.
inline constexpr int unjudged_status = 75;

class OracleSubject;

// What becomes of a finding that a known difference explains.
enum class OnKnown : std::uint8_t { excuse, label };

// Make one and keep it: it holds the buffers that runs reuse. One run at a time in a thread.
class Runner final : public Checker {
 public:
  explicit Runner(Subject& subject, KnownDifferences* known = nullptr, OnKnown on_known = OnKnown::excuse);
  ~Runner() override;

  // A function of the statements alone. Running a prefix of a program gives the full audit after its last
  // statement. After a finding the subject's process is not to be trusted with another run, unless it was a
  // mismatch.
  RunResult run(std::span<const Statement> statements, RunListener* listener = nullptr) override;
  void watch_heap(HeapWatcher* watcher) override;

  OracleSubject& oracle();

 private:
  class LockStep;
  std::unique_ptr<LockStep> lock_step_;
};

}  // namespace zvfuzz
