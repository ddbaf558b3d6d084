// What `zvfuzz cov` measures: the lines and branches of the runtime that a corpus reaches.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/targets/census.hpp"

namespace zvfuzz {

struct Share {
  std::size_t reached = 0;
  std::size_t total = 0;

  void add(bool is_reached) {
    reached += is_reached ? 1 : 0;
    ++total;
  }
};

struct Tally {
  Share lines;
  Share branches;
};

struct SourceLine {
  std::string text;
  std::optional<std::uint64_t> runs{};  // none if it holds no code
  std::vector<std::uint64_t> branches{};

  // Only a faulty caller reaches one, so it is left out of the figures.
  [[nodiscard]] bool is_misuse_trap() const { return text.contains("misuse("); }
};

struct FileCoverage {
  std::vector<SourceLine> lines;
  Tally tally{};
};

struct SourceCoverage {
  std::map<std::string, FileCoverage> files;  // by path in the checkout
  Tally tally{};
};

// Coverage once the corpus had grown to a certain size.
struct Milestone {
  double seconds;
  std::size_t inputs;
  Tally tally;
};

struct CoverageReport {
  std::vector<std::string> targets;
  SourceCoverage source{};
  Census census{};
  std::vector<Milestone> history{};
};

// Takes the runtime's files from a trace in lcov's format.
SourceCoverage read_lcov(std::string_view trace);

std::string to_table(const SourceCoverage& source);
// A line for each line or branch that was not reached.
std::string to_missed_list(const SourceCoverage& source);
// One file, which loads nothing.
std::string to_html(const CoverageReport& report);

}  // namespace zvfuzz
