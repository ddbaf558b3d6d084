// Every word that may be a pointer of the extension's: in its variables, the request heap and what it took
// from malloc. A stale word counts too, so this can only suggest who is to blame.
#pragma once

#include "fuzz/php/calls/image.hpp"
#include "fuzz/subjects/zend/tracked_heap.hpp"

namespace zvfuzz::calls {

class PointerCensus {
 public:
  // Null if the heap is too large to read after each call.
  static std::optional<PointerCensus> take(const zend::TrackedHeap& heap, const Image& image);

  [[nodiscard]] std::size_t pointers_into(const void* start, std::size_t size) const;

 private:
  std::vector<std::uintptr_t> targets_;  // sorted
};

}  // namespace zvfuzz::calls
