// Decides which machine runs what, and which checks still apply.
#include "fuzz/harness/runner.hpp"

#include <algorithm>

#include "fuzz/harness/audit.hpp"
#include "fuzz/harness/compare_contents.hpp"
#include "fuzz/harness/compare_observations.hpp"
#include "fuzz/harness/oracle_subject.hpp"

namespace zvfuzz {

class Runner::LockStep {
 public:
  LockStep(Subject& subject, KnownDifferences* known, OnKnown on_known)
      : subject_(subject), known_(known), on_known_(on_known) {}

  RunResult run(std::span<const Statement> statements, RunListener* listener) {
    static struct Deaf final : RunListener {
    } deaf;
    listener_ = listener != nullptr ? listener : &deaf;
    capabilities_ = subject_.capabilities();
    result_ = {};
    index_ = 0;
    excused_a_fault_ = false;
    audited_ = 0;
    if (known_ != nullptr) known_->follow(oracle);
    oracle.start(statements);
    subject_.start(statements);
    for (std::size_t index = 0;
         index < statements.size() && !is_decided() && !result_.over_budget_at && may_go_on(); ++index) {
      index_ = index;
      step(statements[index]);
    }
    if (!is_decided()) {
      listener_->before_audit();
      result_.finding = audit();
    }
    if (!is_decided() && may_go_on()) {
      conclude(tear_down());
      result_.excused_in_teardown = !result_.excused.empty();
    }
    if (!result_.excused.empty() && !excused_a_fault_) audit_despite_excuse();
    if (result_.finding) result_.finding->statement = index_;
    result_.excused_at = index_;
    // Releasing what is miscounted would only bury this finding under a crash.
    if (!result_.finding || result_.finding->kind == Kind::mismatch) subject_.finish();
    oracle.finish();
    return std::move(result_);
  }

  void watch_heap(HeapWatcher* watcher) { subject_.watch_heap(watcher); }

  OracleSubject oracle;

 private:
  [[nodiscard]] bool comparing() const { return !result_.uncompared_from && !result_.over_budget_at; }

  [[nodiscard]] bool may_go_on() const { return comparing() || subject_.has_limits(); }
  [[nodiscard]] bool is_decided() const { return result_.finding || !result_.excused.empty(); }

  void conclude(std::optional<Finding> finding) {
    if (finding && known_ != nullptr) {
      (on_known_ == OnKnown::excuse ? result_.excused : finding->known) = known_->explain(*finding);
      excused_a_fault_ = finding->kind != Kind::mismatch;
    }
    if (result_.excused.empty()) result_.finding = std::move(finding);
  }

  // Whatever the subject's values now are, its counts and invariants must hold.
  void audit_despite_excuse() {
    listener_->before_audit();
    std::string excuse = std::exchange(result_.excused, {});
    conclude(audit_subject());
    if (!is_decided()) result_.excused = std::move(excuse);
  }

  // Asked between the oracle's turn and the subject's.
  bool meets_fatal_difference(Op op) {
    if (known_ == nullptr) return false;
    if (scripts_run_in_any_order(op)) known_->scripts_run_in_any_order();
    if (on_known_ == OnKnown::excuse) result_.excused = known_->fatal();
    return !result_.excused.empty();
  }

  void step(const Statement& statement) {
    if (audited_ > max_audited) {
      result_.over_budget_at = index_;
      return;
    }
    if (!oracle.supports(statement) || !subject_.supports(statement)) {
      ++result_.skipped;
      return;
    }
    begin_observing();
    const auto run_subject = [&] {
      listener_->before_statement(index_);
      subject_.execute(statement, actual_);
    };
    const bool subject_first = subject_.may_fail();
    if (subject_first) {
      run_subject();
      oracle.replay_failures(actual_.failures);
    }
    listener_->before_oracle(index_);
    oracle.execute(statement, expected_);
    listener_->after_oracle();
    if (!oracle.gave_up_because().empty()) result_.over_budget_at = index_;
    const bool skipped = expected_.outcome == Outcome::skipped || !may_go_on();
    if (!skipped && meets_fatal_difference(statement.op)) return;
    if (!skipped && !subject_first) run_subject();
    listener_->after_statement(index_, expected_, actual_);
    if (skipped) {
      ++result_.skipped;
      return;
    }

    // Such a subject skips only by abandoning the request.
    if (actual_.outcome == Outcome::skipped && !subject_.has_limits()) result_.over_budget_at = index_;
    if (statement.op == Op::zv_gc_threshold) stop_comparing();
    conclude(check_observations(statement.op));
    if (!is_decided() && known_ != nullptr && known_->may_show()) conclude(audit());
    if (comparing()) {
      ++result_.operations;
      result_.bulk_elements += expected_.bulk_elements;
    }
  }

  void begin_observing() {
    expected_.clear();
    actual_.clear();
    if (known_ != nullptr) known_->next_statement();
    scheduled_before_ = oracle.scheduled_destructors();
    scripts_before_ = oracle.script_runs();
  }

  void stop_comparing() { result_.uncompared_from = result_.uncompared_from.value_or(index_); }

  // PHP releases variables in the order that it compiled them.
  [[nodiscard]] bool destructs_in_any_order(Op op) const {
    return !capabilities_.ordered_destructors && (op == Op::zv_end_request || op == Op::zv_leave ||
                                                  oracle.scheduled_destructors() - scheduled_before_ > 1);
  }

  // Even a lone script at shutdown sees which variables are left.
  [[nodiscard]] bool scripts_run_in_any_order(Op op) const {
    return destructs_in_any_order(op) &&
           oracle.script_runs() - scripts_before_ > (op == Op::zv_end_request ? 0 : 1);
  }

  std::optional<Finding> check_observations(Op op) {
    if (!actual_.broken.empty()) return Finding{Kind::broken_invariant, "engine", actual_.broken};
    if (oracle.order_is_open() || scripts_run_in_any_order(op)) stop_comparing();
    if (!comparing()) return std::nullopt;
    return compare_observations(expected_, actual_, capabilities_, destructs_in_any_order(op));
  }

  std::optional<Finding> audit_subject() {
    actual_heap_.take(subject_);
    audited_ += actual_heap_.entry_count();
    if (auto finding = audit_holders(actual_heap_, capabilities_)) return finding;
    const std::string_view broken = subject_.check_engine();
    return broken.empty() ? std::nullopt
                          : std::optional(Finding{Kind::broken_invariant, "engine", std::string(broken)});
  }

  std::optional<Finding> audit() {
    if (auto finding = audit_subject(); finding || !comparing()) return finding;
    expected_heap_.take(oracle);
    if (auto finding = contents_.run(capabilities_)) return finding;
    const bool expects_garbage = !expected_heap_.blocks().back().reachable;
    if (expects_garbage) return std::nullopt;
    if (auto finding = audit_unreachable(actual_heap_, "though nothing reaches it")) return finding;
    if (known_ != nullptr) known_->saw_no_garbage();
    return std::nullopt;
  }

  std::optional<Finding> tear_down() {
    begin_observing();
    listener_->before_oracle(index_);
    if (!result_.over_budget_at) oracle.drop_roots(expected_);
    listener_->after_oracle();
    if (!oracle.gave_up_because().empty()) stop_comparing();
    if (!may_go_on() || meets_fatal_difference(Op::zv_end_request)) return std::nullopt;
    subject_.drop_roots(actual_);
    listener_->after_teardown(expected_, actual_);
    if (auto finding = check_observations(Op::zv_end_request)) return finding;
    if (auto finding = audit_subject()) return finding;
    return audit_unreachable(actual_heap_, "after the roots were dropped and cycles collected");
  }

  // A known difference can ask for the full audit after every statement. On a large heap, that would pass for
  // a hang.
  static constexpr std::size_t max_audited = std::size_t{1} << 20;

  Subject& subject_;
  KnownDifferences* known_;
  OnKnown on_known_;
  Capabilities capabilities_;
  RunListener* listener_ = nullptr;
  RunResult result_;
  std::size_t index_ = 0;
  std::size_t audited_ = 0;       // entries, by all the audits of this run
  bool excused_a_fault_ = false;  // that the audits found, as opposed to a mismatch
  std::size_t scheduled_before_ = 0;
  std::size_t scripts_before_ = 0;
  Observation expected_;
  Observation actual_;
  Snapshot expected_heap_;
  Snapshot actual_heap_;
  ContentComparison contents_{expected_heap_, actual_heap_};
};

Runner::Runner(Subject& subject, KnownDifferences* known, OnKnown on_known)
    : lock_step_(std::make_unique<LockStep>(subject, known, on_known)) {}
Runner::~Runner() = default;

RunResult Runner::run(std::span<const Statement> statements, RunListener* listener) {
  return lock_step_->run(statements, listener);
}

void Runner::watch_heap(HeapWatcher* watcher) { lock_step_->watch_heap(watcher); }

OracleSubject& Runner::oracle() { return lock_step_->oracle; }

}  // namespace zvfuzz
