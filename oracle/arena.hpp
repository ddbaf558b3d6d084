// The oracle's memory: never freed piecemeal, so the model has no dangling pointers of its own to confuse
// with a subject's, and never calls malloc, which is slow under ASan. One model lives in a thread at a time.
#pragma once

#include <boost/container/vector.hpp>
#include <cstddef>
#include <new>
#include <utility>

namespace oracle {

void* allocate(std::size_t bytes);
// Everything allocated so far is gone; no destructor runs.
void reset_arena();
// Since the reset. Every costly step of the model allocates, so this also measures its work.
std::size_t arena_bytes();

template <class T, class... Arguments>
T* make(Arguments&&... arguments) {
  return new (allocate(sizeof(T))) T{std::forward<Arguments>(arguments)...};
}

template <class T>
struct Allocator {
  using value_type = T;
  Allocator() = default;
  template <class Other>
  Allocator(const Allocator<Other>& /*other*/) {}
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
  T* allocate(std::size_t count) { return static_cast<T*>(oracle::allocate(count * sizeof(T))); }
  void deallocate(T* /*memory*/, std::size_t /*count*/) {}
  bool operator==(const Allocator&) const = default;
};

template <class T>
using Vector = boost::container::vector<T, Allocator<T>>;

}  // namespace oracle
