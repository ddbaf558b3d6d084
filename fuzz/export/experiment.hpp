// Puts the oracle to the test: a program as PHP that prints all that it can observe, beside what the oracle
// says that it must print.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// The output has a line for each statement, then for each variable, then for the shutdown. Statements are
// numbered from 1, and what is dumped follows its line, indented.
//
//   3 array(2), destructs 1 2
//   4 error
//   4 $a array(1) (pointer 0, next 1)
//   end done, destructs 3
struct Experiment {
  std::string code;  // a whole script
  std::string expected;
  std::size_t statements = 0;  // how many it runs
  std::string cut_short{};     // why it leaves out the program's tail, if it does
};

// Variables are printed where a call, a request or the program ends, or else after every statement.
Experiment make_experiment(const Program& program, bool variables_throughout = false);

// One script that runs every experiment in a process of its own, so a fatal error ends only that one.
// It needs the pcntl extension.
std::string batch_script(std::span<const Experiment> experiments);
// What each experiment printed, given the script's standard output; comparable with `expected`.
std::vector<std::string> split_batch_output(std::string_view output);

}  // namespace zvfuzz
