// Where PHP's compiler gets its blocks. It is not under test, and ASan's malloc would double its time.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>

namespace zvfuzz::zend {

class CompilerHeap {
 public:
  CompilerHeap();

  // Null if the block is too large, or the heap is full.
  void* allocate(std::size_t size);
  [[nodiscard]] bool owns(const void* block) const;
  // These two are for a block that it owns.
  [[nodiscard]] static std::size_t size_of(const void* block);
  void free(void* block);

 private:
  std::span<std::byte> region_;
  std::pmr::monotonic_buffer_resource unused_;
  std::pmr::unsynchronized_pool_resource pools_;
};

}  // namespace zvfuzz::zend
