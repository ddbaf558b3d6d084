// libFuzzer's callbacks. They and the state counters are found only in the module that holds libFuzzer.
#include "fuzz/php/driver.hpp"

#include <cstdlib>
#include <string>

#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/known/matcher.hpp"
#include "fuzz/php/environment.hpp"
#include "fuzz/targets/fuzz_loop.hpp"
#include "fuzz/triage/worker.hpp"

extern "C" {
std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);
int LLVMFuzzerRunDriver(int* count, char*** arguments, int (*run)(const std::uint8_t*, std::size_t));
}

namespace zvfuzz {
namespace {

[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] alignas(64) std::uint8_t state_counters[state_counter_count];

// Never destroyed: libFuzzer may exit from a signal handler in the middle of a run.
FuzzLoop* loop = nullptr;

}  // namespace

void drive(Subject& subject, PhpVersion version, std::vector<char*> arguments) {
  Matcher matcher(version);
  const bool excuses = std::getenv(no_known_variable) == nullptr;
  Runner replaying(subject, &matcher, excuses ? OnKnown::excuse : OnKnown::label);
  serve_if_asked(replaying);
  // A search for the known differences is told nothing about them.
  auto runner = std::make_unique<Runner>(subject, excuses ? &matcher : nullptr);
  runner->oracle().limit_walks(fuzzing_walk_limit);
  // The audits count leaks. libFuzzer would run an input twice whenever the engine keeps a new block.
  static std::string no_leak_check = "-detect_leaks=0";
  arguments.insert(arguments.begin() + 1, no_leak_check.data());
  drive(std::move(runner), fuzz_setup(), std::move(arguments));
}

FuzzSetup fuzz_setup() { return {state_counters, LLVMFuzzerMutate, *find_profile("all")}; }

void drive(std::unique_ptr<Checker> checker, FuzzSetup setup, std::vector<char*> arguments) {
  serve_if_asked(*checker);
  loop = new FuzzLoop(std::move(checker), std::move(setup));
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  char** first = arguments.data();
  add_default_flags(count, first);
  std::exit(LLVMFuzzerRunDriver(&count, &first, [](const std::uint8_t* data, std::size_t size) {
    return loop->test_one_input({data, size});
  }));
}

}  // namespace zvfuzz

extern "C" {

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  return zvfuzz::loop->mutate({data, max_size}, size, seed);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                      const std::uint8_t* second, std::size_t second_size, std::uint8_t* out,
                                      std::size_t max_size, unsigned seed) {
  return zvfuzz::loop->cross_over({first, first_size}, {second, second_size}, {out, max_size}, seed);
}
}
