// Runs a program on the oracle, to learn which statements an export holds and what they must do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzz/export/export.hpp"
#include "fuzz/harness/observation.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

// How much of a run an export reports, and so how much of it must be predictable.
enum class Watch : std::uint8_t {
  nothing,
  results,          // and the variables at the end of each call, request and program
  every_statement,  // results, and the variables after each statement
};

struct Variable {
  std::string name;
  std::string description;  // with the pointers and next keys of arrays
  std::string dump;
};

struct Variables {
  std::vector<Variable> sorted{};
  bool dumped = true;  // false if the values are too large or too deep
};

// What a statement or the shutdown did.
struct Scene {
  Observation seen;
  bool any_order = false;  // PHP chooses the order of the destructors
  // The variables beforehand, if they are to be reported here.
  std::optional<Variables> before{};
  // The names in each symbol table that ends here, outermost first, in the order that it releases them.
  std::vector<std::vector<std::string>> ending_tables{};
};

struct Act : Scene {
  const Statement* statement = nullptr;
  std::size_t number = 0;  // from 1
};

struct Rehearsal {
  std::vector<Act> acts;               // without the statements that the oracle skips
  std::optional<ExportError> refusal;  // why the acts stop short of the program's end
  Scene shutdown;
  bool shutdown_is_known = true;
  bool opens_resources = false;
};

// PHP has opened a few resources before any script starts, so both sides skip to a round number.
constexpr std::size_t first_resource_id(std::size_t request) { return 100 * (request + 1); }

Rehearsal rehearse(const Program& program, Watch watch);

}  // namespace zvfuzz
