// Puts the oracle to the test: a program as PHP that prints all that it can observe, beside what the oracle
// says that it must print.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/export/export.hpp"

namespace zvfuzz {

struct Experiment {
  // Prints each statement's outcome and result, each destructor call, and at the end every variable, with
  // each array's internal pointer and next key.
  std::string code;
  std::string expected;
};

// Throws ExportError.
Experiment make_experiment(const Program& program);

// One script that runs every experiment in a process of its own, so a fatal error ends only that one.
std::string batch_script(std::span<const Experiment> experiments);
// What each experiment printed, given the script's standard output; comparable with `expected`.
std::vector<std::string> split_batch_output(std::string_view output);

}  // namespace zvfuzz
