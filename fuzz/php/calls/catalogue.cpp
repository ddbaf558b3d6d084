// Looks callees and classes up by name.
#include "fuzz/php/calls/catalogue.hpp"

#include <algorithm>

namespace zvfuzz::calls {

void Callee::learn_from_complaint(std::string_view message) {
  using namespace std::string_view_literals;
  const auto skip_past = [&](std::string_view phrase) {
    const std::size_t at = message.find(phrase);
    if (at != std::string_view::npos) message.remove_prefix(at + phrase.size());
    return at != std::string_view::npos && !message.empty();
  };
  // Otherwise it is about a callback's arguments.
  if (!message.starts_with(title) || !skip_past("(): Argument #")) return;
  const auto index = static_cast<std::size_t>(message[0] - '1');
  if (index >= max_operands || demanded[index].sorts != 0) return;
  ValueType& type = demanded[index];
  if (skip_past(" must be a valid callback")) type.sorts = sort::callable;
  if (type.sorts != 0 || !skip_past(" must be of type ")) return;

  constexpr std::array names{"null"sv,  "bool"sv,   "int"sv,      "float"sv,   "string"sv,
                             "array"sv, "object"sv, "resource"sv, "callable"sv};
  for (std::string_view rest = message.substr(0, message.find_first_of(", ")); !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of("|?"));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    const auto bit = std::ranges::find(names, word.empty() ? "null" : word) - names.begin();
    type.sorts |= bit < std::ssize(names) ? 1U << bit : sort::object;
    if (bit == std::ssize(names)) type.classes.emplace_back(word);
  }
}

void Catalogue::index() {
  for (const Callee& callee : callees) by_name_.emplace(callee.name, &callee);
}

const Callee* Catalogue::find(const Statement& call, std::string_view receiver) const {
  const Callee* found = nullptr;
  for (auto [entry, end] = by_name_.equal_range(call.callee); entry != end; ++entry) {
    const Callee* callee = entry->second;
    if (callee->kind == call.call_kind && (found == nullptr || is_a(receiver, callee->owner))) found = callee;
  }
  return found;
}

bool Catalogue::is_a(std::string_view class_name, std::string_view ancestor) const {
  if (class_name == ancestor) return true;
  const auto found = ancestors.find(class_name);
  return found != ancestors.end() && std::ranges::count(found->second, ancestor) > 0;
}

void Catalogue::add_sample(std::string_view text) {
  constexpr std::size_t kept = 64;
  constexpr std::size_t longest = 400;
  if (text.size() < 2 || text.size() > longest) return;
  if (samples.size() < kept) samples.emplace_back();
  samples[sample_count_++ % kept] = text;
}

}  // namespace zvfuzz::calls
