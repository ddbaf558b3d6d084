// Compares the extension's variables with a copy. It is built without instrumentation, so it may read red
// zones.
#include "fuzz/php/calls/keepers.hpp"

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>

#include <utility>

namespace zvfuzz::calls {

Keepers::Keepers(const Image& image) : variables_(image.variables()) {
  for (const Words words : variables_) {
    for (const std::uintptr_t word : words) values_.push_back(~word);
  }
}

void Keepers::note(const Callee& callee, std::uint64_t request) {
  auto value = values_.begin();
  for (const Words words : variables_) {
    for (const std::uintptr_t& variable : words) {
      const bool has_changed = std::exchange(*value++, ~variable) != ~variable;
      const void* block = has_changed ? heap_block_at(variable) : nullptr;
      if (block == nullptr) continue;
      const Keeper keeper{&callee, &variable, __sanitizer_get_allocated_size(block), request};
      keepers_.try_emplace(~reinterpret_cast<std::uintptr_t>(block), keeper);
    }
  }
}

const Keepers::Keeper* Keepers::find(std::uintptr_t byte, std::uint64_t request) const {
  const auto found = keepers_.lower_bound(~byte);
  if (found == keepers_.end()) return nullptr;
  const auto& [hidden, keeper] = *found;
  return byte - ~hidden < keeper.size && keeper.request < request ? &keeper : nullptr;
}

const Keepers::Keeper* Keepers::find_dangling(std::uint64_t request) const {
  for (const auto& [hidden, keeper] : keepers_) {
    const bool is_freed = __asan_address_is_poisoned(reinterpret_cast<const void*>(~hidden)) != 0;
    if (is_freed && find(*keeper.variable, request) == &keeper) return &keeper;
  }
  return nullptr;
}

}  // namespace zvfuzz::calls
