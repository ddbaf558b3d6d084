// The running request's private state, and the calls that the runtime's files make to each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>
#include <zv/detail/allocator.hpp>
#include <zv/object.hpp>
#include <zv/request.hpp>

namespace zv::detail {

struct Mark;
struct GetterCall;

struct RequestState {
  Request* request;
  std::uint64_t last_object_id;
  std::uint64_t last_resource_id;
  std::size_t failed_destructors;
  PendingLink pending;  // in order of id
  GetterCall* getter_calls;
  Mark* marks;
  Array* interned;  // its keys
  Array* frozen;    // its values
};

extern constinit thread_local RequestState state [[gnu::tls_model("initial-exec")]];

// Both lists have room for every block that the heap's chunks could hold, so neither ever grows during a
// release or a collection. Pages that they never reach cost nothing.
struct Collector {
  Counted** roots;
  Counted** work;
  std::size_t capacity;
  std::size_t root_count;
  std::size_t threshold;
  std::size_t trigger;  // the root count that starts the next collection
  bool busy;
};

extern constinit thread_local Collector collector [[gnu::tls_model("initial-exec")]];

// regions.cpp: memory from the system, which is cached between requests.
void* acquire_region(std::size_t size);
void release_region(void* memory) noexcept;
void release_all_regions() noexcept;
void reserve_collector_lists(std::size_t blocks);

// heap.cpp and tracking.cpp
void start_heap(const RequestOptions& options) noexcept;
void end_heap(RequestReport& report);

// hash.cpp
std::uint64_t thread_secret(unsigned which) noexcept;
void start_hashing(const RequestOptions& options) noexcept;

// gc.cpp
void remove_root(Counted* block) noexcept;

inline void add_root(Counted* block) noexcept {
  block->set_flags(flag::buffered | static_cast<std::uint32_t>(collector.root_count) << flag::root_shift);
  collector.roots[collector.root_count++] = block;
}

inline void forget_root(Counted* block) noexcept {
  if (block->has(flag::buffered)) remove_root(block);
}

// object.cpp. The caller holds a count on the object.
void call_destructor(ObjectData* object) noexcept;
// Until the list is empty. Each object is held only for its own call.
void call_destructors(PendingLink& list) noexcept;

inline void unlink(PendingLink& link) noexcept {
  link.previous->next = link.next;
  link.next->previous = link.previous;
}

inline void link_last(PendingLink& list, PendingLink& link) noexcept {
  link = {list.previous, &list};
  list.previous->next = &link;
  list.previous = &link;
}

// immutable.cpp
void release_immutables() noexcept;

inline std::size_t object_size(const ClassEntry& class_entry) noexcept {
  return sizeof(ObjectData) + class_entry.properties().size() * sizeof(Value);
}

// Memory for a T, taken before a change begins, and given back unless the change uses it.
template <class T, BlockKind Kind>
class Reserved {
 public:
  [[gnu::always_inline]] explicit Reserved(bool needed = true)
      : memory_(needed ? allocate_block(sizeof(T), Kind) : nullptr) {}
  Reserved(const Reserved&) = delete;
  Reserved& operator=(const Reserved&) = delete;
  [[gnu::always_inline]] ~Reserved() {
    if (memory_ != nullptr) free_block(memory_, class_of(sizeof(T)));
  }

  void* get() const noexcept { return memory_; }
  void* keep() noexcept { return std::exchange(memory_, nullptr); }

 private:
  void* memory_;
};

using ReservedReference = Reserved<ReferenceData, BlockKind::Reference>;

// Makes `cell` a reference, unless it is one.
inline void wrap_in_reference(Value& cell, ReservedReference& memory) noexcept {
  if (cell.is_reference()) return;
  auto* reference =
      new (memory.keep()) ReferenceData{{Type::Reference, flag::nests}, Value::adopt(cell.raw())};
  cell.raw().overwrite({{.counted = reference}, Type::Reference});
}

}  // namespace zv::detail
