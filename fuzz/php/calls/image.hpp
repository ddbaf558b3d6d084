// The extension's binary as it lies in memory: its code, its words and what its variables point to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fuzz/harness/finding.hpp"

namespace zvfuzz::calls {

using Words = std::span<const std::uintptr_t>;
// The aligned ones.
Words words_in(std::uintptr_t start, std::size_t size);

// The start of the block from malloc that this points into, or null.
const void* heap_block_at(std::uintptr_t word);

class Image {
 public:
  // Of the library or executable that holds this address.
  explicit Image(const void* inside);

  // The short strings among its constants, such as the names of options.
  [[nodiscard]] std::vector<std::string> words() const;
  // Those that a stretch of its code refers to, as x86-64 does: by their distance from the next instruction.
  [[nodiscard]] std::vector<std::string> words_used(std::uintptr_t code, std::size_t size) const;
  // Adds a site for each of the innermost few addresses that are in its code.
  void add_sites(std::string_view label, std::span<const std::uintptr_t> stack,
                 std::vector<Site>& sites) const;
  [[nodiscard]] Site variable_at(std::uintptr_t address) const { return {"held by", address - base_, true}; }

  // Its writable data.
  [[nodiscard]] std::vector<Words> variables() const;
  // For each heap block that its variables lead to, the address of one that does. Any word counts as a
  // pointer.
  using Holders = std::unordered_map<const void*, std::uintptr_t>;
  // The search does not go on from the blocks in `dead_ends`.
  [[nodiscard]] Holders held_blocks(Holders dead_ends = {}) const;
  // The same from the variables of PHP and every library.
  static Holders blocks_held_by_anything();

 private:
  struct Segment {
    std::uintptr_t start;
    std::size_t size;
    unsigned flags;
  };
  struct Loaded;
  [[nodiscard]] const Segment* segment_at(std::uintptr_t address) const;
  // Empty unless a short constant string starts there.
  [[nodiscard]] std::string_view word_at(std::uintptr_t address) const;
  static std::vector<Loaded> all_loaded();
  static void mark_from(std::span<const Segment> segments, Holders& holders);

  std::uintptr_t base_ = 0;
  std::vector<Segment> segments_;
};

// So that what the next callee leaves uninitialised is the same on every run, and faults as a zval or a
// pointer.
void fill_stack_below();
// The calls in progress, innermost first.
std::vector<std::uintptr_t> current_stack();

}  // namespace zvfuzz::calls
