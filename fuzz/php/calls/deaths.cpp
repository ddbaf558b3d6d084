// ASan's reports, aborts, exits, and a timer for hangs.
#include "fuzz/php/calls/deaths.hpp"

#include <sanitizer/asan_interface.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <ctime>
#include <format>

#include "fuzz/php/calls/image.hpp"
#include "fuzz/triage/crash.hpp"
#include "fuzz/triage/posix.hpp"
#include "fuzz/triage/protocol.hpp"

namespace zvfuzz::calls {
namespace {

constexpr long tick_nanoseconds = 20'000'000;
// Of CPU time, in one statement. It is below the limit that shrinking puts on a run.
constexpr double slow_seconds = 0.1;
// A statement that waits for this long with no CPU time to show is given up on.
constexpr int max_idle_ticks = 100;

Witness* witness = nullptr;
double stuck_seconds = 0;
struct sigaction earlier_abort_action;

void tell(Finding finding, std::span<const std::uintptr_t> stack, std::string_view report = {}) {
  if (witness->is_running.exchange(false)) witness->dying_of({std::move(finding), stack, report});
}

Finding hang() {
  return {Kind::hang, "", std::format("is still running after {:g} s of CPU time", stuck_seconds)};
}

// The addresses of the report's first stack, whose lines read `#3 0x55d0 ...`.
std::vector<std::uintptr_t> first_stack(std::string_view report) {
  std::vector<std::uintptr_t> stack;
  for (report = report.substr(0, report.find("\n\n", report.find(" #0 ")));;) {
    const std::string marker = std::format(" #{} 0x", stack.size());
    const std::size_t at = report.find(marker);
    if (at == std::string_view::npos) return stack;
    report.remove_prefix(at + marker.size());
    std::from_chars(report.data(), report.data() + report.size(), stack.emplace_back(), 16);
  }
}

void on_report(const char* report) {
  std::optional<Finding> finding = read_crash(report, nullptr);
  if (!finding) return;
  if (finding->kind == Kind::out_of_memory) witness->give_up();
  finding->block = reinterpret_cast<std::uintptr_t>(__asan_get_report_address());
  tell(*finding, first_stack(report), report);
}

void on_abort(int number, siginfo_t* info, void* /*context*/) {
  // The replay worker stops a run with this signal.
  const bool is_stopped = info->si_pid != ::getpid();
  if (is_stopped && witness->may_be_slow) witness->give_up();
  witness->aborting();
  tell(is_stopped ? hang() : Finding{Kind::broken_invariant, "abort", "aborts the process"}, current_stack());
  ::sigaction(number, &earlier_abort_action, nullptr);
  ::raise(number);
}

void on_exit() { tell({Kind::broken_invariant, "exit", "exits the process"}, current_stack()); }

void on_tick(int /*number*/) {
  static std::uint64_t progress = 0;
  static double cpu_at_progress = 0;
  static int ticks = 0;
  const int error = errno;
  const double cpu = cpu_seconds(::getpid());
  errno = error;
  if (std::exchange(progress, witness->progress) != progress || !witness->is_running) {
    cpu_at_progress = cpu;
    ticks = 0;
    return;
  }
  const double spent = cpu - cpu_at_progress;
  if (spent > slow_seconds ? witness->may_be_slow.load() : ++ticks > max_idle_ticks) witness->give_up();
  if (spent < stuck_seconds) return;
  tell(hang(), current_stack());
  std::abort();
}

}  // namespace

void watch_for_deaths(Witness& current, double patience_seconds) {
  stuck_seconds = patience_seconds;
  witness = &current;
  // Its first use loads the unwinder, which a signal handler must not.
  current_stack();
  __asan_set_error_report_callback(on_report);
  std::atexit(on_exit);

  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = on_abort;
  checked(::sigaction(SIGABRT, &action, &earlier_abort_action), "sigaction");

  // A debugger would stop at every tick.
  if (std::getenv(debug_variable) != nullptr) return;
  // A tick also ends any sleep early.
  action.sa_flags = SA_RESTART;
  action.sa_handler = on_tick;
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGRTMAX - 1;  // PHP's timers take SIGPROF and SIGRTMIN, and libFuzzer's SIGALRM
  checked(::sigaction(event.sigev_signo, &action, nullptr), "sigaction");
  timer_t timer{};
  const itimerspec period{{0, tick_nanoseconds}, {0, tick_nanoseconds}};
  checked(::timer_create(CLOCK_MONOTONIC, &event, &timer), "timer_create");
  checked(::timer_settime(timer, 0, &period, nullptr), "timer_settime");
}

}  // namespace zvfuzz::calls
