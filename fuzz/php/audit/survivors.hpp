// Explains the blocks that outlive a request. Until then, a leftover may be a cache that is rightly kept.
#pragma once

#include <unordered_map>

#include "fuzz/php/audit/reflection.hpp"

namespace zvfuzz::calls {

class Survivors {
 public:
  // Before the request ends, while objects still have their classes.
  void note_objects(Reflection& reflection);
  // After a statement that called the extension, and made the blocks from that index on.
  void note_dropped(std::size_t first_block, const Image& image);
  // After the request. Whether one of those outlived it, which no earlier call can be blamed for.
  [[nodiscard]] bool has_dropped() const { return dropped_block() != nullptr; }
  // After it, if the heap has live blocks.
  [[nodiscard]] Finding explain(const Image& image) const;
  void clear();

  // For the blocks on which some call took a count, which argument each was.
  std::unordered_map<const void*, std::string> arguments;

 private:
  struct Object {
    std::string class_name;
    bool is_extensions;
  };

  [[nodiscard]] std::string noun(const zend::TrackedHeap::Block& block) const;

  [[nodiscard]] const zend::TrackedHeap::Block* dropped_block() const;

  std::unordered_map<const void*, Object> objects_;
  std::vector<std::size_t> dropped_;  // blocks that nothing points to
};

}  // namespace zvfuzz::calls
