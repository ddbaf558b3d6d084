// Splits library.php into definitions, and finds those that some code uses.
#include "fuzz/export/library.hpp"

#include <set>
#include <vector>

#include "fuzz/program/names.hpp"
#include "library_text.hpp"

namespace zvfuzz {
namespace {

std::string_view word_at(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, continues_name)};
}

// Empty for the comment that opens the file.
std::string_view defined_name(std::string_view source) {
  // The name ends the line above the opening brace, or stands before that line's parameters.
  const std::size_t brace = source.find("\n{");
  if (brace == std::string_view::npos) return {};
  std::string_view line = source.substr(0, brace);
  line.remove_prefix(line.rfind('\n') + 1);
  line = line.substr(0, line.find('('));
  return line.substr(line.rfind(' ') + 1);
}

std::vector<Definition> split(std::string_view text) {
  std::vector<Definition> definitions;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 2) {
    end = std::min(text.find("\n\n", start), text.size());
    const std::string_view source = text.substr(start, end + 1 - start);
    if (const std::string_view name = defined_name(source); !name.empty())
      definitions.push_back({name, source});
  }
  return definitions;
}

// A name in a string counts too, which at worst brings a definition too many.
void add_uses(std::string_view code, std::set<const Definition*>& used) {
  while (!code.empty()) {
    const std::string_view word = word_at(code);
    code.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (word.empty()) continue;
    for (const Definition& definition : php_library()) {
      if (definition.name == word && used.insert(&definition).second) add_uses(definition.source, used);
    }
  }
}

}  // namespace

std::span<const Definition> php_library() {
  static const std::vector<Definition> definitions = split(library_text);
  return definitions;
}

std::string definitions_for(std::string_view code) {
  std::set<const Definition*> used;
  add_uses(code, used);
  std::string source;
  for (const Definition* definition : used) source.append("\n").append(definition->source);
  return source;
}

}  // namespace zvfuzz
