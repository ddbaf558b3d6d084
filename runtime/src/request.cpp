// Starting a request, and ending it in PHP's order.
#include <cstdio>

#include "state.hpp"

namespace zv {

using namespace detail;

constinit thread_local RequestState detail::state{};

namespace {

void print_leaks(const RequestReport& report) {
  constexpr const char* kinds[] = {"string",    "array",   "object",    "resource",
                                   "reference", "storage", "user block"};
  for (const Block& block : report.leaks) {
    std::fprintf(stderr, "zv: leak: %s of %zu bytes, allocated at %s:%u\n",
                 kinds[static_cast<unsigned>(block.kind)], block.size, block.site.file_name(),
                 static_cast<unsigned>(block.site.line()));
  }
  if (report.leaked_bytes != 0) std::fprintf(stderr, "zv: leak: %zu bytes in all\n", report.leaked_bytes);
}

}  // namespace

Request::Request(const RequestOptions& options) {
  require(state.request == nullptr, "a request is already running on this thread");
  state.request = this;
  state.pending = {&state.pending, &state.pending};
  state.interned = &interned_;
  state.frozen = &frozen_;
  start_heap(options);
  start_hashing(options);
  gc::set_threshold(options.gc_threshold);
}

Request::~Request() {
  if (running_) print_leaks(end());
}

Request& Request::current() noexcept {
  require(state.request != nullptr, "no request is running on this thread");
  return *state.request;
}

// The internal pointer keeps the place, whatever the destructors do to the table. A table that is shared
// holds nothing alone.
void Request::unset_sole_objects() noexcept {
  if (globals_.refcount() != 1) return;
  globals_.block()->pointer = globals_.block()->used;
  while (globals_.refcount() == 1) {
    ArrayData& table = *globals_.block();
    const std::uint32_t slot = table.previous(table.pointer);
    if (slot == table.used) return;
    table.pointer = slot;
    const Value& value = table.value_at(slot);
    if (value.is_object() && value.counted()->refcount == 1) globals_.erase(table.key_at(slot));
  }
}

void Request::call_destructors() noexcept {
  require(state.request == this, "the request has ended, or belongs to another thread");
  for (std::size_t before = SIZE_MAX; before != globals_.size();) {
    before = globals_.size();
    unset_sole_objects();
  }
  detail::call_destructors(state.pending);
}

RequestReport Request::end() {
  // Code that runs late, such as a resource's destructor, can leave more to do.
  do {
    call_destructors();
    globals_ = Array();
    gc::collect();
  } while (!globals_.is_immutable() || collector.root_count != 0);
  release_immutables();
  RequestReport report;
  report.failed_destructors = state.failed_destructors;
  running_ = false;
  state = {};
  end_heap(report);
  return report;
}

}  // namespace zv
