// A layer over the heap that records each block and delays its reuse. Under ASan all of the heap is
// poisoned but the requested bytes of live blocks, so a record is also the red zone between two blocks.
#include <zv/inspect.hpp>

#include "heap_state.hpp"
#include "sanitizer.hpp"

namespace zv {
namespace detail {

// Poisoned, so read only in functions that ASan leaves alone, and never copied whole.
struct Record {
  Record* older;
  Record* newer;
  std::size_t size;
  // The rest lies past what a FreeBlock overwrites.
  std::uintptr_t site;  // a word, since copying a heap::Site may call memcpy, which ASan intercepts
  SizeClass size_class;
  BlockKind kind;
  bool live;
};

namespace {

// Enough to outlast most dangling pointers, yet few enough that short runs reuse blocks too.
constexpr std::size_t max_held_blocks = 128;
constexpr std::size_t max_held_bytes = std::size_t{1} << 20;

Record* record_of(void* block) noexcept { return static_cast<Record*>(block) - 1; }

SizeClass with_record(SizeClass size_class) noexcept {
  return class_of(sizeof(Record) + size_of(size_class));
}

[[gnu::no_sanitize_address]] void hold_back(Record* record) noexcept {
  Heap& heap = heap_state;
  record->newer = nullptr;
  (heap.first_held != nullptr ? heap.last_held->newer : heap.first_held) = record;
  heap.last_held = record;
  ++heap.held_count;
  heap.held_bytes += record->size;
  while (heap.held_count > max_held_blocks || (heap.held_bytes > max_held_bytes && heap.held_count > 1)) {
    Record* oldest = heap.first_held;
    heap.first_held = oldest->newer;
    --heap.held_count;
    heap.held_bytes -= oldest->size;
    give_block(oldest, with_record(oldest->size_class));
  }
}

// An instrumented write, so that ASan is the one to report a second free.
[[gnu::noinline]] void mark_dead(void* block) noexcept { static_cast<FreeBlock*>(block)->dead = 0; }

}  // namespace

[[gnu::no_sanitize_address]] void* take_tracked(std::size_t size, BlockKind kind, heap::Site site) {
  Heap& heap = heap_state;
  ask_hooks(size, kind);
  const SizeClass size_class = class_of(size);
  auto* record = static_cast<Record*>(take_block(with_record(size_class)));
  record->older = heap.newest;
  record->newer = nullptr;
  record->size = size;
  record->site = std::bit_cast<std::uintptr_t>(site);
  record->size_class = size_class;
  record->kind = kind;
  record->live = true;
  (heap.newest != nullptr ? heap.newest->newer : heap.oldest) = record;
  heap.newest = record;
  unpoison(record + 1, size);
  announce_allocation({record + 1, size, kind, site});
  return record + 1;
}

[[gnu::no_sanitize_address]] void give_tracked(void* block, SizeClass size_class) noexcept {
  Heap& heap = heap_state;
  mark_dead(block);
  Record* record = record_of(block);
  require(record->live, "double free");
  require(record->size_class == size_class, "block freed with the wrong size");
  record->live = false;
  (record->older != nullptr ? record->older->newer : heap.oldest) = record->newer;
  (record->newer != nullptr ? record->newer->older : heap.newest) = record->older;
  poison(block, record->size);
  hold_back(record);
}

[[gnu::no_sanitize_address]] void resize_tracked(void* block, std::size_t size) noexcept {
  require(state.request != nullptr, "write after the request has ended");
  Record* record = record_of(block);
  // Only the end moves, so that appending to a long string stays amortised O(1).
  const std::size_t kept = (size < record->size ? size : record->size) & ~std::size_t{7};
  poison(static_cast<char*>(block) + kept, record->size - kept);
  unpoison(static_cast<char*>(block) + kept, size - kept);
  record->size = size;
}

}  // namespace detail

using namespace detail;

[[gnu::no_sanitize_address]] void heap::walk(void (*visit)(const Block&, void*), void* context) {
  require(heap_state.tracking, "heap walk in a request that does not track blocks");
  for (const Record* record = heap_state.oldest; record != nullptr; record = record->newer) {
    const std::uintptr_t site = record->site;
    visit({record + 1, record->size, record->kind, std::bit_cast<Site>(site)}, context);
  }
}

[[gnu::no_sanitize_address]] const char* inspect::check_heap() noexcept {
  for (const FreeBlock* block : allocator.free_lists) {
    for (; block != nullptr; block = block->next)
      if (block->dead != 0 || block->shadow != allocator.shadow_of(block->next))
        return "a free block was written to";
  }
  if (!heap_state.tracking) return nullptr;
  std::size_t live_bytes = 0;
  for (const Record* record = heap_state.oldest; record != nullptr; record = record->newer)
    live_bytes += size_of(record->size_class);
  return live_bytes == heap::usage() ? nullptr : "the heap's usage is not the sum of its live blocks";
}

}  // namespace zv
