// Blocks are touched only through memcpy and memcmp, which ASan checks even from uninstrumented code.
#include "fuzz/harness/raw_blocks.hpp"

#include <cstring>

namespace zvfuzz {
namespace {

// A prime period, so that a copy from the wrong offset shows.
constexpr std::size_t period = 251;
constexpr std::size_t piece = 16 * period;
constexpr auto pattern = [] {
  std::array<char, piece + period> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(1 + i % period);
  return bytes;
}();
constexpr std::array<char, piece> zeros{};

// Whether the bytes repeat the piece at `expected`.
bool repeats(const char* bytes, std::size_t size, const char* expected) {
  for (std::size_t done = 0; done < size; done += piece) {
    if (std::memcmp(bytes + done, expected, std::min(piece, size - done)) != 0) return false;
  }
  return true;
}

void fill(const RawBlocks::Block& block) {
  for (std::size_t done = 0; done < block.size; done += piece) {
    std::memcpy(block.bytes + done, &pattern[block.phase], std::min(piece, block.size - done));
  }
}

}  // namespace

void RawBlocks::check(const Block& block, std::size_t size) {
  // Filling a byte costs about a sixteenth of visiting an element.
  context_.charge(size / 16);
  if (!repeats(block.bytes, size, &pattern[block.phase]))
    context_.seen->broken = "a heap block lost its contents";
}

void RawBlocks::replace(std::size_t handle, char* bytes, std::size_t size, bool persistent) {
  const Block block{bytes, size, persistent, (handle + handle_count * size) % period};
  fill(block);
  free(handle);
  blocks_[handle] = block;
}

void RawBlocks::allocate(std::size_t handle, std::size_t size, bool persistent) {
  replace(handle, context_.fallible().allocate(size, persistent), size, persistent);
}

void RawBlocks::allocate_zeroed(std::size_t handle, std::size_t count, std::size_t size, bool persistent) {
  std::size_t total = 0;
  if (!__builtin_mul_overflow(count, size, &total) && total > max_string_size) {
    context_.skip("the block would pass 4 MiB");
    return;
  }
  char* const bytes = context_.fallible().allocate_zeroed(count, size, persistent);
  if (!context_.or_error(bytes != nullptr, "the size wraps")) return;
  if (!repeats(bytes, total, zeros.data())) context_.seen->broken = "a zeroed block is not zero";
  replace(handle, bytes, total, persistent);
}

void RawBlocks::reallocate(std::size_t handle, std::size_t size) {
  Block& block = blocks_[handle];
  block.bytes = context_.fallible().reallocate(block.bytes, block.size, size, block.persistent);
  check(block, std::min(size, block.size));
  block.size = size;
  fill(block);
}

void RawBlocks::duplicate(std::size_t handle, std::string_view text, bool persistent) {
  char* const bytes = context_.fallible().duplicate(text, persistent);
  if (std::string_view(bytes, text.size()) != text || !repeats(bytes + text.size(), 1, zeros.data())) {
    context_.seen->broken = "a duplicated string differs from its source";
  }
  replace(handle, bytes, text.size() + 1, persistent);
}

void RawBlocks::free(std::size_t handle) {
  const Block block = std::exchange(blocks_[handle], {});
  if (block.bytes == nullptr) return;
  check(block, block.size);
  context_.machine.free(block.bytes, block.persistent);
}

std::size_t RawBlocks::abandon_request_blocks() {
  std::size_t abandoned = 0;
  for (Block& block : blocks_) {
    if (block.bytes == nullptr || block.persistent) continue;
    check(block, block.size);
    block = {};
    ++abandoned;
  }
  return abandoned;
}

}  // namespace zvfuzz
