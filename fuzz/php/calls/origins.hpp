// Where in the extension each block was made and freed, and what a bad access has hit.
#pragma once

#include <map>

#include "fuzz/php/calls/deaths.hpp"
#include "fuzz/php/calls/image.hpp"
#include "fuzz/subjects/zend/tracked_heap.hpp"

namespace zvfuzz::calls {

// Unwinding is slow, so this is for replays. It passes each event on.
class Origins final : public HeapWatcher {
 public:
  Origins(HeapWatcher& next, const bool& is_in_extension) : next_(next), is_in_extension_(is_in_extension) {}

  void allocated(std::uintptr_t address, std::size_t size, Type type) override;
  void freeing(std::uintptr_t address) override;
  // For the block that holds this byte, or ends just before it.
  void add_sites(std::uintptr_t byte, const Image& image, std::vector<Site>& sites) const;

 private:
  struct Origin {
    std::size_t size = 0;
    std::vector<std::uintptr_t> made{};
    std::vector<std::uintptr_t> freed{};
  };

  HeapWatcher& next_;
  const bool& is_in_extension_;
  std::map<std::uintptr_t, Origin> origins_;  // by complemented address, so that this is no holder
};

// ASan knows only that a byte of the request heap is poisoned. The heap knows why.
Finding explain_report(const Death& death, const zend::TrackedHeap& heap);

}  // namespace zvfuzz::calls
