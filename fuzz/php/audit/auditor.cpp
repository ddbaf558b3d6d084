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
  // A built-in extension's variables cannot be told from the engine's.
  if (watcher != nullptr && reflection_.module.handle != nullptr) keepers_.emplace(reflection_.image);
}

bool Auditor::explains(const Finding& earlier, const Finding& later) const {
  if (slip_of(earlier) == no_slip) return true;
  // A block that leaked earlier looks kept, once a variable has been left pointing to it.
  const Slip later_slip = later.kind == Kind::leak ? leaks : slip_of(later);
  // So that a constructor that leaks does not hide a method that does.
  return slip_of(earlier) == later_slip && earlier.leaks >= later.leaks;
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
  if (!result_.finding && !origins_ && !result_.over_budget_at)
    history_.add(statements, input.callees, first_request_);
  if (!origins_ && is_outsized() && !result_.over_budget_at) result_.over_budget_at = index_;
  return std::move(result_);
}

// In the corpus, such an input and its mutations would take nearly all the time.
bool Auditor::is_outsized() {
  constexpr std::size_t light_bytes = std::size_t{1} << 20;
  const std::size_t spent = requests_.spent_bytes();
  spent_in_all_ += spent;
  ++inputs_;
  return spent > light_bytes && spent > 8 * spent_in_all_ / inputs_;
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
  for (std::size_t index = 0; index < statements.size(); ++index) {
    index_ = index;
    if (listener_ != nullptr) listener_->before_statement(index);
    if (!step(statements[index])) break;
  }
  input.statement = nullptr;
  if (!input.damage) {
    if (listener_ != nullptr) listener_->before_audit();
    // What the end of the request finds wrong belongs to this program, so a replay always gets there.
    tear_down(origins_.has_value());
    // The next request may trip over a dangling pointer without any call.
    if (keepers_ && !input.damage && !leak_ && keepers_->find_dangling(requests_.number()) != nullptr)
      tear_down(true);
  }
  return !input.damage && !input.is_refused && !result_.over_budget_at;
}

bool Auditor::step(const Statement& statement) {
  InputState& input = calls_.input;
  if (!Requests::supports(statement)) {
    ++result_.skipped;
    return true;
  }
  if (statement.op == Op::zv_end_request) {
    tear_down(true);
    zend::heap().track(true);
    return !input.damage && !(leak_ && slip_of(*leak_) == no_slip);
  }
  const std::uint64_t calls_before = input.calls;
  const bool goes_on = survives([&] { calls_.run(statement); });
  if (keepers_ && input.calls > calls_before) keepers_->note(*input.culprit, requests_.number());
  if (input.broken_type && input.broken_type->function.empty()) {
    // A function may return early and leave its fatal error for the VM to raise.
    input.broken_type = requests_.has_failed ? std::nullopt : std::optional(complete(*input.broken_type));
  }
  return goes_on && !input.is_refused;
}

void Auditor::tear_down(bool must_end_request) {
  InputState& input = calls_.input;
  calls_.check_variables();
  if (input.damage) return;
  if (!requests_.has_failed) survives(Requests::drop_variables);
  if (requests_.has_failed) {
    result_.over_budget_at = index_;
    has_seen_fatal_ = true;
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
  if (is_judged && !requests_.has_failed && !leak_ && zend::heap().live_count() > input.known_leaks) {
    is_running = false;
    if (Survivors::roots().size() > input.known_leaks)
      leak_ = complete(survivors_.explain(reflection_, *input.culprit, keepers_ ? &*keepers_ : nullptr));
    is_running = true;
  }
  zend::heap().free_all();
  requests_.begin();
}

void Auditor::look_for_persistent_leak(std::span<const Statement> statements) {
  if (malloc_watch::count() == 0 || leak_) return;
  const std::vector<std::size_t> hoarders = calls_.input.hoarders;
  bool has_suspect = false;
  for (const std::size_t number : hoarders) {
    if ((calls_.row(reflection_.catalogue.callees[number]).known_slips & leaks) != 0) return;
    has_suspect |= trust_[number].inputs == 0;
    if (trust_[number].inputs > 0) --trust_[number].inputs;
  }
  if (!has_suspect) return;
  for (std::size_t runs = 1; runs < persistent_leak_runs; ++runs) {
    const std::size_t before = malloc_watch::count();
    if (!run_statements(statements) || leak_ || malloc_watch::count() <= before) return;
  }
  tear_down(true);
  is_running = false;
  const std::vector<const void*> lost = malloc_watch::unreachable(reflection_.image);
  // The newest may still be pointed to.
  if (lost.size() + 1 < persistent_leak_runs) {
    for (const std::size_t number : hoarders) {
      trust_[number].inputs = std::size_t{16} << std::min<std::size_t>(trust_[number].false_suspicions++, 8);
    }
    return;
  }
  leak_ = complete({.kind = Kind::leak,
                    .topic = std::string(topic::persistent),
                    .message = "leaks memory from malloc or pemalloc on every call",
                    .block = reinterpret_cast<std::uintptr_t>(lost.front())});
}

const Keepers::Keeper* Auditor::keeper_behind(const Finding& finding) const {
  if (!keepers_ || finding.kind == Kind::leak || slip_of(finding) != no_slip) return nullptr;
  if (const Keepers::Keeper* keeper = keepers_->find(finding.block, requests_.number())) return keeper;
  // Without ASan in the extension, a crash does not say which block led to it.
  const bool is_wild = finding.kind == Kind::undefined_behaviour && !calls_.input.is_in_extension;
  return is_wild ? keepers_->find_dangling(requests_.number()) : nullptr;
}

Finding Auditor::complete(Finding finding) const {
  const InputState& input = calls_.input;
  if (const Keepers::Keeper* keeper = keeper_behind(finding)) {
    finding.kind = Kind::use_after_free;
    finding.topic = topic::kept;
    finding.message = "keeps a pointer past the end of the request, which frees what it points to, and " +
                      (input.is_in_extension ? subject_of(*input.culprit) + " uses it in" : "it is used in") +
                      " the next";
    finding.sites.push_back(
        reflection_.image.variable_at(reinterpret_cast<std::uintptr_t>(keeper->variable)));
    return blame(*keeper->callee, std::move(finding));
  }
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
  aborting();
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

void Auditor::aborting() {
  if (origins_ || calls_.input.culprit == nullptr || std::exchange(has_told_, true)) return;
  history_.save(first_request_);
  std::string note = "\n" + std::string(culprit_prefix) + calls_.input.culprit->title + "\n";
  if (has_seen_fatal_) note.append(fatal_mark).append("\n");
  std::fputs(note.c_str(), stderr);
}

}  // namespace zvfuzz::calls
