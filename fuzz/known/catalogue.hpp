// The list of known differences between PHP and the oracle: one for each file of differences/.
#pragma once

#include <compare>
#include <span>
#include <string_view>

namespace zvfuzz {

struct PhpVersion {
  int major = 0;
  int minor = 0;

  auto operator<=>(const PhpVersion&) const = default;
};

// From text that starts like `8.2`. Throws std::runtime_error.
PhpVersion parse_version(std::string_view text);

// A file is a minimal program that shows the difference, under a comment of `Field: value` lines.
struct Difference {
  std::string_view name;
  std::string_view program;    // the whole file
  std::string_view summary;    // what PHP does
  std::string_view verdict;    // `bug`, `rule` of those versions, or `C API` if no script can show it
  std::string_view upstream;   // the report, if there is one
  std::string_view condition;  // one of conditions.hpp
  PhpVersion first;
  PhpVersion last;

  // Where it may show once the condition has held.
  bool shows_at_once = false;          // `at once`: anywhere in that array, or in the statement's result
  bool shows_in_keys = false;          // `in the keys`: in its keys or its next key, or in the result
  bool shows_in_pointer = false;       // `in the pointer`: in its internal pointer, or in the result
  bool shows_in_loop = false;          // `in a loop`: when a loop next steps on that array
  bool shows_in_references = false;    // `in references`: in those that the array holds
  bool shows_at_negative_key = false;  // `at a negative key`: in the next key, when it gets one
  bool shows_as_leak = false;          // `as a leak`: the statement leaves garbage behind
  bool is_fatal = false;               // `as a crash` or `beyond the audit`: PHP must not run the statement

  [[nodiscard]] bool affects(PhpVersion version) const { return first <= version && version <= last; }
};

// Throws std::runtime_error, naming the file and what is wrong with it.
Difference parse_difference(std::string_view name, std::string_view text);

// By name.
std::span<const Difference> known_differences();
// Null if there is none of that name.
const Difference* find_difference(std::string_view name);

}  // namespace zvfuzz
