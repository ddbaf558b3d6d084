// The names by which findings are grouped.
#include "fuzz/harness/finding.hpp"

#include <array>

#include "fuzz/program/names.hpp"

namespace zvfuzz {

std::string_view name(Kind kind) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Kind::out_of_memory) + 1> names{
      "mismatch",
      "refcount",
      "leak",
      "double-free",
      "use-after-free",
      "overflow",
      "undefined-behaviour",
      "broken-invariant",
      "hang",
      "out-of-memory"};
  return names[static_cast<std::size_t>(kind)];
}

std::string signature(const Finding& finding, const Statement& guilty) {
  const Family family = guilty.store == Store::concat ? Family::string : operation(guilty.op).family;
  std::string text = std::string(name(finding.kind)).append("-");
  if (!finding.known.empty()) return text + finding.known;
  if (finding.function.empty()) text += name(family);
  // A signature names a folder.
  for (const char letter : finding.function) {
    if (continues_name(letter)) text += letter;
    if ((letter == ':' || letter == '\\') && text.back() != '.') text += '.';
  }
  return finding.topic.empty() ? text : text + "-" + finding.topic;
}

}  // namespace zvfuzz
