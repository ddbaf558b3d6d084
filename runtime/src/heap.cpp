// The request heap's slow paths: chunks, large blocks, the limit, and the start and end of it all.
#include <algorithm>

#include "heap_state.hpp"
#include "sanitizer.hpp"

namespace zv {
namespace detail {

constinit thread_local Allocator allocator{};
constinit thread_local Heap heap_state{};

namespace {

// Each chunk doubles the heap, within these bounds.
constexpr std::size_t min_chunk = std::size_t{128} << 10;
constexpr std::size_t max_chunk = std::size_t{4} << 20;
// Blocks this large start on a cache line, since an array's index does.
constexpr std::size_t min_aligned_block = 512;
constexpr std::size_t cache_line = 64;
constexpr std::size_t run_size = 4096;

#ifdef NDEBUG
constexpr bool always_track = under_asan;
#else
constexpr bool always_track = true;
#endif

void add_chunk() {
  Heap& heap = heap_state;
  const std::size_t size = std::clamp(heap.chunk_bytes, min_chunk, max_chunk);
  reserve_collector_lists((heap.chunk_bytes + size) / min_block_size);
  heap.unused = static_cast<char*>(acquire_region(size));
  heap.unused_size = size;
  heap.chunk_bytes += size;
}

}  // namespace

void* carve(SizeClass size_class) {
  Heap& heap = heap_state;
  const std::size_t size = size_of(size_class);
  // A chunk ends on a cache line, so the padding follows from what is left of it.
  if (size >= min_aligned_block) {
    heap.unused += heap.unused_size % cache_line;
    heap.unused_size -= heap.unused_size % cache_line;
  }
  if (size > heap.unused_size) add_chunk();
  // Once a request has outgrown its first chunk, blocks of one class come in runs, which prefetch well.
  const std::size_t run = heap.chunk_bytes > min_chunk ? std::clamp(run_size, size, heap.unused_size) : size;
  const std::size_t taken = run - run % size;
  char* const first = std::exchange(heap.unused, heap.unused + taken);
  heap.unused_size -= taken;
  for (char* block = heap.unused - size; block != first; block -= size) give_small(block, size_class);
  return first;
}

void* take_block(SizeClass size_class) {
  return size_class < small_classes ? take_small(size_class) : acquire_region(size_of(size_class));
}

[[gnu::no_sanitize_address]] void give_block(void* block, SizeClass size_class) noexcept {
  if (size_class < small_classes) return give_small(block, size_class);
  static_cast<FreeBlock*>(block)->dead = 0;
  release_region(block);
}

void* allocate_slowly(std::size_t size, BlockKind kind, heap::Site site) {
  require(state.request != nullptr, "allocation outside a request");
  const SizeClass size_class = class_of(size);
  const auto charge = static_cast<std::ptrdiff_t>(size_of(size_class));
  if (charge > allocator.available) throw OutOfMemory();
  void* block = heap_state.tracking ? take_tracked(size, kind, site) : take_block(size_class);
  allocator.available -= charge;
  return block;
}

void free_announced(void* block, SizeClass size_class) noexcept {
  require(state.request != nullptr, "release after the request has ended");
  allocator.available += static_cast<std::ptrdiff_t>(size_of(size_class));
  heap_state.tracking ? give_tracked(block, size_class) : give_block(block, size_class);
}

void free_slowly(void* block, SizeClass size_class) noexcept {
  announce_free(block);
  free_announced(block, size_class);
}

void start_heap(const RequestOptions& options) noexcept {
  heap_state.hooks = options.hooks;
  heap_state.tracking = always_track || options.track_blocks || options.hooks != nullptr;
  allocator.fast_classes = heap_state.tracking ? 0 : small_classes;
  allocator.secret = thread_secret(0);
  heap::set_limit(options.memory_limit);
}

void end_heap(RequestReport& report) {
  report.leaked_bytes = heap::usage();
  if (heap_state.tracking) {
    heap::walk([&report](const Block& block) {
      poison(block.address, block.size);
      report.leaks.push_back(block);
    });
  }
  release_all_regions();
  allocator = {};
  heap_state = {};
}

}  // namespace detail

std::size_t heap::usage() noexcept {
  return detail::heap_state.limit - static_cast<std::size_t>(detail::allocator.available);
}

void heap::set_limit(std::size_t bytes) noexcept {
  require(detail::state.request != nullptr, "memory limit set outside a request");
  const std::size_t limit = std::min(bytes, no_limit);
  detail::allocator.available = static_cast<std::ptrdiff_t>(limit - usage());
  detail::heap_state.limit = limit;
}

}  // namespace zv
