// The allocator that replaces Zend's, so that ASan and the audits see each block.
//
// A stock PHP is not instrumented, so ASan sees none of its plain reads and writes. To make up for that, a
// freed block is filled and held back until the input ends, and every block is followed by a filled red zone.
// A stale pointer read from the fill faults, and a write to either shows when the fill is verified.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz::zend {

class TrackedHeap {
 public:
  struct Block {
    std::byte* address;
    std::size_t size;
    bool live = true;
  };

  TrackedHeap();
  ~TrackedHeap();

  void* allocate(std::size_t size);
  // A block stays tracked, or untracked, as it was.
  void* reallocate(void* address, std::size_t size);
  void free(void* address);

  // Whether new blocks are the input's. The rest are the engine's own, and come straight from malloc.
  // Returns the earlier setting.
  bool track(bool on) { return std::exchange(tracking_, on); }
  void watch(HeapWatcher* watcher) { watcher_ = watcher; }

  // In the order that they were made, freed ones too.
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] const Block* find(const void* address) const;
  [[nodiscard]] std::size_t live_count() const { return live_count_; }

  // Stops the process with ASan's report if a freed block or a red zone was written to.
  void verify() const;
  // `exceeded` is called in place of an allocation that would take the live blocks past `bytes`, and does not
  // return.
  void limit(std::size_t bytes, void (*exceeded)());
  // Frees the live blocks, as Zend's allocator does after a request that was cut short.
  void free_all();
  // Lets the freed blocks be used again, and leaves the live ones to the engine.
  void forget();

 private:
  // By address. It is hidden so that what is compiled for each installation needs no Boost.
  struct Index;
  class Pool;

  void* allocate_tracked(std::size_t size);

  std::vector<Block> blocks_;
  std::unique_ptr<Index> index_;
  std::unique_ptr<Pool> pool_;
  std::size_t live_count_ = 0;
  std::size_t live_bytes_ = 0;
  std::size_t held_bytes_ = 0;
  std::size_t max_live_bytes_ = SIZE_MAX;
  void (*exceeded_)() = nullptr;
  HeapWatcher* watcher_ = nullptr;
  bool tracking_ = false;
};

}  // namespace zvfuzz::zend
