// Looks callees and classes up by name.
#include "fuzz/php/calls/catalogue.hpp"

namespace zvfuzz::calls {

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
