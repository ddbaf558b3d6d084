// Starts libFuzzer, follows its log and totals, and watches it for hangs.
#include "fuzz/cli/fuzzer.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <charconv>
#include <csignal>
#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/stopwatch.hpp"
#include "fuzz/triage/crash.hpp"
#include "fuzz/triage/protocol.hpp"

namespace zvfuzz {
namespace {

// More than a replay allows, so that an input stopped here is stopped there too.
constexpr double stuck_seconds = 1.25 * hang_seconds;
// How long a process that was told to end may take, hung or reporting a crash as it may be.
constexpr double patience_seconds = 30;
constexpr double patience_after_interrupt_seconds = 0.5;

// A sandbox has another working folder, and none of the links on the way.
fs::path full(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

Command fuzz_command(const Engine& engine, const FuzzOrder& order) {
  Command command = engine.command(order.target);
  command.arguments = {
      std::format("-seed={}", order.seed % INT32_MAX + 1),  // 0 would mean "any"
      std::format("-max_len={}", max_fuzzed_size),
      std::format("-rss_limit_mb={}", memory_limit_mb),
      "-exact_artifact_path=" + full(order.crash_file).string(),
      // Hangs are judged here, by CPU time. This catches only a process that sleeps.
      "-timeout=120",
      "-report_slow_units=3600",
      // Naming newly covered functions would start a symboliser.
      "-print_funcs=0",
      // libFuzzer's handlers for these allocate, and so can deadlock.
      "-handle_int=0",
      "-handle_term=0",
      "-handle_xfsz=0",
  };
  for (const fs::path& corpus : order.corpora) command.arguments.push_back(full(corpus));
  command.writable = {full(order.crash_file.parent_path()), full(order.corpora.front())};
  command.environment["ASAN_OPTIONS"] = "symbolize=0";
  command.environment["UBSAN_OPTIONS"] = "symbolize=0:report_error_type=1";
  command.environment[totals_variable] = full(order.totals_file);
  if (order.plain) command.environment[plain_variable] = "1";
  return command;
}

void read_figure(std::string_view line, std::string_view label, std::size_t& figure) {
  const std::size_t at = line.find(label);
  if (at != std::string_view::npos)
    std::from_chars(&line[at] + label.size(), line.data() + line.size(), figure);
}

class Fuzzer {
 public:
  Fuzzer(const Engine& engine, const FuzzOrder& order)
      : order_(order), totals_(fresh_totals(order.totals_file)), child_(fuzz_command(engine, order)) {}

  FuzzResult run(const std::function<bool(const FuzzState&)>& go_on) {
    while (child_.read_output(unread_)) {
      update_state();
      if (!hung_ && watch_.is_stuck(child_.id(), state_.totals.executions)) {
        hung_ = true;
        child_.signal(SIGABRT);  // libFuzzer saves the input
      }
      if (!go_on(state_) || hung_ || stopping_) stop();
    }
    update_state();
    go_on(state_);
    const int status = child_.wait();
    if (WIFEXITED(status) && WEXITSTATUS(status) == unjudged_status) return {state_, std::nullopt, true};
    return {state_, crash(status)};
  }

 private:
  struct Stopping {
    std::uint64_t executions;
    Stopwatch since{};
  };

  // Written out now, since a full disk would otherwise kill the process when it touches its mapping.
  static Descriptor fresh_totals(const fs::path& file) {
    write_file(file, std::string(sizeof(Totals), '\0'));
    return Descriptor(checked(::open(file.c_str(), O_RDONLY | O_CLOEXEC), "cannot read " + file.string()));
  }

  // Lines that start with `#` are libFuzzer's statistics. The others are kept, to explain a crash.
  void update_state() {
    checked(static_cast<int>(::pread(totals_.get(), &state_.totals, sizeof(Totals), 0)),
            "cannot read totals");
    state_.cpu_seconds = std::max(state_.cpu_seconds, cpu_seconds(child_.id()));
    std::size_t start = 0;
    for (std::size_t end = 0; (end = unread_.find('\n', start)) != std::string::npos; start = end + 1) {
      const std::string_view line(&unread_[start], end + 1 - start);
      if (line.starts_with('#')) {
        state_.has_loaded_corpus |= line.contains("INITED");
        read_figure(line, " cov: ", state_.edges);
        read_figure(line, " ft: ", state_.features);
      } else {
        log_ += line;
      }
    }
    unread_.erase(0, start);
  }

  // SIGUSR1 ends libFuzzer between two inputs, so no file is left half written, and an input that is
  // crashing or hanging at this moment is still judged. While it loads its corpus it does not listen.
  void stop() {
    if (!stopping_) {
      stopping_ = {state_.totals.executions};
      child_.signal(SIGUSR1);
    }
    const bool deaf = !state_.has_loaded_corpus && state_.totals.executions > stopping_->executions;
    const double patience = interrupted() ? patience_after_interrupt_seconds : patience_seconds;
    if (deaf || stopping_->since.seconds() > patience) child_.signal(SIGKILL);
  }

  std::optional<Crash> crash(int status) const {
    // libFuzzer ignores failed writes, so a full disk would lose inputs in silence.
    write_file(order_.totals_file.string() + "-room", std::string(max_fuzzed_size, '\0'));
    if (!fs::exists(order_.crash_file)) {
      if (stopping_ && !hung_) return std::nullopt;
      throw std::runtime_error(std::format("the {} target ended with no input to blame ({}):\n{}",
                                           order_.target, unexplained_death(status).message,
                                           last_lines(log_ + unread_)));
    }
    const bool hung = hung_ || log_.contains("libFuzzer: timeout");
    const Finding finding = hung ? Finding{Kind::hang, "", "the fuzzer got stuck"}
                                 : read_crash(log_, nullptr).value_or(unexplained_death(status));
    const fs::path history = order_.totals_file.string() + history_suffix;
    return Crash{read_file(order_.crash_file), finding, log_, fs::exists(history) ? read_file(history) : ""};
  }

  const FuzzOrder& order_;
  Descriptor totals_;
  Child child_;
  HangWatch watch_{stuck_seconds};
  FuzzState state_;
  std::string unread_;
  std::string log_;
  bool hung_ = false;
  std::optional<Stopping> stopping_;
};

}  // namespace

FuzzResult fuzz(const Engine& engine, const FuzzOrder& order,
                const std::function<bool(const FuzzState&)>& go_on) {
  return Fuzzer(engine, order).run(go_on);
}

}  // namespace zvfuzz
