// Finding: one failed check.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/harness/cell.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

enum class Kind : std::uint8_t {
  mismatch,
  refcount,
  leak,
  double_free,
  use_after_free,
  overflow,
  undefined_behaviour,
  broken_invariant,
  hang,
  out_of_memory,
};

// As in signatures and JSON: `double-free`.
std::string_view name(Kind kind);

// The topic of a crash in zvfuzz's own oracle.
inline constexpr std::string_view oracle_topic = "oracle";

// A place in an extension's binary that bears on a finding.
struct Site {
  std::string label;  // such as `made at`
  std::uintptr_t offset = 0;
  bool is_data = false;
};

struct Finding {
  Kind kind = Kind::mismatch;
  // One stable word for what failed: a block's type, or `result`, `order`, `next-key` and the like. May be
  // empty.
  std::string topic{};
  std::string message{};  // one line, safe to print on a terminal
  std::string expected{};
  std::string actual{};
  std::uintptr_t block = 0;  // the address of the subject's block at fault, if there is one
  // For a mismatch of contents, the oracle's blocks from the variable down to the difference.
  std::vector<Cell> oracle_path{};
  // The last statement that ran. For the shortest failing prefix of a program, that is the guilty one.
  std::size_t statement = 0;
  // The known difference that explains it, when those are reported.
  std::string known{};
  // Only for an extension: the function or method at fault.
  std::string function{};
  std::vector<Site> sites{};
  std::size_t leaks = 0;  // how many, not counting what each one holds
  // For a leak: the counts are right, and it is a cycle that nothing reaches.
  bool is_garbage = false;
};

// Kind, the guilty statement's family and topic, such as `refcount-assign-string`. An extension's function
// stands in place of the family, and a known difference's name in place of family and topic.
std::string signature(const Finding& finding, const Statement& guilty);

}  // namespace zvfuzz
