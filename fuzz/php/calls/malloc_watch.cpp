// ASan's allocation hooks.
#include "fuzz/php/calls/malloc_watch.hpp"

#include <pthread.h>
#include <sanitizer/allocator_interface.h>

#include <boost/unordered/unordered_flat_set.hpp>
#include <utility>

namespace zvfuzz::calls::malloc_watch {
namespace {

constexpr std::size_t budget_bytes = std::size_t{256} << 20;

struct State {
  pthread_t thread = pthread_self();
  void (*over_budget)() = nullptr;
  HeapWatcher* watcher = nullptr;
  // Complemented, so that this is no holder.
  boost::unordered_flat_set<std::uintptr_t> live{};
  std::size_t bytes = 0;
  bool following = false;
  bool is_in_hook = false;
};
// Never destroyed: the hooks outlive the destructors.
State* const state = new State;

bool is_ours() { return pthread_equal(pthread_self(), state->thread) != 0 && !state->is_in_hook; }

void allocated(const volatile void* block, std::size_t size) {
  if (!state->following || !is_ours()) return;
  state->is_in_hook = true;
  state->bytes += size;
  if (state->bytes > budget_bytes) state->over_budget();
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  state->live.insert(~address);
  if (state->watcher != nullptr) state->watcher->allocated(address, size, Type::memory);
  state->is_in_hook = false;
}

void freed(const volatile void* block) {
  if (is_ours() && !state->live.empty()) state->live.erase(~reinterpret_cast<std::uintptr_t>(block));
}

}  // namespace

void install(void (*over_budget)()) {
  state->over_budget = over_budget;
  __sanitizer_install_malloc_and_free_hooks(allocated, freed);
}

bool follow(bool on) { return std::exchange(state->following, on); }
void watch(HeapWatcher* watcher) { state->watcher = watcher; }
std::size_t count() { return state->live.size(); }

std::vector<const void*> blocks() {
  std::vector<const void*> live;
  live.reserve(count());
  for (const std::uintptr_t hidden : state->live) live.push_back(reinterpret_cast<const void*>(~hidden));
  // Another thread may have freed one.
  std::erase_if(live, [](const void* block) { return __sanitizer_get_ownership(block) == 0; });
  return live;
}

std::vector<const void*> unreachable(const Image& extension) {
  std::vector<const void*> lost = blocks();
  const auto spare = [&](const Image::Holders& held) {
    std::erase_if(lost, [&](const void* block) { return held.contains(block); });
  };
  spare(extension.held_blocks());
  if (!lost.empty()) spare(Image::blocks_held_by_anything());
  return lost;
}

void forget() {
  state->bytes = 0;
  if (!state->live.empty()) state->live.clear();
}

}  // namespace zvfuzz::calls::malloc_watch
