// Splits the embedded sources into definitions, and finds those that some code uses.
#include "fuzz/export/library.hpp"

#include <set>
#include <vector>

#include "embedded.hpp"
#include "fuzz/program/names.hpp"

namespace zvfuzz {
namespace {

std::string_view word_at(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, continues_name)};
}

// Empty for what defines nothing, such as a file's opening comment.
std::string_view defined_name(std::string_view source) {
  while (source.starts_with("//") || source.starts_with("#[") || source.starts_with("template")) {
    source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
  }
  if (source.empty() || !starts_name(source.front()) || source.starts_with("namespace")) return {};
  // The name is the last word before parameters, bases, a body or a value.
  source = source.substr(0, std::min({source.find_first_of("({=\n"), source.find(" : "),
                                      source.find(" implements "), source.find(" extends ")}));
  if (source.ends_with(' ')) source.remove_suffix(1);
  return source.substr(source.rfind(' ') + 1);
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
void add_uses(std::string_view code, std::span<const Definition> library, std::set<const Definition*>& used) {
  while (!code.empty()) {
    const std::string_view word = word_at(code);
    code.remove_prefix(std::max<std::size_t>(word.size(), 1));
    if (word.empty()) continue;
    for (const Definition& definition : library) {
      if (definition.name == word && used.insert(&definition).second)
        add_uses(definition.source, library, used);
    }
  }
}

}  // namespace

std::span<const Definition> php_library() {
  static const std::vector<Definition> definitions = split(embedded::php);
  return definitions;
}

std::span<const Definition> cpp_library() {
  static const std::vector<Definition> definitions = split(embedded::cpp);
  return definitions;
}

std::span<const Definition> call_library() {
  static const std::vector<Definition> definitions = [] {
    std::vector<Definition> all = split(embedded::arguments);
    std::ranges::copy(split(embedded::call_checks), std::back_inserter(all));
    std::ranges::copy_if(php_library(), std::back_inserter(all),
                         [](const Definition& each) { return each.name.starts_with("zv_"); });
    return all;
  }();
  return definitions;
}

std::string argument_fixtures() {
  return definitions_for(std::string(embedded::arguments) + "zv_fill zv_drain zv_nest zv_writable_name",
                         call_library());
}

std::string cpp_preamble() {
  constexpr std::string_view guard = "#pragma once\n";
  std::string text(embedded::cpp_includes);
  return text.erase(text.find(guard), guard.size());
}

std::string definitions_for(std::string_view code, std::span<const Definition> library) {
  std::set<const Definition*> used;
  add_uses(code, library, used);
  std::string source;
  for (const Definition* definition : used) source.append("\n").append(definition->source);
  return source;
}

}  // namespace zvfuzz
