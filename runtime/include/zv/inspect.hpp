// Read-only views of the runtime's insides, for auditors, debuggers and tests.
#pragma once

#include <cstddef>
#include <vector>
#include <zv/array.hpp>

namespace zv::inspect {

enum class Form { Packed, Tiny, Indexed, Stepped };

struct Layout {
  Form form;
  std::size_t capacity;
  std::size_t holes;
  bool shifted;  // a queue that has left room at the front
  bool has_cursors;
  const void* storage;  // the one Storage block that the array owns, or null
};

Layout layout(const Array& array) noexcept;

// Appends the blocks that the request itself owns, each once: the tables that list interned strings and
// frozen arrays (Array blocks with a count of 1) and their storage; those immutable strings and arrays,
// and their storage; and the Storage blocks that hold the positions of cursors. Not the globals.
// Objects own no storage: their dynamic properties are an Array.
void request_blocks(std::vector<const void*>& blocks);

// Each returns null, or the invariant that is broken.
const char* check(const Array& array) noexcept;
const char* check_heap() noexcept;
const char* check_collector() noexcept;

}  // namespace zv::inspect
