// Raw memory for the runtime's users, behind a sealed header that lets free() check what it is given.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "heap_state.hpp"

namespace zv::heap {
namespace {

using namespace detail;

struct [[gnu::may_alias]] Header {
  std::uint64_t seal;  // 0 once freed
  std::size_t size;    // with this header
};

static_assert(sizeof(Header) == user_header_size);

std::uint64_t seal_of(const Header* header, Lifetime lifetime) noexcept {
  constexpr std::uint64_t never_an_address = 0xA5C3'0000'0000'0000;
  return (reinterpret_cast<std::uintptr_t>(header) + header->size * 2 +
          static_cast<std::uint64_t>(lifetime)) ^
         never_an_address;
}

void* seal(void* memory, std::size_t size, Lifetime lifetime) noexcept {
  auto* header = static_cast<Header*>(memory);
  header->size = size;
  header->seal = seal_of(header, lifetime);
  return header + 1;
}

void check_seal(const Header* header, Lifetime lifetime) noexcept {
  require(header->seal == seal_of(header, lifetime),
          "double free, or free of a block that is not from this heap");
}

[[gnu::noinline]] void* allocate_persistent(std::size_t size, Site site) {
  ask_hooks(size, BlockKind::Persistent);
  void* memory = std::malloc(size);
  if (memory == nullptr) throw OutOfMemory();
  announce_allocation({memory, size, BlockKind::Persistent, site});
  return memory;
}

[[gnu::noinline]] void free_watched(Header* header, Lifetime lifetime) noexcept {
  announce_free(header);
  check_seal(header, lifetime);
  if (lifetime == Lifetime::Request) return free_announced(header, class_of(header->size));
  static_cast<volatile Header*>(header)->seal = 0;
  std::free(header);
}

}  // namespace

void* allocate(std::size_t size, Lifetime lifetime, Site site) {
  const std::size_t total = checked_size(sizeof(Header), size);
  void* memory = lifetime == Lifetime::Request ? allocate_block(total, BlockKind::User, site)
                                               : allocate_persistent(total, site);
  return seal(memory, total, lifetime);
}

void* allocate_zeroed(std::size_t count, std::size_t size, Lifetime lifetime, Site site) {
  const std::size_t bytes = checked_size(0, count, size);
  return std::memset(allocate(bytes, lifetime, site), 0, bytes);
}

void* reallocate(void* block, std::size_t size, Lifetime lifetime, Site site) {
  if (block == nullptr) return allocate(size, lifetime, site);
  Header* header = static_cast<Header*>(block) - 1;
  check_seal(header, lifetime);
  const std::size_t total = checked_size(sizeof(Header), size);
  if (lifetime == Lifetime::Request && class_of(total) == class_of(header->size)) {
    resize_block(header, total);
    return seal(header, total, lifetime);
  }
  void* moved = allocate(size, lifetime, site);
  std::memcpy(moved, block, std::min(total, header->size) - sizeof(Header));
  free(block, lifetime);
  return moved;
}

char* duplicate(std::string_view bytes, Lifetime lifetime, Site site) {
  auto* copy = static_cast<char*>(allocate(checked_size(1, bytes.size()), lifetime, site));
  copy_bytes(copy, bytes);
  copy[bytes.size()] = '\0';
  return copy;
}

void free(void* block, Lifetime lifetime) noexcept {
  if (block == nullptr) return;
  Header* header = static_cast<Header*>(block) - 1;
  if (allocator.fast_classes == 0 || lifetime != Lifetime::Request) return free_watched(header, lifetime);
  check_seal(header, lifetime);
  free_block(header, class_of(header->size));
}

}  // namespace zv::heap
