// Memory from the system. A thread keeps what it has used lately, so that neither a new request nor a
// table that is built again pays for system calls and page faults.
#include <sys/mman.h>

#include <cstdlib>

#include "sanitizer.hpp"
#include "state.hpp"

namespace zv::detail {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t huge_page = 2 * mebibyte;
constexpr std::size_t cache_in_request = 256 * mebibyte;
constexpr std::size_t cache_between_requests = 8 * mebibyte;
constexpr std::size_t max_cached_regions = 64;  // the cache is searched from end to end

struct alignas(64) Region {
  Region* newer;
  Region* older;
  std::size_t size;  // of what follows
};

struct RegionList {
  Region* newest;
  Region* oldest;
  std::size_t count;
  std::size_t bytes;

  void push(Region* region) noexcept {
    region->newer = nullptr;
    region->older = newest;
    (newest != nullptr ? newest->newer : oldest) = region;
    newest = region;
    ++count;
    bytes += region->size;
  }

  Region* remove(Region* region) noexcept {
    (region->newer != nullptr ? region->newer->older : newest) = region->older;
    (region->older != nullptr ? region->older->newer : oldest) = region->newer;
    --count;
    bytes -= region->size;
    return region;
  }
};

[[gnu::tls_model("initial-exec")]] constinit thread_local RegionList in_use{};
[[gnu::tls_model("initial-exec")]] constinit thread_local RegionList cached{};

void trim_cache(std::size_t bytes) noexcept {
  while (cached.bytes > bytes || cached.count > max_cached_regions) std::free(cached.remove(cached.oldest));
}

void free_collector_lists() noexcept {
  std::free(static_cast<void*>(std::exchange(collector.roots, nullptr)));
  std::free(static_cast<void*>(std::exchange(collector.work, nullptr)));
  collector.capacity = 0;
}

struct ThreadExit {
  ~ThreadExit() {
    trim_cache(0);
    // exit() can be called inside a request, whose static handles are released after this.
    if (state.request == nullptr) free_collector_lists();
  }
};

Region* new_region(std::size_t size) {
  static thread_local const ThreadExit cleanup;
  const bool huge = size >= huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? huge_page : alignof(Region), sizeof(Region) + size) != 0)
    throw OutOfMemory();
#ifdef MADV_HUGEPAGE
  if (huge) madvise(memory, size, MADV_HUGEPAGE);
#endif
  auto* region = new (memory) Region{nullptr, nullptr, size};
  poison(region + 1, size);
  return region;
}

void grow_list(Counted**& list, std::size_t capacity) {
  void* grown = std::realloc(static_cast<void*>(list), capacity * sizeof(Counted*));
  if (grown == nullptr) throw OutOfMemory();
  list = static_cast<Counted**>(grown);
}

}  // namespace

void* acquire_region(std::size_t size) {
  Region* region = cached.newest;
  while (region != nullptr && region->size != size) region = region->older;
  region = region != nullptr ? cached.remove(region) : new_region(size);
  in_use.push(region);
  return region + 1;
}

void release_region(void* memory) noexcept {
  cached.push(in_use.remove(static_cast<Region*>(memory) - 1));
  trim_cache(cache_in_request);
}

void release_all_regions() noexcept {
  // The first chunk goes last, which keeps it at the front of the cache.
  while (in_use.newest != nullptr) cached.push(in_use.remove(in_use.newest));
  trim_cache(cache_between_requests);
  if (collector.capacity * sizeof(Counted*) > cache_between_requests) free_collector_lists();
}

void reserve_collector_lists(std::size_t blocks) {
  if (blocks <= collector.capacity) return;
  const std::size_t capacity = blocks + blocks / 2;
  grow_list(collector.roots, capacity);
  grow_list(collector.work, capacity);
  collector.capacity = capacity;
}

}  // namespace zv::detail
