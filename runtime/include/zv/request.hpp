// Request: the lifetime of a heap, and of every value in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>
#include <zv/array.hpp>
#include <zv/gc.hpp>
#include <zv/heap.hpp>

namespace zv {

class Scope;

// Weakens the hash, to test code against colliding keys. Colliding probes also wrap round the index.
enum class HashMode { Full, SameGroup, SameTag, AllEqual, TwoGroups };

struct RequestOptions {
  // Without a seed the hash key is secret, and drawn once for each thread.
  std::optional<std::uint64_t> hash_seed = std::nullopt;
  HashMode hash_mode = HashMode::Full;
  std::size_t memory_limit = heap::no_limit;
  std::size_t gc_threshold = gc::default_threshold;
  // Borrowed until the request ends.
  HeapHooks* hooks = nullptr;
  // Records each block, for heap::walk and the leak report. Hooks, ASan and debug builds turn it on.
  bool track_blocks = false;
};

struct RequestReport {
  std::size_t leaked_bytes = 0;
  // Only if blocks were tracked. The addresses are no longer valid.
  std::vector<Block> leaks;
  std::size_t failed_destructors = 0;
};

// A thread runs one request at a time, and its values stay on that thread. Handles must be gone before
// it ends.
class Request {
 public:
  explicit Request(const RequestOptions& options = {});
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;
  // Ends the request if end() has not, and then prints any leaks on standard error.
  ~Request();

  // The one running on this thread.
  static Request& current() noexcept;

  // The global variables, by Key::verbatim name.
  Array& globals() noexcept { return globals_; }

  // The first half of end(), for shutdown hooks to run after: unsets the globals that alone hold an
  // object, last first, then runs the remaining destructors in order of id.
  void call_destructors() noexcept;
  // Calls the destructors, releases the globals, collects cycles, and frees the heap as a whole.
  RequestReport end();

  // The innermost call's symbol table, or null at top level. Scope maintains it.
  Scope* active_scope = nullptr;

 private:
  void unset_sole_objects() noexcept;

  Array globals_;
  Array interned_;
  Array frozen_;
  bool running_ = true;
};

}  // namespace zv
