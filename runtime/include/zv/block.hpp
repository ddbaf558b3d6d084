// The blocks of the request heap, as hooks and the heap walk see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <source_location>

namespace zv {

enum class BlockKind : std::uint8_t {
  String,
  Array,
  Object,
  Resource,
  Reference,
  Storage,     // owned by an array or a cursor
  User,        // from heap::allocate and its siblings
  Persistent,  // the same, but not in the request heap: seen by hooks, never by the walk
};

// A value's block starts at Zval::counted(). A user block starts heap::user_header_size bytes before
// the pointer that its owner holds.
struct Block {
  const void* address;
  std::size_t size;
  BlockKind kind;
  std::source_location site;
};

// Hooks must not call into the runtime.
class HeapHooks {
 public:
  virtual ~HeapHooks() = default;
  // Returning false makes the allocation throw OutOfMemory.
  virtual bool permit(std::size_t size, BlockKind kind) noexcept = 0;
  virtual void allocated(const Block& block) noexcept = 0;
  // Called before the heap reads or checks the block.
  virtual void freeing(const void* address) noexcept = 0;
};

namespace heap {
using Site = std::source_location;
}

}  // namespace zv
