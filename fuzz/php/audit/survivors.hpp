// Explains the blocks that outlive a request. Until then, a leftover may be a cache that is rightly kept.
#pragma once

#include <unordered_map>

#include "fuzz/php/audit/reflection.hpp"

namespace zvfuzz::calls {

class Survivors {
 public:
  // Before the request ends, while objects still have their classes.
  void note_objects(Reflection& reflection);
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

  std::unordered_map<const void*, Object> objects_;
};

}  // namespace zvfuzz::calls
