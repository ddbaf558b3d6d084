// Tracks, fills and poisons the blocks of one input. It is built without instrumentation, so it may read
// what it has poisoned, and must call ASan's functions where instrumented code would use the macros.
#include "fuzz/subjects/zend/tracked_heap.hpp"

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace zvfuzz::zend {
namespace {

using Word = std::uint64_t;

// As a pointer it is not canonical, and as a zval's type it says "refcounted", so using it faults.
constexpr Word fill = 0xDBDB'DBDB'DBDB'DBDB;
constexpr std::size_t red_zone_size = 16;
// Past this many held bytes, freed blocks go to ASan's own quarantine.
constexpr std::size_t max_held_bytes = std::size_t{64} << 20;
constexpr std::size_t most_buckets_kept = 4096;

std::span<Word> words(std::byte* address, std::size_t size) {
  return {reinterpret_cast<Word*>(address), size / sizeof(Word)};
}

// ASan poisons the byte that it gives for a size of 0, and a poisoned block passes for a freed one.
std::size_t never_empty(std::size_t size) { return std::max<std::size_t>(size, 1); }

void fill_and_poison(std::byte* address, std::size_t size) {
  std::ranges::fill(words(address, size), fill);
  __asan_poison_memory_region(address, size);
}

void report_write(void* address) {
  void* frame = __builtin_frame_address(0);
  __asan_report_error(__builtin_return_address(0), frame, frame, address, /*is_write=*/1, sizeof(Word));
}

// Doing both frees for real has ASan report the second.
void report_second_free(void* address) {
  void* volatile twice = address;
  std::free(twice);
  std::free(twice);
}

void verify_fill(std::byte* address, std::size_t size) {
  for (Word& word : words(address, size)) {
    if (word != fill) report_write(&word);
  }
}

// Unpoisoned, the red zone is reported by the nearest byte of ASan's own, and so as an overflow.
void verify_red_zone(const TrackedHeap::Block& block) {
  std::byte* zone = block.address + block.size;
  const auto intact = [](Word word) { return word == fill; };
  if (!std::ranges::all_of(words(zone, red_zone_size), intact)) report_write(zone + red_zone_size);
}

}  // namespace

struct TrackedHeap::Index : boost::unordered_flat_map<const void*, std::size_t> {};

// Small blocks that earlier inputs freed, still filled and poisoned. ASan's malloc would take half of all the
// time.
class TrackedHeap::Pool {
 public:
  // Null if it has none that has waited long enough.
  std::byte* take(std::size_t size) {
    if (size > largest_size) return nullptr;
    Queue& queue = queues_[size / sizeof(Word)];
    if (queue.end - queue.first <= shortest_wait) return nullptr;
    std::byte* address = queue.blocks[queue.first++ % queue.blocks.size()];
    __builtin_prefetch(queue.blocks[queue.first % queue.blocks.size()]);
    __asan_unpoison_memory_region(address, size);
    return address;
  }

  void give(std::byte* address, std::size_t size) {
    if (size > largest_size) return std::free(address);
    Queue& queue = queues_[size / sizeof(Word)];
    if (queue.end - queue.first == queue.blocks.size()) return std::free(address);
    queue.blocks[queue.end++ % queue.blocks.size()] = address;
  }

 private:
  static constexpr std::size_t largest_size = 1536;
  // In blocks of its size. Meanwhile, a pointer that outlived its input still meets poison.
  static constexpr std::size_t shortest_wait = 128;

  struct Queue {
    std::size_t first = 0;
    std::size_t end = 0;
    std::array<std::byte*, 512> blocks{};
  };
  std::array<Queue, largest_size / sizeof(Word) + 1> queues_{};
};

TrackedHeap::TrackedHeap() : index_(std::make_unique<Index>()), pool_(std::make_unique<Pool>()) {}
TrackedHeap::~TrackedHeap() = default;

void* TrackedHeap::allocate(std::size_t size) {
  return tracking_ ? allocate_tracked(size) : std::malloc(never_empty(size));
}

void* TrackedHeap::allocate_tracked(std::size_t size) {
  size = (size + sizeof(Word) - 1) & ~(sizeof(Word) - 1);  // Zend relies on whole words
  if (size > max_live_bytes_ - live_bytes_) exceeded_();
  live_bytes_ += size;
  std::byte* address = pool_->take(size);
  if (address == nullptr) {
    address = static_cast<std::byte*>(std::malloc(size + red_zone_size));
    fill_and_poison(address + size, red_zone_size);
  }
  (*index_)[address] = blocks_.size();
  blocks_.push_back({address, size});
  ++live_count_;
  if (watcher_ != nullptr) watcher_->allocated(reinterpret_cast<std::uintptr_t>(address), size, Type::memory);
  return address;
}

void* TrackedHeap::reallocate(void* address, std::size_t size) {
  if (address == nullptr) return allocate(size);
  const Block* block = find(address);
  if (block == nullptr && __asan_address_is_poisoned(address) != 0) report_second_free(address);
  if (block == nullptr) return std::realloc(address, never_empty(size));
  const std::size_t kept = std::min(size, block->size);
  void* moved = std::memcpy(allocate_tracked(size), address, kept);
  free(address);
  return moved;
}

void TrackedHeap::free(void* address) {
  const auto found = index_->find(address);
  if (found == index_->end()) {
    const bool is_in_pool = address != nullptr && __asan_address_is_poisoned(address) != 0;
    return is_in_pool ? report_second_free(address) : std::free(address);
  }
  Block& block = blocks_[found->second];
  if (watcher_ != nullptr) watcher_->freeing(reinterpret_cast<std::uintptr_t>(address));
  if (!block.live) report_second_free(address);
  verify_red_zone(block);
  block.live = false;
  --live_count_;
  live_bytes_ -= block.size;
  if (held_bytes_ + block.size <= max_held_bytes) {
    held_bytes_ += block.size;
    return fill_and_poison(block.address, block.size);
  }
  block = {nullptr, 0, false};
  index_->erase(found);
  std::free(address);
}

const TrackedHeap::Block* TrackedHeap::find(const void* address) const {
  const auto found = index_->find(address);
  return found == index_->end() ? nullptr : &blocks_[found->second];
}

void TrackedHeap::verify() const {
  for (const Block& block : blocks_) {
    if (block.live) {
      verify_red_zone(block);
    } else {
      verify_fill(block.address, block.size);
    }
  }
}

void TrackedHeap::limit(std::size_t bytes, void (*exceeded)()) {
  max_live_bytes_ = bytes;
  exceeded_ = exceeded;
}

void TrackedHeap::free_all() {
  for (const Block& block : blocks_) {
    if (block.live) free(block.address);
  }
}

void TrackedHeap::forget() {
  for (const Block& block : blocks_) {
    if (block.live) {
      __asan_unpoison_memory_region(block.address + block.size, red_zone_size);
    } else if (block.address != nullptr) {
      pool_->give(block.address, block.size);
    }
  }
  // The buckets of one large input would cost every later one a cache miss for each block.
  if (index_->bucket_count() > most_buckets_kept) *index_ = {};
  index_->clear();
  blocks_.clear();
  live_count_ = 0;
  live_bytes_ = 0;
  held_bytes_ = 0;
}

}  // namespace zvfuzz::zend
