// Reads llvm-cov's trace, and lays it out as text.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <format>
#include <sstream>

#include "fuzz/cli/coverage/coverage.hpp"
#include "fuzz/cli/engine.hpp"

namespace zvfuzz {
namespace {

// The trace names files where they were compiled, and the installation may since have moved. Empty for a
// file that is not the runtime's.
std::string path_in_checkout(std::string_view compiled) {
  const std::size_t at = compiled.rfind("/runtime/");
  if (at == std::string_view::npos) return "";
  const std::string path(compiled.substr(at + 1));
  return path.starts_with("runtime/src/") || path.starts_with("runtime/include/") ? path : "";
}

FileCoverage load_source(const std::string& path) {
  FileCoverage file;
  std::istringstream text(read_file(source_folder() / path));
  for (std::string line; std::getline(text, line);) file.lines.push_back({line});
  return file;
}

void add_record(const std::string& record, FileCoverage& file) {
  std::size_t number = 0;
  std::uint64_t count = 0;  // stays so for the `-` of a branch that was never met
  // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): llvm-cov wrote them from these types
  const bool is_line = std::sscanf(record.c_str(), "DA:%zu,%" SCNu64, &number, &count) > 0;
  if (!is_line && std::sscanf(record.c_str(), "BRDA:%zu,%*u,%*u,%" SCNu64, &number, &count) < 1) return;
  // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
  SourceLine& line = file.lines.at(number - 1);
  if (is_line) {
    line.runs = count;
  } else {
    line.branches.push_back(count);
  }
}

void add_up(const FileCoverage& file, Tally& tally) {
  for (const SourceLine& line : file.lines) {
    if (line.is_misuse_trap()) continue;
    if (line.runs) tally.lines.add(*line.runs > 0);
    for (const std::uint64_t count : line.branches) tally.branches.add(count > 0);
  }
}

std::string describe(const Share& share) {
  if (share.total == 0) return "-";
  // Rounded down, so that 100.0% means all.
  const std::size_t thousandths = 1000 * share.reached / share.total;
  return std::format("{}/{} {:3}.{}%", share.reached, share.total, thousandths / 10, thousandths % 10);
}

}  // namespace

SourceCoverage read_lcov(std::string_view trace) {
  SourceCoverage source;
  FileCoverage* file = nullptr;
  std::istringstream records{std::string(trace)};
  for (std::string record; std::getline(records, record);) {
    if (record.starts_with("SF:")) {
      const std::string path = path_in_checkout(record);
      file = path.empty() ? nullptr : &(source.files[path] = load_source(path));
    } else if (file != nullptr) {
      add_record(record, *file);
    }
  }
  for (auto& [path, each] : source.files) {
    add_up(each, each.tally);
    add_up(each, source.tally);
  }
  return source;
}

std::string to_table(const SourceCoverage& source) {
  constexpr auto row = "{:<42}{:>18}{:>18}\n";
  std::string text = std::format(row, "file", "lines", "branches");
  for (const auto& [path, file] : source.files) {
    text += std::format(row, path, describe(file.tally.lines), describe(file.tally.branches));
  }
  return text + std::format(row, "total", describe(source.tally.lines), describe(source.tally.branches));
}

std::string to_missed_list(const SourceCoverage& source) {
  std::string text;
  for (const auto& [path, file] : source.files) {
    for (std::size_t number = 0; const SourceLine& line : file.lines) {
      ++number;
      if (line.is_misuse_trap() || (line.runs != 0 && !std::ranges::contains(line.branches, 0))) continue;
      text += std::format("{}:{}: {}: {}\n", path, number, line.runs == 0 ? "line" : "branch", line.text);
    }
  }
  return text;
}

}  // namespace zvfuzz
