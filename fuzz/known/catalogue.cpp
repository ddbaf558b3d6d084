// Reads the comment at the top of each difference's file.
#include "fuzz/known/catalogue.hpp"

#include <algorithm>
#include <cstdio>
#include <format>
#include <stdexcept>
#include <string>
#include <vector>

#include "fuzz/known/conditions.hpp"

namespace zvfuzz {
namespace {

// Empty if there is no such line.
std::string_view field(std::string_view text, std::string_view label) {
  const std::string start = std::format("\n// {}: ", label);
  const std::size_t at = text.find(start);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find_first_of("\r\n"));
}

void require(bool holds, std::string_view complaint) {
  if (!holds) throw std::runtime_error(std::string(complaint));
}

void read_versions(std::string_view range, Difference& difference) {
  const std::size_t to = range.find(" to ");
  difference.first = parse_version(range);
  difference.last = to == std::string_view::npos ? difference.first : parse_version(range.substr(to + 4));
  require(difference.first <= difference.last, "its Versions run backwards");
}

void read_shows(std::string_view list, Difference& difference) {
  struct Place {
    std::string_view words;
    bool Difference::* trait;
  };
  static constexpr auto places = std::to_array<Place>({
      {"at once", &Difference::shows_at_once},
      {"in the keys", &Difference::shows_in_keys},
      {"in the pointer", &Difference::shows_in_pointer},
      {"in a loop", &Difference::shows_in_loop},
      {"in references", &Difference::shows_in_references},
      {"at a negative key", &Difference::shows_at_negative_key},
      {"as a leak", &Difference::shows_as_leak},
      {"as a crash", &Difference::is_fatal},
      {"beyond the audit", &Difference::is_fatal},
  });
  for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 2) {
    end = std::min(list.find(", ", start), list.size());
    const std::string_view where = list.substr(start, end - start);
    const auto* const known = std::ranges::find(places, where, &Place::words);
    require(known != places.end(), std::format("its Shows cannot list `{}`", where));
    difference.*known->trait = true;
  }
}

}  // namespace

PhpVersion parse_version(std::string_view text) {
  PhpVersion version;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): four digits cannot overflow
  require(std::sscanf(std::string(text).c_str(), "%4d.%4d", &version.major, &version.minor) == 2,
          std::format("`{}` is not a PHP version", text));
  return version;
}

Difference parse_difference(std::string_view name, std::string_view text) try {
  Difference difference{name,
                        text,
                        field(text, "Summary"),
                        field(text, "Verdict"),
                        field(text, "Upstream"),
                        field(text, "Condition"),
                        {},
                        {}};
  require(!difference.summary.empty(), "it has no Summary");
  require(difference.verdict == "bug" || difference.verdict == "rule" || difference.verdict == "C API",
          "its Verdict must be `bug`, `rule` or `C API`");
  require(std::ranges::count(condition_names, difference.condition) == 1, "it names no known Condition");
  read_versions(field(text, "Versions"), difference);
  read_shows(field(text, "Shows"), difference);
  return difference;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(std::format("known difference {}: {}", name, error.what()));
}

std::span<const Difference> known_differences() {
  static const std::vector<Difference> differences = [] {
    const std::initializer_list<std::pair<std::string_view, std::string_view>> files{
#include "difference_files.inc"
    };
    std::vector<Difference> parsed;
    for (const auto& [name, text] : files) parsed.push_back(parse_difference(name, text));
    return parsed;
  }();
  return differences;
}

const Difference* find_difference(std::string_view name) {
  const std::span<const Difference> all = known_differences();
  const auto found = std::ranges::find(all, name, &Difference::name);
  return found == all.end() ? nullptr : &*found;
}

}  // namespace zvfuzz
