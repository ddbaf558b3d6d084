// What the tests of the zvfuzz command share.
#pragma once

#include <initializer_list>
#include <string>

#include "tests/shell_test.hpp"

namespace zvfuzz {

// The value at a JSON pointer: a string as it is, an array's length, and anything else as JSON.
std::string field(const std::string& json, const std::string& pointer);

class Cli : public ShellTest {
 protected:
  // Makes ./zvfuzz a copy of the command whose `table` and `all` are this binary of tests/bin.
  void plant(const std::string& target = "planted_target");
  // A program that asks the planted target for each of these in turn.
  void write_planted(const std::string& name, std::initializer_list<const char*> words) const;
};

}  // namespace zvfuzz
