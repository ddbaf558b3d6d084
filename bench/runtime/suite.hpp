// The table of benchmark rows: each engine enters its workloads here, and the suite times them in turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bench {

inline constexpr std::size_t standard_sizes[] = {8, 1'000, 100'000, 2'000'000};

// One measurement. Engines that did the same work agree on the checksum.
struct Sample {
  double cost;  // Nanoseconds an operation; bytes in the memory rows.
  std::uint64_t checksum;
};

double cpu_nanoseconds();

// Not inlined, so that each workload's loop is optimised alone and shows by name in a profile.
template <class Work>
[[gnu::noinline]] Sample timed(std::size_t operations, Work work) {
  const double start = cpu_nanoseconds();
  const std::uint64_t checksum = work();
  return {(cpu_nanoseconds() - start) / static_cast<double>(operations), checksum};
}

class Suite {
 public:
  template <class Workload>
  using Rows = std::initializer_list<std::pair<const char*, Sample (Workload::*)()>>;

  // Enters the rows "group/name/size" for one engine. A `Workload` is built from the size when one of its
  // rows first runs, and serves them all.
  template <class Workload>
  void add(const char* engine, const std::string& group, Rows<Workload> rows,
           std::span<const std::size_t> sizes = standard_sizes) {
    for (const std::size_t size : sizes) {
      const auto make = [](std::size_t n) -> std::shared_ptr<void> { return std::make_shared<Workload>(n); };
      for (const auto& row : rows) {
        const auto run = [member = row.second](void* workload) {
          return (static_cast<Workload*>(workload)->*member)();
        };
        add_entry(group, row.first, size, {engine, make, run});
      }
    }
  }

  // Runs the rows that Google Benchmark's `arguments` select. The status is 1 if engines disagreed.
  [[noreturn]] void run_and_exit(std::vector<std::string> arguments);

 private:
  struct Entry {
    std::string engine;
    std::shared_ptr<void> (*make)(std::size_t size);
    std::function<Sample(void* workload)> run;
  };
  struct Row {
    std::string name;
    std::string family;  // the group and the size
    std::size_t size;
    std::vector<Entry> entries;
  };
  class Runner;

  void add_entry(const std::string& group, const char* name, std::size_t size, Entry entry);

  std::vector<Row> rows_;
};

void add_plain_maps(Suite& suite);

// Runs the suite inside a zv request; the caller is inside a PHP request. The arguments are a command line
// for Google Benchmark, and `--two-engines` among them leaves out all but zv and Zend.
[[noreturn]] void run_beside_zv(void (*add_zend)(Suite&), std::vector<std::string> arguments);

}  // namespace bench
