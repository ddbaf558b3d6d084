// What `run` and `faults` end with, and its two printed forms.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace zvfuzz {

struct TargetResult {
  std::string name;
  std::uint64_t executions = 0;
  std::uint64_t operations = 0;
  std::uint64_t bulk_elements = 0;
  std::uint64_t excused = 0;
  double seconds = 0;  // summed over its jobs
  std::size_t edges = 0;
  std::size_t features = 0;
  bool has_loaded_corpus = false;
};

struct FindingResult {
  std::string kind;
  std::string signature;
  std::string message;
  // Paths, all empty if it could not be saved.
  std::string input{};
  std::string program{};
  std::string original{};
  std::string report{};
  bool reproduced = true;
  std::size_t count = 0;   // of failing inputs
  std::string function{};  // only for an extension
};

struct FunctionResult {
  std::string name;
  std::uint64_t calls = 0;
  std::uint64_t parsed = 0;     // got past parameter parsing
  std::uint64_t cut_short = 0;  // and so were not judged
};

struct RunSummary {
  std::uint32_t seed = 0;
  bool interrupted = false;
  std::vector<TargetResult> targets;
  std::vector<FindingResult> findings;
  std::map<std::string, std::size_t> ignored;  // failing inputs by signature
  // Only for an extension.
  std::vector<FunctionResult> functions;
  std::vector<std::string> limits;  // what could not be seen
};

struct Trial {
  double seconds = 0;  // of CPU time; the limit, for a miss
  std::string kind;    // empty for a miss
};

struct FaultResult {
  std::string name;
  std::string target;
  std::string expected_kinds;
  std::vector<Trial> guided;
  std::vector<Trial> plain;
};

// There must be at least one.
Trial median(std::vector<Trial> trials);

std::string to_text(const RunSummary& summary);
std::string to_json(const RunSummary& summary);
std::string to_text(std::span<const FaultResult> faults);
std::string to_json(std::span<const FaultResult> faults);

}  // namespace zvfuzz
