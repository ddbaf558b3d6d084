// What libFuzzer and the sanitizers call in a fuzz target.
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "fuzz/targets/fuzz_loop.hpp"
#include "fuzz/targets/target.hpp"
#include "fuzz/triage/worker.hpp"

namespace zvfuzz {
namespace {

[[gnu::used,
  gnu::section("__libfuzzer_extra_counters")]] alignas(64) std::uint8_t state_counters[state_counter_count];

// Never destroyed: libFuzzer may exit from a signal handler in the middle of a run.
FuzzLoop* loop = nullptr;

}  // namespace
}  // namespace zvfuzz

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers choose these names.
extern "C" {

// A finding is run again to explain it, so fuzzing need not record where each block was allocated. The audit
// finds leaks, reachable ones too. The request heap delays reuse itself, so a small quarantine serves.
const char* __asan_default_options() {
  return "malloc_context_size=0:detect_leaks=0:quarantine_size_mb=16:allocator_release_to_os_interval_ms=-1:"
         "max_uar_stack_size_log=16:allocator_may_return_null=1:dedup_token_length=3";
}

const char* __ubsan_default_options() { return "print_stacktrace=1:dedup_token_length=3"; }
// NOLINTEND(bugprone-reserved-identifier)

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace zvfuzz;
  try {
    static Subject& subject = *make_own_subject().release();
    serve_if_asked(subject);
    add_default_flags(*argc, *argv);
    loop = new FuzzLoop(subject, {state_counters, LLVMFuzzerMutate, *find_profile(own_profile())});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "zvfuzz: %s\n", error.what());
    std::exit(2);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return zvfuzz::loop->test_one_input({data, size});
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                    unsigned seed) {
  return zvfuzz::loop->mutate({data, max_size}, size, seed);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                      const std::uint8_t* second, std::size_t second_size, std::uint8_t* out,
                                      std::size_t max_size, unsigned seed) {
  return zvfuzz::loop->cross_over({first, first_size}, {second, second_size}, {out, max_size}, seed);
}

}  // extern "C"
