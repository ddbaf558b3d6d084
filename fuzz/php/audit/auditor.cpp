// Damage ends an input at once. A leak or a wrong type is reported at its end, unless something worse comes.
#include "fuzz/php/audit/auditor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "fuzz/php/calls/malloc_watch.hpp"

namespace zvfuzz::calls {
namespace {

// What is made on first use, or kept in a small pool, stops growing before this many runs.
constexpr std::size_t persistent_leak_runs = 4;

Witness* current_witness = nullptr;

std::string subject_of(const Callee& callee) { return callee.title + (callee.is_operators() ? "" : "()"); }

}  // namespace

Auditor::Auditor(Reflection& reflection, Requests& requests, CallTable table,
                 std::span<std::uint8_t> features)
    : reflection_(reflection), requests_(requests), calls_(reflection, requests, table, features) {
  requests.saw_large_number = &may_be_slow;
  current_witness = this;
  malloc_watch::install([] { current_witness->give_up(); });
}

void Auditor::watch_heap(HeapWatcher* watcher) {
  Origins* origins = watcher == nullptr ? nullptr : &origins_.emplace(*watcher, calls_.input.is_in_extension);
  zend::heap().watch(origins);
  malloc_watch::watch(origins);
  calls_.survivors = watcher == nullptr ? nullptr : &survivors_;
  calls_.borrows = watcher == nullptr ? nullptr : &borrows_.emplace(reflection_.image);
}

bool Auditor::explains(const Finding& earlier, const Finding& later) const {
  if (slip_of(earlier) == no_slip) return true;
  return slip_of(earlier) == slip_of(later) && (!later.is_calls_own || earlier.function == later.function);
}

// Not in the constructor, as a replay runs in a fork and libFuzzer sets its handlers later.
void Auditor::prepare_process() {
  if (std::exchange(is_prepared_, true)) return;
  // The replay worker's socket is not for the extension to read, and what it prints would bury the log.
  const int nothing = ::open("/dev/null", O_RDWR | O_CLOEXEC);
  ::dup2(nothing, STDIN_FILENO);
  ::dup2(nothing, STDOUT_FILENO);
  // A replay has less patience, so that what was stopped while fuzzing is stopped there too.
  watch_for_deaths(*this, origins_ ? 1 : 1.5);
}

RunResult Auditor::run(std::span<const Statement> statements, RunListener* listener) {
  prepare_process();
  listener_ = listener;
  result_ = {};
  leak_.reset();
  index_ = 0;
  first_request_ = requests_.number();
  calls_.start_input();
  malloc_watch::forget();
  is_running = true;
  if (run_statements(statements)) look_for_persistent_leak(statements);
  is_running = false;

  const InputState& input = calls_.input;
  result_.operations = input.calls;
  // A replay would go on past a refused call, and might not end the same way.
  if (!input.is_refused) result_.finding = leak_ ? leak_ : input.broken_type;
  if (input.damage) result_.finding = complete(*input.damage);
  if (!result_.finding && !origins_) history_.add(statements, input.callees, first_request_);
  return std::move(result_);
}

template <class Body>
bool Auditor::survives(Body body) {
  ++progress;
  if (!zend::survives(body) && !calls_.input.damage) requests_.has_failed = true;
  malloc_watch::follow(false);
  return !requests_.has_failed && !calls_.input.damage;
}

bool Auditor::run_statements(std::span<const Statement> statements) {
  InputState& input = calls_.input;
  requests_.start_input();
  zend::heap().track(true);
  std::size_t first_block = 0;  // of the last statement
  for (std::size_t index = 0; index < statements.size(); ++index) {
    index_ = index;
    first_block = zend::heap().blocks().size();
    if (listener_ != nullptr) listener_->before_statement(index);
    if (!step(statements[index])) break;
  }
  input.statement = nullptr;
  if (!input.damage) {
    if (listener_ != nullptr) listener_->before_audit();
    // A constructor that is known to leak must not hide a method that does.
    const bool is_new_suspect =
        input.statement_calls && (calls_.row(*input.culprit).known_slips & leaks) == 0;
    if (is_new_suspect && (origins_ || input.has_known_leak) && !requests_.has_failed) {
      survivors_.note_dropped(first_block, reflection_.image);
    }
    // What the end of the request finds wrong belongs to this program, so a replay always gets there.
    tear_down(origins_.has_value());
  }
  return !input.damage && !input.is_refused && !result_.over_budget_at;
}

bool Auditor::step(const Statement& statement) {
  InputState& input = calls_.input;
  input.statement_calls = false;
  if (!Requests::supports(statement)) {
    ++result_.skipped;
    return true;
  }
  if (statement.op == Op::zv_end_request) {
    tear_down(true);
    zend::heap().track(true);
    return !input.damage && !(leak_ && slip_of(*leak_) == no_slip);
  }
  const bool goes_on = survives([&] { calls_.run(statement); });
  if (input.broken_type && input.broken_type->function.empty())
    input.broken_type = complete(*input.broken_type);
  return goes_on && !input.is_refused;
}

void Auditor::tear_down(bool must_end_request) {
  InputState& input = calls_.input;
  calls_.check_variables();
  if (input.damage) return;
  if (!requests_.has_failed) survives(Requests::drop_variables);
  if (requests_.has_failed) {
    result_.over_budget_at = index_;
    if (input.culprit != nullptr) ++calls_.row(*input.culprit).cut_short;
    input.is_in_extension = false;
  } else {
    zend::heap().verify();
  }
  calls_.note_leftovers(zend::heap().live_count() > 0 || malloc_watch::count() > 0);
  if (must_end_request || requests_.has_failed || requests_.is_stale() || zend::heap().live_count() > 0) {
    end_request();
  }
  zend::heap().track(false);
  zend::heap().forget();
  survivors_.clear();
}

void Auditor::end_request() {
  const InputState& input = calls_.input;
  const bool is_judged = !requests_.has_failed && input.culprit != nullptr;
  if (is_judged && origins_) survivors_.note_objects(reflection_);
  ++progress;
  requests_.end();
  if (is_judged) zend::heap().verify();
  const bool is_new = survivors_.has_dropped() || (!input.has_known_leak && !leak_);
  if (is_judged && !requests_.has_failed && is_new && zend::heap().live_count() > 0) {
    is_running = false;
    leak_ = complete(survivors_.explain(reflection_.image));
    is_running = true;
  }
  zend::heap().free_all();
  requests_.begin();
}

void Auditor::look_for_persistent_leak(std::span<const Statement> statements) {
  if (malloc_watch::count() == 0 || leak_ || calls_.input.has_known_leak) return;
  if (inputs_to_trust_ > 0) {
    --inputs_to_trust_;
    return;
  }
  for (std::size_t runs = 1; runs < persistent_leak_runs; ++runs) {
    const std::size_t before = malloc_watch::count();
    if (!run_statements(statements) || leak_ || malloc_watch::count() <= before) return;
  }
  tear_down(true);
  is_running = false;
  const std::vector<const void*> lost = malloc_watch::unreachable(reflection_.image);
  // The newest may still be pointed to.
  if (lost.size() + 1 < persistent_leak_runs) {
    // A store that is meant to grow would have each input pay for reading the heap.
    inputs_to_trust_ = std::size_t{16} << std::min<std::size_t>(false_suspicions_++, 8);
    return;
  }
  leak_ = complete({.kind = Kind::leak,
                    .topic = std::string(topic::persistent),
                    .message = "leaks memory from malloc or pemalloc on every call",
                    .block = reinterpret_cast<std::uintptr_t>(lost.front())});
}

Finding Auditor::complete(Finding finding) const {
  const InputState& input = calls_.input;
  const bool is_dangling = finding.kind == Kind::use_after_free || finding.kind == Kind::double_free ||
                           (finding.kind == Kind::refcount && slip_of(finding) == no_slip);
  const Borrows::Borrow* borrow =
      borrows_ && is_dangling && !input.is_argument_damaged ? borrows_->find(finding.block) : nullptr;
  if (borrow == nullptr) return blame(*input.culprit, std::move(finding));

  const bool is_read = finding.kind == Kind::use_after_free && input.is_in_extension;
  finding.kind = is_read ? Kind::use_after_free : Kind::refcount;
  finding.topic = topic::borrowed;
  finding.message =
      "keeps a pointer to " + borrow->what + " without an addref, so " +
      (is_read ? subject_of(*input.culprit) + " uses it after it was freed" : "it is freed too early");
  return blame(*borrow->callee, std::move(finding));
}

Finding Auditor::blame(const Callee& callee, Finding finding) const {
  finding.function = callee.title;
  finding.message = subject_of(callee) + " " + finding.message;
  finding.statement = index_;
  if (origins_) origins_->add_sites(finding.block, reflection_.image, finding.sites);
  reflection_.image.add_sites("function", {&callee.code, 1}, finding.sites);
  return finding;
}

void Auditor::dying_of(const Death& death) {
  const InputState& input = calls_.input;
  const bool is_our_own_slowness =
      death.finding.kind == Kind::hang && input.statement != nullptr && !input.is_in_extension;
  if (requests_.has_failed || input.culprit == nullptr || is_our_own_slowness) give_up();
  malloc_watch::follow(false);
  history_.save(first_request_);
  Finding finding = death.report.empty() ? death.finding : explain_report(death, zend::heap());
  reflection_.image.add_sites("at", death.stack, finding.sites);
  finding = complete(std::move(finding));
  // The other jobs would each wait for it too.
  if (finding.kind == Kind::hang) calls_.take_in(finding);
  if (listener_ != nullptr) listener_->dying_of(finding);
}

void Auditor::give_up() {
  if (const Callee* culprit = calls_.input.culprit) {
    ++calls_.row(*culprit).cut_short;
    ++calls_.row(*culprit).restarts;
  }
  ::_exit(unjudged_status);
}

void Auditor::aborting() { history_.save(first_request_); }

}  // namespace zvfuzz::calls
