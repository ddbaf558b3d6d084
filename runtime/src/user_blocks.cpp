// Raw memory for the runtime's users: all but the fast paths of allocate() and free().
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "heap_state.hpp"

namespace zv {

using namespace detail;

void* detail::allocate_persistent(std::size_t size, heap::Site site) {
  ask_hooks(size, BlockKind::Persistent);
  void* memory = std::malloc(size);
  if (memory == nullptr) throw OutOfMemory();
  announce_allocation({memory, size, BlockKind::Persistent, site});
  return memory;
}

void detail::free_watched(UserHeader* header, heap::Lifetime lifetime) noexcept {
  announce_free(header);
  header->check(lifetime);
  if (lifetime == heap::Lifetime::Request) return free_announced(header, class_of(header->size()));
  static_cast<volatile UserHeader*>(header)->word = 0;
  std::free(header);
}

void* heap::allocate_zeroed(std::size_t count, std::size_t size, Lifetime lifetime, Site site) {
  const std::size_t bytes = checked_size(0, count, size);
  return std::memset(allocate(bytes, lifetime, site), 0, bytes);
}

void* heap::reallocate(void* block, std::size_t size, Lifetime lifetime, Site site) {
  if (block == nullptr) return allocate(size, lifetime, site);
  UserHeader* header = static_cast<UserHeader*>(block) - 1;
  header->check(lifetime);
  const std::size_t total = checked_size(sizeof(UserHeader), size);
  if (lifetime == Lifetime::Request && class_of(total) == class_of(header->size())) {
    resize_block(header, total);
    return header->seal(total, lifetime);
  }
  void* moved = allocate(size, lifetime, site);
  std::memcpy(moved, block, std::min(total, header->size()) - sizeof(UserHeader));
  free(block, lifetime);
  return moved;
}

char* heap::duplicate(std::string_view bytes, Lifetime lifetime, Site site) {
  auto* copy = static_cast<char*>(allocate(checked_size(1, bytes.size()), lifetime, site));
  copy_bytes(copy, bytes);
  copy[bytes.size()] = '\0';
  return copy;
}

}  // namespace zv
