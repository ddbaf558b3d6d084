// The running PHP: its requests, its compiler and its VM, with the differences between versions hidden.
#pragma once

#include <php.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "fuzz/subjects/zend/tracked_heap.hpp"

#if ZEND_DEBUG || defined(ZTS)
#error "zvfuzz does not support debug or thread-safe builds of PHP"
#endif

namespace zvfuzz::zend {

inline std::string_view view(const zend_string* string) { return {ZSTR_VAL(string), ZSTR_LEN(string)}; }

// Ends the request that the CLI began, puts `heap()` in place of Zend's allocator, and silences PHP's output
// and warnings. No request is running afterwards.
void take_over_engine();
TrackedHeap& heap();

// Sets whether the heap tracks new blocks, for a scope that no fatal error leaves.
class Tracking {
 public:
  explicit Tracking(bool on) : earlier_(heap().track(on)) {}
  Tracking(const Tracking&) = delete;
  Tracking& operator=(const Tracking&) = delete;
  ~Tracking() { heap().track(earlier_); }

 private:
  bool earlier_;
};

// In a request, the collector runs only on demand and an uncaught exception stays pending.
void start_request();
void end_request();

// Top-level code, owned by the caller. Throws std::runtime_error if PHP rejects it.
zend_op_array* compile(std::string_view code);
void destroy(zend_op_array* code);
// Runs it on those variables, with `self` as $this unless null. Returns false if it threw.
bool run(zend_op_array* code, zend_array* variables, zend_object* self);

// Returns false if a fatal error ended `body`, whose frames must need no destructor. The request is then
// fit only to be ended.
template <class Body>
bool survives(Body body) {
  volatile bool finished = false;
  zend_try {
    body();
    finished = true;
  }
  zend_end_try();
  return finished;
}
std::string fatal_error_message();

// Puts the object store, the resource list and the collector's buffer back as a new request has them, so that
// ids and orders do not depend on earlier inputs. No object or resource may be live.
void rewind_engine();

}  // namespace zvfuzz::zend
