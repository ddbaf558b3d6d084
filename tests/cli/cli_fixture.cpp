// Reads the command's JSON, and puts planted targets beside a copy of it.
#include "tests/cli/cli_fixture.hpp"

#include <boost/json/src.hpp>

namespace zvfuzz {

std::string field(const std::string& json, const std::string& pointer) {
  const boost::json::value value = boost::json::parse(json).at_pointer(pointer);
  if (value.is_array()) return std::to_string(value.get_array().size());
  return value.is_string() ? std::string(value.get_string()) : boost::json::serialize(value);
}

void Cli::plant(const std::string& target) {
  expect_status(0, R"(cp "$BUILD/bin/zvfuzz" . && for name in table all; do ln -sf "$BUILD/tests/bin/)" +
                       target + R"(" zvfuzz-$name; done)");
}

void Cli::write_planted(const std::string& name, std::initializer_list<const char*> words) const {
  std::string text = "<?php\n";
  for (const char* const word : words) text += std::string("$x = '") + word + "';\n";
  write(name, text);
}

}  // namespace zvfuzz
