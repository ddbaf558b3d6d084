// Turns the files that run.sh leaves in a folder into the benchmark's tables. Without a folder, lists the
// targets.
#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <numeric>
#include <print>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "fuzz/program/profiles.hpp"
#include "fuzz/targets/totals.hpp"

namespace zvfuzz {
namespace {

using Path = std::filesystem::path;

struct Run {
  std::string_view target;
  Totals totals;
  double seconds;

  [[nodiscard]] double per_second(std::uint64_t count) const { return static_cast<double>(count) / seconds; }
  [[nodiscard]] double percent(std::uint64_t count) const {
    return 100 * static_cast<double>(count) / static_cast<double>(totals.operations);
  }
};

std::ifstream open(const Path& folder, std::string_view run, std::string_view extension) {
  std::ifstream file;
  file.exceptions(std::ios::failbit);
  file.open(folder / std::format("{}.{}", run, extension), std::ios::binary);
  return file;
}

double processor_seconds(const Path& folder, std::string_view run) {
  double user = 0;
  double system = 0;
  open(folder, run, "time") >> user >> system;
  return user + system;
}

double baseline_rate(const Path& folder, std::string_view run) {
  std::ifstream log = open(folder, run, "log");
  for (std::string word; word != "operations:";) log >> word;
  double operations = 0;
  log >> operations;
  return operations / processor_seconds(folder, run);
}

Run read_run(const Path& folder, std::string_view target) {
  Run run{target, {}, processor_seconds(folder, target)};
  open(folder, target, "totals").read(reinterpret_cast<char*>(&run.totals), sizeof run.totals);
  return run;
}

void print_mix(const Run& run) {
  std::vector<std::pair<std::uint64_t, std::string_view>> families(family_count);
  for (const Operation& row : operations()) {
    auto& [count, family] = families[static_cast<std::size_t>(row.family)];
    count += run.totals.by_opcode[static_cast<std::size_t>(row.op)];
    family = name(row.family);
  }
  std::ranges::sort(families, std::greater{});
  std::print("{:<9}", run.target);
  for (const auto& [count, family] : families) {
    if (run.percent(count) >= 2) std::print(" {} {:.0f}", family, run.percent(count));
  }
  std::println();
}

void print_sizes(const Run& run) {
  // Bit widths of the element count, as in the heading.
  constexpr std::array<std::ptrdiff_t, 8> bounds{0, 1, 4, 6, 9, 14, 17, 33};
  const auto* const widths = run.totals.by_table_size.data();
  std::print("{:<9}", run.target);
  for (std::size_t column = 1; column < bounds.size(); ++column) {
    const std::uint64_t count =
        std::accumulate(widths + bounds[column - 1], widths + bounds[column], std::uint64_t{0});
    std::print(" {:>9.4f}", run.percent(count));
  }
  std::println();
}

void report(const Path& folder) {
  const double baseline =
      (baseline_rate(folder, "baseline-before") + baseline_rate(folder, "baseline-after")) / 2;
  std::vector<Run> runs;
  for (const Profile& profile : profiles()) runs.push_back(read_run(folder, profile.name));
  const auto ratio = [&](const Run& run) { return run.per_second(run.totals.operations) / baseline; };

  std::println("Percent of operations, by family (2 and above)");
  std::ranges::for_each(runs, print_mix);
  std::print("\nPercent of operations, by the size of the table reached\n{:<9}", "");
  for (const char* size : {"0", "1-7", "8-31", "32-255", "256-8191", "to 65535", "more"})
    std::print(" {:>9}", size);
  std::println();
  std::ranges::for_each(runs, print_sizes);

  std::println("\nPer processor second\n{:<9} {:>10} {:>8} {:>13} {:>7} {:>7}", "", "operations", "inputs",
               "bulk elements", "Errors", "ratio");
  std::println("{:<9} {:>10.0f}", "baseline", baseline);
  for (const Run& run : runs) {
    std::println("{:<9} {:>10.0f} {:>8.0f} {:>13.0f} {:>6.1f}% {:>6.2f}x", run.target,
                 run.per_second(run.totals.operations), run.per_second(run.totals.executions),
                 run.per_second(run.totals.bulk_elements), run.percent(run.totals.errors), ratio(run));
  }
  std::println("\ntable {:.2f}x, worst {:.2f}x", ratio(*std::ranges::find(runs, "table", &Run::target)),
               ratio(std::ranges::min(runs, {}, ratio)));
}

}  // namespace
}  // namespace zvfuzz

int main(int argc, char** argv) {
  if (argc > 1) {
    zvfuzz::report(argv[1]);
  } else {
    for (const zvfuzz::Profile& profile : zvfuzz::profiles()) std::println("{}", profile.name);
  }
}
