// Starts a replay worker and drives the shrinker with it.
#include "fuzz/cli/replay.hpp"

#include "fuzz/program/codec.hpp"
#include "fuzz/program/shrink.hpp"

namespace zvfuzz {
namespace {

Command worker_command(const Engine& engine, bool symbolise) {
  // Symbolising takes a hundred times as long as a run. The stack of an abort shows a trap or a hang.
  const std::string common = symbolise ? "symbolize=1:malloc_context_size=30:handle_abort=1" : "symbolize=0";
  Command command = engine.command();
  command.environment[worker_variable] = "1";
  command.environment["ASAN_SYMBOLIZER_PATH"] = ZVFUZZ_SYMBOLIZER;
  command.environment["ASAN_OPTIONS"] = common;
  command.environment["UBSAN_OPTIONS"] = common + ":report_error_type=1:print_stacktrace=1";
  return command;
}

bool same_symptom(const Finding& wanted, const std::optional<Finding>& found) {
  return found && found->kind == wanted.kind && found->topic == wanted.topic &&
         found->known == wanted.known && found->function == wanted.function;
}

// Waiting out the full limit for every candidate that hangs would take minutes. So they get a few times what
// the program needs, or needs to reach its hang, and only the result is confirmed at length.
double candidate_limit(Replay& replay, const Failure& failure) {
  constexpr double shortest = 0.05;
  const bool hangs = failure.finding.kind == Kind::hang;
  const double needed = hangs ? replay.run(failure.sound_prefix()).cpu_seconds : failure.verdict.cpu_seconds;
  return std::clamp(4 * needed, shortest, hang_seconds);
}

}  // namespace

Program Failure::prefix() const {
  Program result = program;
  result.statements.resize(std::min(finding.statement + 1, program.statements.size()));
  return result;
}

Program Failure::sound_prefix() const {
  Program result = program;
  result.statements.resize(finding.statement);
  return result;
}

std::string Failure::signature() const {
  return zvfuzz::signature(finding,
                           program.statements.empty() ? Statement{} : program.statements[finding.statement]);
}

std::optional<Failure> as_failure(const Program& program, const Verdict& verdict) {
  if (!verdict.result.finding) return std::nullopt;
  return Failure{program, *verdict.result.finding, verdict};
}

Replay::Replay(const Engine& engine, bool symbolise)
    : worker_(worker_command(engine, symbolise), &channel_.theirs) {
  channel_.theirs = Descriptor();
}

Verdict Replay::ask(const Request& request) {
  send_message(channel_.ours.get(), pack(request));
  if (const std::optional<std::string> reply = receive_message(channel_.ours.get()))
    return unpack_verdict(*reply);
  std::string output;
  while (worker_.read_output(output)) {
  }
  throw std::runtime_error("the replay worker ended:\n" + last_lines(output));
}

Verdict Replay::run(const Program& program, double cpu_limit) {
  return ask({encode(program.statements), false, cpu_limit});
}

Verdict Replay::diagnose(const Program& program, double cpu_limit) {
  return ask({encode(program.statements), true, cpu_limit});
}

Failure Replay::minimise(Failure failure, Keep keep, const std::function<bool()>& give_up) {
  const double limit = candidate_limit(*this, failure);
  const auto still_fails = [&](const Program& candidate) {
    if (give_up() || !same_symptom(failure.finding, run(candidate, limit).result.finding)) return false;
    if (keep == Keep::symptom) return true;
    const std::optional<Failure> diagnosed = as_failure(candidate, diagnose(candidate, limit));
    return diagnosed && diagnosed->signature() == failure.signature();
  };
  // Shrinking can uncover an earlier symptom of the fault. The program is then shorter, so this ends.
  for (bool uncovered = true; uncovered;) {
    const Program shrunk = shrink(failure.prefix(), still_fails);
    std::optional<Failure> next = as_failure(shrunk, diagnose(shrunk));
    if (!next || (keep == Keep::signature && next->signature() != failure.signature())) break;
    failure = std::move(*next);
    uncovered = failure.finding.statement + 1 < shrunk.statements.size();
  }
  failure.program = failure.prefix();
  return failure;
}

std::string sanitizer_report(const Engine& engine, const Failure& failure) {
  const bool was_stopped = failure.finding.kind == Kind::hang || failure.finding.kind == Kind::out_of_memory;
  if (failure.verdict.report.empty() && !was_stopped) return {};
  Replay replay(engine, true);
  const double limit =
      failure.finding.kind == Kind::hang ? 2 * candidate_limit(replay, failure) : hang_seconds;
  const std::string report = replay.run(failure.prefix(), limit).report;
  return report.empty() ? failure.verdict.report : report;
}

}  // namespace zvfuzz
