// Runs each row as one Google Benchmark whose iterations give every engine a turn, so that a change in the
// machine's speed falls on all of them alike.
#include "suite.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>

namespace bench {
namespace {

// Beyond this a table fits no cache, so there is nothing to warm up, and one turn is long enough to trust.
constexpr std::size_t cached_size = 100'000;

int rounds_for(std::size_t size) {
  if (size > cached_size) return 2;
  return size > 1'000 ? 5 : 9;
}

// The lower of the two middle ones, since noise only ever adds time.
double median(std::vector<double> costs) {
  std::ranges::sort(costs);
  return costs[(costs.size() - 1) / 2];
}

}  // namespace

double cpu_nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

class Suite::Runner {
 public:
  void measure(const Row& row, benchmark::State& state) {
    std::map<std::string, std::vector<double>> costs;
    std::vector<const Entry*> order;
    order.reserve(row.entries.size());
    for (const Entry& entry : row.entries) order.push_back(&entry);
    while (state.KeepRunning()) {
      std::vector<std::uint64_t> checksums;
      for (const Entry* entry : order) {
        std::shared_ptr<void>& workload = workloads_[{row.family, entry->engine}];
        if (!workload) workload = entry->make(row.size);
        // The other engines' turns have emptied the cache.
        if (row.size <= cached_size) entry->run(workload.get());
        const Sample sample = entry->run(workload.get());
        costs[entry->engine].push_back(sample.cost);
        checksums.push_back(sample.checksum);
      }
      if (std::ranges::min(checksums) != std::ranges::max(checksums)) {
        agreed_ = false;
        state.SkipWithError("the engines computed different results");
      }
      // No engine always runs first.
      std::ranges::rotate(order, order.begin() + 1);
    }
    for (const auto& [engine, samples] : costs) state.counters[engine] = median(samples);
  }

  bool agreed() const { return agreed_; }

 private:
  std::map<std::pair<std::string, std::string>, std::shared_ptr<void>> workloads_;
  bool agreed_ = true;
};

void Suite::add_entry(const std::string& group, const char* name, std::size_t size, Entry entry) {
  const std::string full_name = group + "/" + name + "/" + std::to_string(size);
  const std::string family = group + "/" + std::to_string(size);
  auto row = std::ranges::find(rows_, full_name, &Row::name);
  if (row == rows_.end()) row = rows_.insert(row, {full_name, family, size, {}});
  row->entries.push_back(std::move(entry));
}

void Suite::run_and_exit(std::vector<std::string> arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (std::string& argument : arguments) argv.push_back(argument.data());
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());

  Runner runner;
  for (const Row& row : rows_) {
    const auto measure = [&](benchmark::State& state) { runner.measure(row, state); };
    benchmark::RegisterBenchmark(row.name.c_str(), measure)->Iterations(rounds_for(row.size));
  }
  benchmark::RunSpecifiedBenchmarks();
  std::fflush(nullptr);
  // Taking millions of values apart would only lengthen the run.
  std::_Exit(runner.agreed() ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace bench
