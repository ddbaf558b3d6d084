// A monotonic buffer whose first block is reused from model to model.
#include "oracle/arena.hpp"

#include <memory>
#include <memory_resource>

namespace oracle {
namespace {

struct Arena {
  // Holds all but the bulk inputs. Pages that are never touched cost nothing.
  static constexpr std::size_t first_block_size = std::size_t{32} << 20;
  std::unique_ptr<std::byte[]> first_block = std::make_unique_for_overwrite<std::byte[]>(first_block_size);
  std::pmr::monotonic_buffer_resource memory{first_block.get(), first_block_size};
  std::size_t used = 0;
};

// In the PHP host, a shared library, each access would otherwise be a call that ASan intercepts.
[[gnu::tls_model("initial-exec")]] thread_local Arena arena;

}  // namespace

void* allocate(std::size_t bytes) {
  arena.used += bytes;
  return arena.memory.allocate(bytes, alignof(void*));
}

void reset_arena() {
  arena.memory.release();
  arena.used = 0;
}

std::size_t arena_bytes() { return arena.used; }

}  // namespace oracle
