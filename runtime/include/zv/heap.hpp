// Raw memory from the request heap, the limit on that heap, and a walk of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <zv/block.hpp>
#include <zv/detail/allocator.hpp>

namespace zv {

namespace heap {

// A persistent block outlives requests, needs none, and does not count against the limit.
enum class Lifetime { Request, Persistent };

inline constexpr std::size_t user_header_size = 8;
inline constexpr std::size_t no_limit = PTRDIFF_MAX;

// Blocks are aligned to 8 bytes. Failure throws OutOfMemory; the result is never null.
[[nodiscard]] inline void* allocate(std::size_t size, Lifetime lifetime = Lifetime::Request,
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
inline void free(void* block, Lifetime lifetime = Lifetime::Request) noexcept;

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

namespace detail {

// Before each user block: its size, sealed with its address and lifetime so that free() can check it.
struct [[gnu::may_alias]] UserHeader {
  static constexpr unsigned seal_bits = 24;

  std::uint64_t word;  // 0 once freed

  // With this header.
  std::size_t size() const noexcept { return word >> seal_bits; }
  std::uint64_t sealed(std::size_t total, heap::Lifetime lifetime) const noexcept {
    const std::uint64_t seal =
        (reinterpret_cast<std::uintptr_t>(this) + total) * 4 + static_cast<std::uint64_t>(lifetime) * 2 + 1;
    return total << seal_bits | (seal & ((1U << seal_bits) - 1));
  }
  void* seal(std::size_t total, heap::Lifetime lifetime) noexcept {
    word = sealed(total, lifetime);
    return this + 1;
  }
  void check(heap::Lifetime lifetime) const noexcept {
    require(word == sealed(size(), lifetime), "double free, or free of a block that is not from this heap");
  }
};

static_assert(sizeof(UserHeader) == heap::user_header_size);

void* allocate_persistent(std::size_t size, heap::Site site);
void free_watched(UserHeader* header, heap::Lifetime lifetime) noexcept;

}  // namespace detail

[[gnu::always_inline]] inline void* heap::allocate(std::size_t size, Lifetime lifetime, Site site) {
  using namespace detail;
  const std::size_t total = checked_size(sizeof(UserHeader), size);
  void* memory = lifetime == Lifetime::Request ? allocate_block(total, BlockKind::User, site)
                                               : allocate_persistent(total, site);
  return static_cast<UserHeader*>(memory)->seal(total, lifetime);
}

[[gnu::always_inline]] inline void heap::free(void* block, Lifetime lifetime) noexcept {
  using namespace detail;
  if (block == nullptr) return;
  UserHeader* header = static_cast<UserHeader*>(block) - 1;
  if (allocator.fast_classes == 0 || lifetime != Lifetime::Request) [[unlikely]]
    return free_watched(header, lifetime);
  header->check(lifetime);
  free_block(header, class_of(header->size()));
}

}  // namespace zv
