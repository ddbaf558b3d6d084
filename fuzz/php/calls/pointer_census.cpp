// It is built without instrumentation, so it may read ASan's red zones.
#include "fuzz/php/calls/pointer_census.hpp"

#include <sanitizer/allocator_interface.h>

#include <algorithm>

#include "fuzz/php/calls/malloc_watch.hpp"

namespace zvfuzz::calls {

std::optional<PointerCensus> PointerCensus::take(const zend::TrackedHeap& heap, const Image& image) {
  constexpr std::size_t most_words = std::size_t{1} << 17;
  constexpr std::size_t most_blocks = 10'000;
  if (heap.blocks().size() + malloc_watch::count() > most_blocks) return std::nullopt;

  std::vector<Words> places = image.variables();
  std::uintptr_t lowest = UINTPTR_MAX;
  std::uintptr_t highest = 0;
  for (const zend::TrackedHeap::Block& block : heap.blocks()) {
    if (!block.live) continue;
    const auto start = reinterpret_cast<std::uintptr_t>(block.address);
    places.push_back(words_in(start, block.size));
    lowest = std::min(lowest, start);
    highest = std::max(highest, start + block.size);
  }
  for (const void* block : malloc_watch::blocks()) {
    places.push_back(
        words_in(reinterpret_cast<std::uintptr_t>(block), __sanitizer_get_allocated_size(block)));
  }

  PointerCensus census;
  std::size_t read = 0;
  for (const Words words : places) {
    read += words.size();
    if (read > most_words) return std::nullopt;
    for (const std::uintptr_t word : words) {
      if (word >= lowest && word < highest) census.targets_.push_back(word);
    }
  }
  std::ranges::sort(census.targets_);
  return census;
}

std::size_t PointerCensus::pointers_into(const void* start, std::size_t size) const {
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  return static_cast<std::size_t>(std::ranges::lower_bound(targets_, first + size) -
                                  std::ranges::lower_bound(targets_, first));
}

}  // namespace zvfuzz::calls
