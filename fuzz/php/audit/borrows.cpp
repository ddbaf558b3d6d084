// Compares the pointers to each value with the holders that PHP code can see.
#include "fuzz/php/audit/borrows.hpp"

#include "fuzz/php/calls/pointer_census.hpp"

namespace zvfuzz::calls {

void Borrows::note(const HolderAudit& walk, const Callee* callee) {
  const std::optional<PointerCensus> census = PointerCensus::take(zend::heap(), image_);
  if (!census) return;
  for (const HolderAudit::Reached& each : walk.reached()) {
    const zend::TrackedHeap::Block& block = zend::heap().blocks()[each.block];
    const auto address = reinterpret_cast<std::uintptr_t>(block.address);
    // A string is often kept by its bytes. An object's own tables point into it.
    const std::size_t pointers = census->pointers_into(each.counted, each.type == IS_STRING ? block.size : 1);
    if (pointers <= each.heap_holders) {
      borrows_.erase(address);
    } else if (GC_REFCOUNT(each.counted) == each.holders && !borrows_.contains(address)) {
      borrows_[address] = {callee, walk.description(each), block.size};
    }
  }
}

const Borrows::Borrow* Borrows::find(std::uintptr_t byte) const {
  const auto after = borrows_.upper_bound(byte);
  if (after == borrows_.begin()) return nullptr;
  const auto& [address, borrow] = *std::prev(after);
  return byte - address < borrow.size && borrow.callee != nullptr ? &borrow : nullptr;
}

}  // namespace zvfuzz::calls
