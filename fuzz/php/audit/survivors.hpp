// Explains the blocks that outlive a request. Until then, a leftover may be a cache that is rightly kept.
#pragma once

#include <unordered_map>

#include "fuzz/php/audit/argument_audit.hpp"
#include "fuzz/php/audit/reflection.hpp"
#include "fuzz/php/calls/keepers.hpp"

namespace zvfuzz::calls {

class Survivors {
 public:
  // Before the request ends, while objects still have their classes.
  void note_objects(Reflection& reflection);
  // After it: the live blocks to which no other points, oldest first. If they form a cycle, one of that.
  static std::vector<zend::TrackedHeap::Block> roots();
  // There must be one.
  [[nodiscard]] Finding explain(const Reflection& reflection, const Callee& culprit,
                                const Keepers* keepers) const;
  void clear();

  // For the blocks on which some call took a count, which argument each was.
  ArgumentAudit::Names arguments;

 private:
  struct Object {
    std::string class_name;
    bool is_pointed_to;
  };

  [[nodiscard]] std::string noun(const zend::TrackedHeap::Block& block) const;

  std::unordered_map<const void*, Object> objects_;
};

}  // namespace zvfuzz::calls
