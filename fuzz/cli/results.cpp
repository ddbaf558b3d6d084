// Results as tables.
#include "fuzz/cli/results.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include "fuzz/cli/console.hpp"

namespace zvfuzz {
namespace {

std::string target_table(const std::vector<TargetResult>& targets) {
  constexpr auto row = "{:<10}{:>13}{:>15}{:>10}{:>9}{:>9}\n";
  const bool any_excused = std::ranges::any_of(targets, &TargetResult::excused);
  std::string text = std::format(row, "target", "executions", "operations", "features", "seconds", "excused");
  if (!any_excused) text = text.substr(0, text.rfind("  excused")) + '\n';
  for (const TargetResult& it : targets) {
    const double share =
        100.0 * static_cast<double>(it.excused) / std::max(1.0, static_cast<double>(it.executions));
    text += std::format("{:<10}{:>13}{:>15}{:>10}{:>9.1f}{}\n", it.name, grouped(it.executions),
                        grouped(it.operations), grouped(it.features), it.seconds,
                        any_excused ? std::format("{:>8.1f}%", share) : "");
  }
  return text;
}

std::string function_table(const RunSummary& summary) {
  if (summary.functions.empty()) return {};
  std::size_t width = 8;
  for (const FunctionResult& it : summary.functions) width = std::max(width, it.name.size());
  constexpr auto row = "{:<{}}{:>13}{:>13}{:>11}\n";
  std::string text = std::format(row, "function", width, "calls", "parsed", "cut short");
  std::vector<std::string> never_parsed;
  std::vector<std::string> never_called;
  for (const FunctionResult& it : summary.functions) {
    text += std::format(row, it.name, width, grouped(it.calls), grouped(it.parsed), grouped(it.cut_short));
    const bool has_failed = std::ranges::count(summary.findings, it.name, &FindingResult::function) > 0;
    if (it.parsed == 0 && !has_failed) (it.calls == 0 ? never_called : never_parsed).push_back(it.name);
  }
  text += '\n';
  if (!never_parsed.empty()) text += std::format("Never got past parameter parsing: {:n:s}.\n", never_parsed);
  if (!never_called.empty()) text += std::format("Never called: {:n:s}.\n", never_called);
  for (const std::string& limit : summary.limits) text += limit + '\n';
  return text.ends_with("\n\n") ? text : text + '\n';
}

std::string duration(const Trial& trial) {
  return std::format("{}{:.2f} s", trial.kind.empty() ? ">" : "", trial.seconds);
}

// The kinds that caught it, with a `!` on any that its patch does not expect.
std::string kinds(const FaultResult& fault) {
  std::set<std::string> seen;
  for (const Trial& trial : fault.guided) {
    if (trial.kind.empty()) continue;
    seen.insert(trial.kind + (fault.expected_kinds.contains(trial.kind) ? "" : "!"));
  }
  return seen.empty() ? "missed" : std::format("{:n:s}", seen);
}

}  // namespace

Trial median(std::vector<Trial> trials) {
  std::ranges::sort(trials, {}, &Trial::seconds);
  return trials[trials.size() / 2];
}

std::string to_text(const RunSummary& summary) {
  std::string text = function_table(summary) + target_table(summary.targets);
  if (!summary.findings.empty() || !summary.ignored.empty()) text += '\n';
  for (const FindingResult& finding : summary.findings) {
    text += std::format("found    {} ({})\n", finding.signature, counted(finding.count, "input"));
  }
  for (const auto& [signature, count] : summary.ignored) {
    text += std::format("ignored  {} ({})\n", signature, counted(count, "input"));
  }
  return text +
         std::format("\n{}{} (seed {}).\n", summary.interrupted ? "Interrupted. " : "",
                     summary.findings.empty() ? "No findings" : counted(summary.findings.size(), "finding"),
                     summary.seed);
}

std::string to_text(std::span<const FaultResult> faults) {
  if (faults.empty()) return "No fault was measured.\n";
  std::size_t width = 5;
  for (const FaultResult& fault : faults) width = std::max(width, fault.name.size());
  constexpr auto row = "{:<{}}  {:<9}{:>9}{:>10}{:>9}  {}\n";
  std::string text = std::format(row, "fault", width, "target", "found in", "plain", "ratio", "as");

  std::vector<Trial> medians;
  double log_ratios = 0;
  for (const FaultResult& fault : faults) {
    const Trial guided = medians.emplace_back(median(fault.guided));
    std::string plain_time = "-";
    std::string ratio = "-";
    if (!fault.plain.empty()) {
      const Trial plain = median(fault.plain);
      log_ratios += std::log(plain.seconds / guided.seconds);
      plain_time = duration(plain);
      if (!guided.kind.empty()) {
        ratio = std::format("{}{:.1f}x", plain.kind.empty() ? ">" : "", plain.seconds / guided.seconds);
      }
    }
    text +=
        std::format(row, fault.name, width, fault.target, duration(guided), plain_time, ratio, kinds(fault));
  }
  const auto found = std::ranges::count_if(medians, [](const Trial& trial) { return !trial.kind.empty(); });
  text += std::format("\nfound {} of {}, median {}, worst {}", found, faults.size(),
                      duration(median(medians)), duration(std::ranges::max(medians, {}, &Trial::seconds)));
  if (faults.front().plain.empty()) return text + '\n';
  return text +
         std::format(", geomean {:.1f}x plain\n", std::exp(log_ratios / static_cast<double>(faults.size())));
}

}  // namespace zvfuzz
