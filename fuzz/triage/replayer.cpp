// The fork, its supervision, and the search for the guilty statement.
#include "fuzz/triage/replayer.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <format>

#include "fuzz/triage/crash.hpp"
#include "fuzz/triage/ledger.hpp"

namespace zvfuzz {
namespace {

// A later statement can hide a fault again, so only trying prefixes in order finds the first. That takes
// quadratic time, so longer ones are bisected.
constexpr std::size_t scanned_prefixes = 512;
// For a child that sleeps instead of spinning. It counts rounds of waiting, so time spent suspended is free.
constexpr int max_idle_rounds = 3000;
constexpr std::size_t max_verdict_size = std::size_t{1} << 30;

// A known difference in a prefix's teardown explains nothing, as the whole program never tears down there.
bool ends_input(const Verdict& verdict) {
  const RunResult& result = verdict.result;
  return result.finding || (!result.excused.empty() && !result.excused_in_teardown);
}

}  // namespace

// What a child leaves for its parent, however it ends. Only the pages that are touched take memory.
struct Replayer::Shared {
  std::atomic<std::size_t> length;         // of the prefix that is running
  std::size_t statement;                   // `length` once they have all run
  std::optional<std::size_t> oracle_turn;  // the statement that the oracle is running
  std::size_t verdict_size;                // 0 unless the child ended in good order
  Ledger ledger;
  std::array<char, max_verdict_size> verdict;

  void leave(Verdict last) { verdict_size = pack(std::move(last)).copy(verdict.data(), max_verdict_size); }
};

// Follows one run in the child.
class Replayer::Recorder final : public RunListener, public HeapWatcher {
 public:
  Recorder(Shared& shared, Verdict& verdict) : shared_(shared), verdict_(verdict) {}

  void before_oracle(std::size_t index) override { shared_.oracle_turn = index; }
  void after_oracle() override { shared_.oracle_turn.reset(); }
  void before_statement(std::size_t index) override { shared_.statement = index; }
  void after_statement(std::size_t index, const Observation& expected, const Observation& actual) override {
    verdict_.output += actual.output;
    if (expected.outcome != Outcome::error && expected.outcome != Outcome::skipped) return;
    verdict_.remarks.push_back({index, expected.outcome, std::string(expected.reason)});
  }
  void before_audit() override { shared_.statement = shared_.length; }
  void after_teardown(const Observation& /*expected*/, const Observation& actual) override {
    verdict_.output += actual.output;
  }
  void dying_of(const Finding& finding) override {
    verdict_.result.finding = finding;
    shared_.leave(verdict_);
  }

  void allocated(std::uintptr_t address, std::size_t size, Type type) override {
    shared_.ledger.allocated(address, size, type, shared_.statement);
  }
  void freeing(std::uintptr_t address) override { shared_.ledger.freeing(address, shared_.statement); }

 private:
  Shared& shared_;
  Verdict& verdict_;
};

Replayer::Replayer(Checker& checker) : checker_(checker) {
  void* const memory = ::mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  checked(memory == MAP_FAILED ? -1 : 0, "mmap");
  shared_ = static_cast<Shared*>(memory);
}

Replayer::~Replayer() { ::munmap(shared_, sizeof(Shared)); }

Verdict Replayer::run(std::span<const Statement> statements, double cpu_limit) {
  return run_prefixes(statements, statements.size(), cpu_limit);
}

Verdict Replayer::diagnose(std::span<const Statement> statements, double cpu_limit) {
  Verdict verdict = run(statements, cpu_limit);
  std::size_t passing = 0;  // the length of a prefix that is known to pass
  while (verdict.result.finding && verdict.result.finding->statement > passing) {
    const std::size_t guilty = verdict.result.finding->statement;
    const bool scan = passing == 0 && !checker_.keeps_state();
    const std::size_t length = scan ? std::min(guilty, scanned_prefixes) : (passing + guilty + 1) / 2;
    Verdict earlier = run_prefixes(statements.first(length), scan ? 1 : length, cpu_limit);
    const std::optional<Finding>& cause = earlier.result.finding;
    if (!ends_input(earlier) || (cause && !checker_.explains(*cause, *verdict.result.finding))) {
      passing = length;
      continue;
    }
    verdict = std::move(earlier);
    if (scan) break;
  }
  return verdict;
}

Verdict Replayer::run_prefixes(std::span<const Statement> statements, std::size_t shortest,
                               double cpu_limit) {
  shared_->verdict_size = 0;
  shared_->oracle_turn.reset();
  shared_->length = shortest;
  Channel output;
  const pid_t parent = ::getpid();
  const pid_t child = checked(::fork(), "fork");
  if (child == 0) {
    die_with(parent, SIGKILL);
    ::dup2(output.theirs.get(), STDOUT_FILENO);
    ::dup2(output.theirs.get(), STDERR_FILENO);
    be_child(statements, shortest);
  }
  output.theirs = Descriptor();
  Verdict verdict = supervise(child, output.ours, cpu_limit);
  name_statements(verdict);
  return verdict;
}

void Replayer::be_child(std::span<const Statement> statements, std::size_t shortest) noexcept {
  Verdict verdict;
  Recorder recorder(*shared_, verdict);
  checker_.watch_heap(&recorder);
  for (std::size_t length = shortest; length <= statements.size() && !ends_input(verdict); ++length) {
    shared_->length = length;
    shared_->statement = 0;
    shared_->ledger.clear();
    verdict = {};
    verdict.result = checker_.run(statements.first(length), &recorder);
  }
  shared_->leave(std::move(verdict));
  ::_exit(0);
}

Verdict Replayer::supervise(pid_t child, const Descriptor& output, double cpu_limit) {
  std::string report;
  std::optional<Finding> stopped_for;
  HangWatch watch(cpu_limit);
  std::size_t length = 0;
  for (int idle_rounds = 0; read_output(output, report); ++idle_rounds) {
    if (std::exchange(length, shared_->length) != length) idle_rounds = 0;
    if (idle_rounds > 2 * max_idle_rounds) ::kill(child, SIGKILL);
    if (stopped_for) continue;
    if (watch.is_stuck(child, length) || idle_rounds > max_idle_rounds) {
      stopped_for = {Kind::hang, "", std::format("it is still running after {:g} s of CPU time", cpu_limit)};
    } else if (report.empty() && resident_mb(child) > memory_limit_mb) {
      stopped_for = {Kind::out_of_memory, "", std::format("it takes over {} MB", memory_limit_mb)};
    }
    // ASan answers this signal with the stack.
    if (stopped_for) ::kill(child, SIGABRT);
  }
  const double seconds = cpu_seconds(child);
  int status = 0;
  checked(::waitpid(child, &status, 0), "waitpid");

  Verdict verdict;
  if (shared_->verdict_size != 0) {
    verdict = unpack_verdict({shared_->verdict.data(), shared_->verdict_size});
  } else if (WIFEXITED(status) && WEXITSTATUS(status) == unjudged_status) {
    verdict.result.over_budget_at = shared_->statement;
  } else {
    Finding finding =
        read_crash(report, &shared_->ledger).value_or(stopped_for.value_or(unexplained_death(status)));
    finding.statement = std::min(shared_->statement, std::max<std::size_t>(shared_->length, 1) - 1);
    // A run that is too slow or too large is stopped wherever it happens to be.
    if (shared_->oracle_turn && !stopped_for) {
      finding = {.kind = finding.kind,
                 .topic = std::string(oracle_topic),
                 .message = "in zvfuzz's own oracle, " + finding.message,
                 .statement = *shared_->oracle_turn};
    }
    verdict.result.finding = std::move(finding);
  }
  verdict.report = std::move(report);
  verdict.cpu_seconds = seconds;
  return verdict;
}

void Replayer::name_statements(Verdict& verdict) const {
  const std::optional<Finding>& finding = verdict.result.finding;
  if (!finding || finding->block == 0) return;
  const std::optional<BlockHistory> block = shared_->ledger.block_near(finding->block);
  if (!block || !block->contains(finding->block)) return;
  verdict.made_by = block->made_by;
  if (finding->kind == Kind::use_after_free || finding->kind == Kind::double_free) {
    verdict.freed_by = block->freed_by;
  }
}

}  // namespace zvfuzz
