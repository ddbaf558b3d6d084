// Working memory for one call: on the stack while it is small, in the request heap beyond that.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <zv/heap.hpp>
#include <zv/zval.hpp>

namespace zv::detail {

// The items start out uninitialised.
template <class T, std::size_t Inline>
class Scratch {
  static_assert(std::is_trivial_v<T>);

 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { free_items(); }

  T* data() noexcept { return items_; }
  std::size_t capacity() const noexcept { return capacity_; }

  // Keeps the items. `capacity` counts things that are in memory, so the size in bytes cannot wrap.
  void reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    void* larger = std::memcpy(heap::allocate(capacity * sizeof(T)), items_, capacity_ * sizeof(T));
    free_items();
    items_ = static_cast<T*>(larger);
    capacity_ = capacity;
  }

 private:
  void free_items() noexcept {
    if (items_ != inline_items_) heap::free(items_);
  }

  T inline_items_[Inline];
  T* items_ = inline_items_;
  std::size_t capacity_ = Inline;
};

// The arrays and objects that a walk is inside, innermost on top. Each frame's `container` is flagged
// until the frame is popped or an exception unwinds the path, so that meeting it again shows at once.
template <class Frame>
class Path {
 public:
  Path() = default;
  ~Path() {
    while (depth_ > 0) pop();
  }

  static bool contains(const Counted* container) noexcept { return container->has(flag::visiting); }

  std::size_t depth() const noexcept { return depth_; }
  Frame& top() noexcept { return frames_.data()[depth_ - 1]; }

  void push(const Frame& frame) {
    if (depth_ == frames_.capacity()) frames_.reserve(2 * depth_);
    frames_.data()[depth_++] = frame;
    // An immutable array cannot hold itself, and may be in read-only memory.
    if (!frame.container->is_immutable()) frame.container->set_flags(flag::visiting);
  }

  void pop() noexcept {
    Counted* container = top().container;
    if (contains(container)) container->clear_flags(flag::visiting);
    --depth_;
  }

 private:
  Scratch<Frame, 4> frames_;
  std::size_t depth_ = 0;
};

}  // namespace zv::detail
