// Pools in one region, so that an address tells whose a block is. Each block follows its size.
#include "fuzz/subjects/zend/compiler_heap.hpp"

#include <sys/mman.h>

#include <cstdint>

namespace zvfuzz::zend {
namespace {

// Pages that are never touched cost nothing.
constexpr std::size_t region_size = std::size_t{256} << 20;
// Enough for the arena of a syntax tree.
constexpr std::size_t largest_block = std::size_t{64} << 10;
constexpr std::size_t header_size = sizeof(std::size_t);

std::span<std::byte> map_region() {
  void* const start = mmap(nullptr, region_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  return {static_cast<std::byte*>(start), region_size};
}

}  // namespace

CompilerHeap::CompilerHeap()
    : region_(map_region()),
      unused_(region_.data(), region_.size(), std::pmr::null_memory_resource()),
      pools_({.largest_required_pool_block = largest_block}, &unused_) {}

void* CompilerHeap::allocate(std::size_t size) try {
  if (size > largest_block - header_size) return nullptr;
  auto* const header = static_cast<std::size_t*>(pools_.allocate(header_size + size, header_size));
  *header = size;
  return header + 1;
} catch (const std::bad_alloc&) {
  return nullptr;
}

bool CompilerHeap::owns(const void* block) const {
  return reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(region_.data()) <
         region_.size();
}

std::size_t CompilerHeap::size_of(const void* block) { return static_cast<const std::size_t*>(block)[-1]; }

void CompilerHeap::free(void* block) {
  pools_.deallocate(static_cast<std::size_t*>(block) - 1, header_size + size_of(block), header_size);
}

}  // namespace zvfuzz::zend
