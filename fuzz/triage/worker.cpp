// Answers the zvfuzz command's requests, or runs one program under a debugger.
#include "fuzz/triage/worker.hpp"

#include <unistd.h>

#include <cstdlib>
#include <exception>
#include <print>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/load.hpp"
#include "fuzz/triage/replayer.hpp"

// Where `zvfuzz repro --debug` sets its breakpoint.
extern "C" [[gnu::noinline]] void zvfuzz_before_guilty_statement() { asm volatile(""); }

namespace zvfuzz {
namespace {

void serve(Checker& checker) {
  Replayer replayer(checker);
  Program program;
  while (const std::optional<std::string> message = receive_message(STDIN_FILENO)) {
    const Request request = unpack_request(*message);
    decode(request.input, program);
    send_message(STDIN_FILENO,
                 pack(request.diagnose ? replayer.diagnose(program.statements, request.cpu_limit)
                                       : replayer.run(program.statements, request.cpu_limit)));
  }
}

class Breakpoint final : public RunListener {
 public:
  explicit Breakpoint(std::size_t guilty) : guilty_(guilty) {}
  void before_statement(std::size_t index) override {
    if (index == guilty_) zvfuzz_before_guilty_statement();
  }

 private:
  std::size_t guilty_;
};

void debug(Checker& checker, const std::string& order) {
  const std::size_t guilty = std::stoul(order);
  Program program = load_program(order.substr(order.find(':') + 1)).program;
  program.statements.resize(std::min(guilty + 1, program.statements.size()));
  Breakpoint breakpoint(guilty);
  if (const std::optional<Finding> finding = checker.run(program.statements, &breakpoint).finding) {
    std::println(stderr, "{}: {}", name(finding->kind), finding->message);
  }
}

}  // namespace

void serve_if_asked(Subject& subject) {
  Runner runner(subject);
  serve_if_asked(runner);
}

void serve_if_asked(Checker& checker) {
  const char* const debug_order = std::getenv(debug_variable);
  if (debug_order == nullptr && std::getenv(worker_variable) == nullptr) return;
  try {
    if (debug_order != nullptr) {
      debug(checker, debug_order);
    } else {
      serve(checker);
    }
  } catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    ::_exit(2);
  }
  ::_exit(0);
}

}  // namespace zvfuzz
