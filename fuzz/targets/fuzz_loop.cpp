// Runs and mutates inputs, and keeps the totals.
#include "fuzz/targets/fuzz_loop.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/printer.hpp"
#include "fuzz/targets/feedback.hpp"
#include "fuzz/targets/totals.hpp"

namespace zvfuzz {
namespace {

Profile chosen_profile(const Profile& own) {
  const char* const name = std::getenv(target_variable);
  if (name == nullptr) return own;
  if (const Profile* const named = find_profile(name)) return *named;
  throw std::runtime_error(std::string(target_variable) + " names no target: " + quote(name));
}

struct Unmap {
  void operator()(Totals* totals) const { munmap(totals, sizeof(Totals)); }
};

std::unique_ptr<Totals, Unmap> map_totals() {
  const char* const path = std::getenv(totals_variable);
  const int file = path == nullptr ? -1 : open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  void* mapped = MAP_FAILED;
  if (path == nullptr || (file >= 0 && ftruncate(file, sizeof(Totals)) == 0)) {
    const int flags = path == nullptr ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    mapped = mmap(nullptr, sizeof(Totals), PROT_READ | PROT_WRITE, flags, file, 0);
  }
  const int error = errno;
  if (file >= 0) close(file);
  if (mapped == MAP_FAILED) {
    throw std::system_error(error, std::generic_category(),
                            std::string("cannot map the file in ") + totals_variable);
  }
  return std::unique_ptr<Totals, Unmap>(static_cast<Totals*>(mapped));
}

[[noreturn]] void report(const Finding& finding, std::span<const Statement> statements) {
  const std::string kind(name(finding.kind));
  std::string text = "\nzvfuzz: " + kind + ": " + finding.message + "\n";
  if (!finding.expected.empty())
    text += "  expected " + finding.expected + "\n  actual   " + finding.actual + "\n";
  text += "\n" + print(statements.first(std::min(finding.statement + 1, statements.size())));
  text += "\nDEDUP_TOKEN: " + kind + "-" + finding.topic + "\n";
  std::fputs(text.c_str(), stderr);
  std::abort();
}

std::unique_ptr<Checker> impatient_runner(Subject& subject) {
  auto runner = std::make_unique<Runner>(subject);
  runner->oracle().limit_walks(fuzzing_walk_limit);
  return runner;
}

// A decoded input. libFuzzer mutates the input that it has just run four times out of five, so that one is
// decoded once.
class Decoded {
 public:
  // The program is good until the next call.
  Program& of(std::span<const std::uint8_t> input) {
    const std::string_view bytes = as_bytes(input.data(), input.size());
    if (is_intact_ && bytes == bytes_) return program_;
    decode(bytes_.assign(bytes), program_);
    is_intact_ = true;
    dead_end_.reset();
    return program_;
  }
  // The same, to be changed.
  Program& take(std::span<const std::uint8_t> input) {
    Program& program = of(input);
    is_intact_ = false;
    if (dead_end_ && *dead_end_ < program.statements.size())
      program.statements.erase(program.statements.begin() + static_cast<std::ptrdiff_t>(*dead_end_));
    return program;
  }
  // This statement ended the run, and would end that of each mutation at the same point. `take` leaves it
  // out.
  void mark_dead_end(std::size_t statement) { dead_end_ = statement; }

 private:
  std::string bytes_;
  Program program_;
  bool is_intact_ = false;
  std::optional<std::size_t> dead_end_;
};

}  // namespace

void add_default_flags(int& argc, char**& argv) {
  if (std::getenv(plain_variable) != nullptr) return;
  // How often a long program takes an edge is noise, and each count would be a feature to keep an input for.
  // The entropic schedule spends more time on its books than the inputs take to run. The mutator
  // lengthens whatever it is given, so keeping shorter inputs gains nothing. Naming each new function waits
  // on the symboliser.
  static std::array<std::string, 4> defaults{"-print_funcs=0", "-use_counters=0", "-entropic=0",
                                             "-reduce_inputs=0"};
  static std::vector<char*> arguments(argv, argv + argc + 1);
  for (std::string& flag : defaults) arguments.insert(arguments.begin() + 1, flag.data());
  argc = static_cast<int>(arguments.size() - 1);
  argv = arguments.data();
}

class FuzzLoop::State final : private RunListener {
 public:
  State(std::unique_ptr<Checker> checker, FuzzSetup setup)
      : setup_(std::move(setup)),
        checker_(std::move(checker)),
        mutator_(chosen_profile(setup_.profile), setup_.callables, setup_.mutate_bytes) {}

  int test_one_input(std::span<const std::uint8_t> input) {
    ++totals_->executions;
    running_ = current_.of(input).statements;
    const RunResult result = checker_->run(running_, this);
    totals_->operations += result.operations;
    totals_->bulk_elements += result.bulk_elements;
    if (result.finding) report(*result.finding, running_);
    if (result.excused.empty()) return result.over_budget_at ? -1 : 0;
    ++totals_->excused;
    if (!result.excused_in_teardown) current_.mark_dead_end(result.excused_at);
    return -1;
  }

  std::size_t mutate(std::span<std::uint8_t> buffer, std::size_t size, unsigned seed) {
    if (is_plain_) return setup_.mutate_bytes(buffer.data(), size, buffer.size());
    Program& program = current_.take(buffer.first(size));
    setup_.mutate ? setup_.mutate(program, {}, seed) : mutator_.mutate(program, seed);
    return write(program, buffer);
  }

  std::size_t cross_over(std::span<const std::uint8_t> first, std::span<const std::uint8_t> second,
                         std::span<std::uint8_t> buffer, unsigned seed) {
    // libFuzzer asks for a crossover every other time, which is more than it deserves. Told that none was
    // made, it draws again. Its byte mutation has a crossover of its own.
    if (is_plain_ || seed % 4 != 0) return 0;
    Program& program = current_.take(first);
    const std::span<const Statement> donor = donor_.of(second).statements;
    setup_.mutate ? setup_.mutate(program, donor, seed) : mutator_.cross_over(program, donor, seed);
    return write(program, buffer);
  }

 private:
  void after_statement(std::size_t index, const Observation& /*expected*/,
                       const Observation& actual) override {
    if (actual.outcome == Outcome::skipped) return;
    const Statement& statement = running_[index];
    ++totals_->by_opcode[static_cast<std::size_t>(statement.op)];
    if (actual.outcome == Outcome::error) ++totals_->errors;
    if (actual.table.form != 0)
      ++totals_->by_table_size[static_cast<std::size_t>(std::bit_width(actual.table.count))];
    if (!is_plain_) record_state(statement, actual, setup_.state_counters);
  }

  // As many whole statements as fit.
  std::size_t write(const Program& program, std::span<std::uint8_t> buffer) {
    encoded_.assign(1, format_version);
    std::size_t size = 1;
    for (const Statement& statement : program.statements) {
      append_statement(statement, encoded_);
      if (encoded_.size() > buffer.size()) break;
      size = encoded_.size();
    }
    return encoded_.copy(reinterpret_cast<char*>(buffer.data()), std::min(size, buffer.size()));
  }

  FuzzSetup setup_;
  const bool is_plain_ = std::getenv(plain_variable) != nullptr;
  const std::unique_ptr<Totals, Unmap> totals_ = map_totals();
  std::unique_ptr<Checker> checker_;
  Mutator mutator_;
  Decoded current_;
  Decoded donor_;
  std::span<const Statement> running_;
  std::string encoded_;
};

FuzzLoop::FuzzLoop(Subject& subject, FuzzSetup setup)
    : FuzzLoop(impatient_runner(subject), std::move(setup)) {}
FuzzLoop::FuzzLoop(std::unique_ptr<Checker> checker, FuzzSetup setup)
    : state_(std::make_unique<State>(std::move(checker), std::move(setup))) {}
FuzzLoop::~FuzzLoop() = default;

int FuzzLoop::test_one_input(std::span<const std::uint8_t> input) { return state_->test_one_input(input); }

std::size_t FuzzLoop::mutate(std::span<std::uint8_t> buffer, std::size_t size, unsigned seed) {
  return state_->mutate(buffer, size, seed);
}

std::size_t FuzzLoop::cross_over(std::span<const std::uint8_t> first, std::span<const std::uint8_t> second,
                                 std::span<std::uint8_t> buffer, unsigned seed) {
  return state_->cross_over(first, second, buffer, seed);
}

}  // namespace zvfuzz
