// Holds zv to the promises that the oracle knows nothing of: its limit, its hooks, its threshold and its
// guards.
#pragma once

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <zv/zv.hpp>

#include "fuzz/subjects/zv_hooks.hpp"

namespace zvfuzz {

class ZvPromises {
 public:
  void expect(bool holds, const char* otherwise) {
    if (!holds && broken_ == nullptr) broken_ = otherwise;
  }

  // The first that zv has broken, or null.
  [[nodiscard]] const char* broken() const { return broken_; }

  // The same, with those that need a tracked heap.
  [[nodiscard]] const char* broken(const ZvHooks& hooks) const {
    if (hooks.ignored) return "a block was allocated without the hooks' permission";
    std::size_t blocks = 0;
    bool is_guarded = hooks.last_freed == nullptr || is_out_of_bounds(hooks.last_freed);
    zv::heap::walk([&](const zv::Block& block) {
      ++blocks;
      is_guarded = is_guarded && is_out_of_bounds(static_cast<const char*>(block.address) - 1);
    });
    if (!is_guarded) return "ASan would not see an access outside the live blocks";
    return blocks == hooks.request_blocks ? broken_ : "the hooks did not hear of every block";
  }

  void set_limit(std::size_t bytes) {
    expect(zv::heap::usage() <= allowed_usage_, "the heap grew past its limit");
    allowed_usage_ = std::max(bytes, zv::heap::usage());
    zv::heap::set_limit(bytes);
  }

  void set_threshold(std::size_t roots) {
    zv::gc::set_threshold(roots);
    threshold_ = roots;
    // Only a few, as unspaced collections take quadratic time.
    releases_to_watch_ = 16;
  }

  void release(zv::Counted* block) {
    if (releases_to_watch_ == 0 || has_destructors_ || block->refcount == 1) return block->release();
    --releases_to_watch_;
    // Setting it again undoes the spacing of collections. Without destructors, one leaves no root behind.
    zv::gc::set_threshold(threshold_);
    const std::size_t before = zv::gc::buffered_roots();
    block->release();
    const std::size_t after = zv::gc::buffered_roots();
    expect(after <= before || after < threshold_, "a release at the threshold did not collect");
  }

  void free(char* block, zv::heap::Lifetime lifetime) {
    zv::heap::free(block, lifetime);
#if __has_feature(address_sanitizer)
    expect(lifetime == zv::heap::Lifetime::Request ||
               __sanitizer_get_ownership(block - zv::heap::user_header_size) == 0,
           "a persistent block was not given back to the system");
#endif
  }

  void note_destructor() { has_destructors_ = true; }

  void end_request(const zv::RequestReport& report, std::size_t failed_destructors) {
    expect(report.failed_destructors == failed_destructors, "the request miscounts its failed destructors");
    releases_to_watch_ = 0;
    has_destructors_ = false;
  }

  void check_leak_list(const zv::RequestReport& report) {
    std::size_t least_bytes = 0;
    for (const zv::Block& block : report.leaks) least_bytes += block.size;
    expect(report.leaked_bytes >= least_bytes && report.leaks.empty() == (report.leaked_bytes == 0),
           "the request's leaked bytes do not match its leaked blocks");
  }

 private:
  // Always true without ASan.
  static bool is_out_of_bounds([[maybe_unused]] const void* address) {
#if __has_feature(address_sanitizer)
    return __asan_address_is_poisoned(address) != 0;
#else
    return true;
#endif
  }

  const char* broken_ = nullptr;
  std::size_t allowed_usage_ = zv::heap::no_limit;
  std::size_t threshold_ = 0;
  unsigned releases_to_watch_ = 0;
  bool has_destructors_ = false;
};

}  // namespace zvfuzz
