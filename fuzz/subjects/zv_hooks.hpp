// zv's allocation hooks: they inject failures, and pass on what is made and freed.
#pragma once

#include <utility>
#include <vector>
#include <zv/heap.hpp>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

inline Type type_of(zv::BlockKind kind) {
  // Both list the values' blocks in the same order, and before the rest.
  if (kind > zv::BlockKind::Reference) return Type::memory;
  return static_cast<Type>(static_cast<int>(Type::string) + static_cast<int>(kind));
}

class ZvHooks final : public zv::HeapHooks {
 public:
  bool permit(std::size_t /*size*/, zv::BlockKind /*kind*/) noexcept override {
    permitted_ = countdown != 1;
    if (permitted_ ? countdown != 0 : !keeps_failing) --countdown;
    return permitted_;
  }

  void allocated(const zv::Block& block) noexcept override {
    if (!std::exchange(permitted_, false)) ignored = true;
    if (block.kind == zv::BlockKind::Persistent) {
      persistent.push_back(block.address);
    } else {
      ++request_blocks;
    }
    if (watcher != nullptr)
      watcher->allocated(reinterpret_cast<std::uintptr_t>(block.address), block.size, type_of(block.kind));
  }

  void freeing(const void* address) noexcept override {
    if (persistent.empty() || std::erase(persistent, address) == 0) {
      --request_blocks;
      last_freed = address;
    }
    if (watcher != nullptr) watcher->freeing(reinterpret_cast<std::uintptr_t>(address));
  }

  [[nodiscard]] bool may_fail() const { return countdown != 0 || limited; }

  std::size_t countdown = 0;  // the allocation that fails, counting from 1
  bool keeps_failing = false;
  bool limited = false;
  std::vector<const void*> persistent;  // live, and not in the heap's walk
  std::size_t request_blocks = 0;       // live
  const void* last_freed = nullptr;     // of those
  bool ignored = false;                 // a block was made without permission
  HeapWatcher* watcher = nullptr;

 private:
  bool permitted_ = false;
};

}  // namespace zvfuzz
