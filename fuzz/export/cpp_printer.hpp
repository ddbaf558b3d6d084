// Prints statements as C++ on zv's API and the definitions in support/.
#pragma once

#include <string>
#include <string_view>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

// Both convert to std::string_view and to zv::Value.
std::string cpp_string(std::string_view bytes);
std::string cpp_scalar(const Scalar& scalar);

// Whole lines, indented by two more spaces.
std::string indented(std::string_view lines);

class CppPrinter {
 public:
  // `start_request` is the call that starts one. With `retries`, what runs out of memory is done again.
  CppPrinter(std::string start_request, bool retries)
      : start_request_(std::move(start_request)), retries_(retries) {}

  // Whole lines. `checks` runs before the result, which it knows as `value`, is stored.
  [[nodiscard]] std::string statement(const Statement& statement, std::string_view checks) const;

 private:
  [[nodiscard]] std::string expression(const Statement& statement) const;
  [[nodiscard]] std::string script(std::span<const Statement> statements) const;
  [[nodiscard]] std::string guarded(const std::string& expression, bool can_repeat) const;

  std::string start_request_;
  bool retries_;
};

}  // namespace zvfuzz
