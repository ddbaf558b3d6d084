// The request heap's fast paths: a free list for each size class, and blocks with no header.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <zv/block.hpp>
#include <zv/error.hpp>

namespace zv::detail {

// Sizes go up in steps of 8 to 256 bytes, then in four steps for each doubling.
using SizeClass = unsigned;
inline constexpr std::size_t min_block_size = 24;
inline constexpr std::size_t max_block_size = std::size_t{1} << 39;

constexpr SizeClass class_of(std::size_t size) noexcept {
  if (size <= 256) [[likely]]
    return static_cast<SizeClass>(((size < min_block_size ? min_block_size : size) + 7) / 8);
  const auto width = static_cast<unsigned>(64 - __builtin_clzll(size - 1));
  return 33 + (width - 9) * 4 + static_cast<SizeClass>((size - 1) >> (width - 3) & 3);
}

constexpr std::size_t size_of(SizeClass size_class) noexcept {
  if (size_class <= 32) [[likely]]
    return std::size_t{size_class} * 8;
  return std::size_t{5 + (size_class - 33) % 4} << ((size_class - 33) / 4 + 6);
}

// Small blocks are carved from chunks; a larger one has a region to itself.
inline constexpr SizeClass small_classes = class_of(std::size_t{32} * 1024) + 1;

struct [[gnu::may_alias]] FreeBlock {
  std::uint64_t dead;  // 0, where a value has its refcount and a user block its seal
  FreeBlock* next;
  std::uint64_t shadow;  // `next` under a secret, so that overwriting either one shows
};

static_assert(sizeof(FreeBlock) == min_block_size);

struct Allocator {
  // Classes below this take the fast paths: none while blocks are tracked, or outside a request.
  SizeClass fast_classes;
  std::ptrdiff_t available;  // the limit less the usage
  std::uint64_t secret;
  FreeBlock* free_lists[small_classes];

  std::uint64_t shadow_of(const FreeBlock* next) const noexcept {
    return std::byteswap(reinterpret_cast<std::uintptr_t>(next)) ^ secret;
  }
};

extern constinit thread_local Allocator allocator [[gnu::tls_model("initial-exec")]];

void* carve(SizeClass size_class);
void* allocate_slowly(std::size_t size, BlockKind kind, heap::Site site);
void free_slowly(void* block, SizeClass size_class) noexcept;
void resize_tracked(void* block, std::size_t size) noexcept;

// Under ASan, free blocks are poisoned.
[[gnu::no_sanitize_address]] inline void* take_small(SizeClass size_class) {
  FreeBlock* block = allocator.free_lists[size_class];
  if (block == nullptr) [[unlikely]]
    return carve(size_class);
  require(block->shadow == allocator.shadow_of(block->next), "corrupted free list");
  __builtin_prefetch(block->next);
  allocator.free_lists[size_class] = block->next;
  return block;
}

[[gnu::no_sanitize_address]] inline void give_small(void* memory, SizeClass size_class) noexcept {
  auto* block = static_cast<FreeBlock*>(memory);
  FreeBlock* next = allocator.free_lists[size_class];
  block->dead = 0;
  block->next = next;
  block->shadow = allocator.shadow_of(next);
  allocator.free_lists[size_class] = block;
}

[[gnu::always_inline]] inline void* allocate_block(std::size_t size, BlockKind kind,
                                                   heap::Site site = heap::Site::current()) {
  const SizeClass size_class = class_of(size);
  const auto charge = static_cast<std::ptrdiff_t>(size_of(size_class));
  if (size_class >= allocator.fast_classes || charge > allocator.available) [[unlikely]]
    return allocate_slowly(size, kind, site);
  void* block = take_small(size_class);
  allocator.available -= charge;
  return block;
}

[[gnu::always_inline]] inline void free_block(void* block, SizeClass size_class) noexcept {
  if (size_class >= allocator.fast_classes) [[unlikely]]
    return free_slowly(block, size_class);
  allocator.available += static_cast<std::ptrdiff_t>(size_of(size_class));
  give_small(block, size_class);
}

// Says that a block now uses `size` bytes of its class.
inline void resize_block(void* block, std::size_t size) noexcept {
  if (allocator.fast_classes == 0) [[unlikely]]
    resize_tracked(block, size);
}

// A size in bytes that cannot wrap: past max_block_size it throws OutOfMemory.
inline std::size_t checked_size(std::size_t header, std::size_t count, std::size_t each = 1) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, each, &bytes) || bytes > max_block_size - header) throw OutOfMemory();
  return header + bytes;
}

}  // namespace zv::detail
