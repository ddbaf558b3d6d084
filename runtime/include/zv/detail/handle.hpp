// What String, Array, Object and Resource share: ownership of one count on a block.
#pragma once

#include <zv/detail/allocator.hpp>
#include <zv/zval.hpp>

namespace zv::detail {

[[gnu::always_inline]] inline void free_string(Counted* string) noexcept {
  free_block(string, string->info >> flag::root_shift);
}

[[gnu::always_inline]] inline void release_string(Counted* string) noexcept {
  if (string->refcount == 1) return free_string(string);
  if (string->is_immutable()) return;
  require(string->refcount != 0, "release of a dead value");
  --string->refcount;
}

// `Vacant` is the immutable block that a default or moved-from handle points at, so that a handle is
// never null.
template <Type BlockType, auto* Vacant>
class Handle {
 public:
  static constexpr Type type = BlockType;

  Handle(const Handle& other) noexcept : block_(other.block_) { block_->addref(); }
  Handle(Handle&& other) noexcept : block_(other.leak()) {}
  Handle& operator=(const Handle& other) noexcept {  // NOLINT(bugprone-unhandled-self-assignment)
    other.block_->addref();
    replace(other.block_);
    return *this;
  }
  Handle& operator=(Handle&& other) noexcept {
    replace(other.leak());
    return *this;
  }
  ~Handle() {
    if constexpr (BlockType == Type::String) {
      release_string(block_);
    } else {
      block_->release();
    }
  }

  // Borrowed. Two handles share a value exactly when these are equal.
  Counted* counted() const noexcept { return block_; }
  std::int32_t refcount() const noexcept { return block_->refcount; }
  bool is_immutable() const noexcept { return block_->is_immutable(); }

  // Hands this handle's count to the caller.
  [[nodiscard]] Counted* leak() noexcept {
    Counted* block = block_;
    block_ = vacant();
    return block;
  }

 protected:
  Handle() noexcept : block_(vacant()) {}
  explicit Handle(Counted* adopted) noexcept : block_(adopted) {}

  void replace(Counted* adopted) noexcept {
    Counted* old = block_;
    block_ = adopted;
    old->release();
  }

  // Value::as_array() and its siblings lay a handle over the payload of a cell.
  using Pointer [[gnu::may_alias]] = Counted*;
  Pointer block_;

 private:
  static Counted* vacant() noexcept { return const_cast<Counted*>(static_cast<const Counted*>(Vacant)); }
};

// Selects the constructor that takes over a count.
struct Adopt {};

}  // namespace zv::detail
