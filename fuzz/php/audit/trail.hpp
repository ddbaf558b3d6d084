// How a walk got to a block, so that a finding can say `$input['key'][0]`.
#pragma once

#include <sanitizer/asan_interface.h>

#include <string>
#include <vector>

#include "fuzz/harness/cell.hpp"
#include "fuzz/php/calls/catalogue.hpp"
#include "fuzz/subjects/zend/engine.hpp"

namespace zvfuzz::calls {

struct Link {
  enum class Kind : std::uint8_t {
    argument,
    self,
    variable,
    result,
    element,
    key,
    properties,
    slot,
    referent
  };
  Kind kind;
  std::uint32_t parent = 0;           // an index into the trail, from `element` on
  const zend_string* name = nullptr;  // of a variable, a string key, or a slot's class
  zend_ulong number = 0;              // of an argument or a slot, or an integer key
};

// `callee` names the arguments, and may be null if the trail has none.
std::string path_of(const std::vector<Link>& trail, std::size_t last, const Callee* callee);
// `the string $input['key']`
std::string describe(std::uint8_t type, const std::string& path);

inline bool is_freed(const void* block) { return __asan_address_is_poisoned(block) != 0; }
// Where the allocator's block starts.
const void* block_of(const zend_refcounted* counted);

}  // namespace zvfuzz::calls
