// A fuzz target that fails on request, in each way that the command must explain. A statement such as
// `$x = 'spin';` asks for one. $PLANTED makes the target as a whole misbehave.
#include <sanitizer/asan_interface.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/generator.hpp"
#include "fuzz/targets/fuzz_loop.hpp"
#include "fuzz/triage/worker.hpp"

namespace zvfuzz {
namespace {

constexpr std::size_t block_size = 16;

bool is_planted(std::string_view mood) {
  const char* const planted = std::getenv("PLANTED");
  return planted != nullptr && planted == mood;
}

std::string_view word_of(const Statement& statement) {
  return statement.op == Op::value ? statement.operands[0].scalar.text : "";
}

class Planted final : public Checker {
 public:
  RunResult run(std::span<const Statement> statements, RunListener* listener) override {
    constexpr int runs_before_flaking = 50;
    if (is_planted("flaky") && watcher_ == nullptr && ++runs_ > runs_before_flaking) act("null");
    tainted_ = false;
    ASAN_POISON_MEMORY_REGION(pool_.data(), pool_.size());
    for (std::size_t index = 0; index < statements.size(); ++index) {
      listener->before_oracle(index);
      if (word_of(statements[index]) == "null-in-oracle") act("null");
      listener->after_oracle();
      listener->before_statement(index);
      act(word_of(statements[index]));
    }
    listener->before_audit();
    RunResult result;
    result.operations = is_planted("idle") ? 0 : statements.size() + 1;
    if (tainted_) {
      result.finding = Finding{Kind::mismatch, "result", "it is tainted", "clean", "tainted"};
      result.finding->statement = statements.size() - 1;
    } else if (!statements.empty() && word_of(statements.back()) == "excused-if-last") {
      result.excused = "some-difference";
      result.excused_in_teardown = true;
    }
    return result;
  }

  void watch_heap(HeapWatcher* watcher) override { watcher_ = watcher; }

 private:
  void act(std::string_view word) {
    const auto address = reinterpret_cast<std::uintptr_t>(pool_.data());
    if (word == "make") {
      ASAN_UNPOISON_MEMORY_REGION(pool_.data(), block_size);
      if (watcher_ != nullptr) watcher_->allocated(address, block_size, Type::string);
    } else if (word == "free") {
      if (watcher_ != nullptr) watcher_->freeing(address);
      touch(0);
      ASAN_POISON_MEMORY_REGION(pool_.data(), block_size);
    } else if (word == "taint" || word == "clean") {
      tainted_ = word == "taint";
    } else if (word == "trap") {
      std::fputs("zv: misuse: refcount overflow\n", stderr);
      std::abort();
    }
    if (word == "touch") touch(1);
    if (word == "overrun") touch(block_size);
    if (word == "wrap") largest_ = largest_ + 1;
    if (word == "null") *nowhere_ = 0;
    if (word == "exit") std::_Exit(0);
    while (word == "spin") largest_ = INT_MAX;
    while (word == "hog") hoard_ = std::memset(std::malloc(hog_bite), 1, hog_bite);
  }

  void touch(std::size_t offset) { static_cast<volatile char*>(pool_.data())[offset] = 0; }

  static constexpr std::size_t hog_bite = std::size_t{64} << 20;
  HeapWatcher* watcher_ = nullptr;
  int runs_ = 0;
  bool tainted_ = false;
  volatile int largest_ = INT_MAX;
  int* volatile nowhere_ = nullptr;
  void* volatile hoard_ = nullptr;
  alignas(8) std::array<char, 4 * block_size> pool_{};
};

std::array<std::uint8_t, state_counter_count> unseen_counters;
FuzzLoop* loop = nullptr;

}  // namespace
}  // namespace zvfuzz

extern "C" {

const char* __asan_default_options() { return "detect_leaks=0"; }  // NOLINT(bugprone-reserved-identifier)

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace zvfuzz;
  auto checker = std::make_unique<Planted>();
  serve_if_asked(*checker);
  if (is_planted("stillborn")) std::_Exit(0);
  loop = new FuzzLoop(std::move(checker), {unseen_counters, LLVMFuzzerMutate, profiles().front()});
  return 0;
}

// The usual mutator would learn the words from the corpus, and find faults that a test did not ask for.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t /*size*/, std::size_t max_size,
                                    unsigned seed) {
  using namespace zvfuzz;
  return encode(generate(profiles().front(), seed).statements).copy(reinterpret_cast<char*>(data), max_size);
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return zvfuzz::loop->test_one_input({data, size});
}

}  // extern "C"
