// Raw memory from the request heap, and the hooks and the walk that let an embedder watch that heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <source_location>
#include <string_view>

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

// A persistent block outlives requests, needs none, and does not count against the limit.
enum class Lifetime { Request, Persistent };
using Site = std::source_location;

inline constexpr std::size_t user_header_size = 16;
inline constexpr std::size_t no_limit = PTRDIFF_MAX;

// Blocks are aligned to 8 bytes. Failure throws OutOfMemory; the result is never null.
[[nodiscard]] void* allocate(std::size_t size, Lifetime lifetime = Lifetime::Request,
                             Site site = Site::current());
[[nodiscard]] void* allocate_zeroed(std::size_t count, std::size_t size,
                                    Lifetime lifetime = Lifetime::Request, Site site = Site::current());
// Consumes `block`, which may be null, unless it throws.
[[nodiscard]] void* reallocate(void* block, std::size_t size, Lifetime lifetime = Lifetime::Request,
                               Site site = Site::current());
// A copy of `bytes` with a NUL after it.
[[nodiscard]] char* duplicate(std::string_view bytes, Lifetime lifetime = Lifetime::Request,
                              Site site = Site::current());
// Null is ignored.
void free(void* block, Lifetime lifetime = Lifetime::Request) noexcept;

// Bytes in live request blocks, each rounded up to its size class.
std::size_t usage() noexcept;
// An allocation that would take usage() past the limit fails.
void set_limit(std::size_t bytes) noexcept;

// Calls `visit(const Block&)` for each live request block, oldest first. Needs a request that tracks
// blocks (see RequestOptions). The visitor must not allocate or free request memory.
void walk(void (*visit)(const Block&, void* context), void* context);
template <class Visitor>
void walk(Visitor visit) {
  walk([](const Block& block, void* context) { (*static_cast<Visitor*>(context))(block); }, &visit);
}

}  // namespace heap
}  // namespace zv
