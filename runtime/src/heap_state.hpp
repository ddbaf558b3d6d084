// What the parts of the request heap share: chunks (heap.cpp), tracking (tracking.cpp) and user blocks.
#pragma once

#include "state.hpp"

namespace zv::detail {

struct Record;

struct Heap {
  std::size_t limit;
  HeapHooks* hooks;
  bool tracking;

  char* unused;  // the rest of the newest chunk
  std::size_t unused_size;
  std::size_t chunk_bytes;

  // Only when tracking.
  Record* oldest;
  Record* newest;
  Record* first_held;  // freed, but held back from reuse
  Record* last_held;
  std::size_t held_count;
  std::size_t held_bytes;
};

extern constinit thread_local Heap heap_state [[gnu::tls_model("initial-exec")]];

// Blocks of any class, with no accounting.
void* take_block(SizeClass size_class);
void give_block(void* block, SizeClass size_class) noexcept;

void* take_tracked(std::size_t size, BlockKind kind, heap::Site site);
void give_tracked(void* block, SizeClass size_class) noexcept;

// free_block() for a block that the hooks have already been told of.
void free_announced(void* block, SizeClass size_class) noexcept;

inline void ask_hooks(std::size_t size, BlockKind kind) {
  if (heap_state.hooks != nullptr && !heap_state.hooks->permit(size, kind)) throw OutOfMemory();
}

inline void announce_allocation(const Block& block) noexcept {
  if (heap_state.hooks != nullptr) heap_state.hooks->allocated(block);
}

inline void announce_free(const void* block) noexcept {
  if (heap_state.hooks != nullptr) heap_state.hooks->freeing(block);
}

}  // namespace zv::detail
