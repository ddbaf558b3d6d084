// Witness: follows what happens to the model's arrays, without changing any of it.
#pragma once

#include "oracle/value.hpp"

namespace oracle {

enum class Event : std::uint8_t {
  separated,  // `other` is the fresh copy
  inserting,  // `key` is not in the array yet
  erasing,    // `key` is in the array
  clearing,
  popping,
  shifting,
  unshifting,
  splicing,
  sorting,
  cursor_step,  // `other` is the cursor's home, which may be this array
};

// Events come before the change, except for `separated`. A witness keeps its own history in `Array::notes`.
class Witness {
 public:
  virtual void saw(Event event, Array& array, Array* other, Key key) = 0;

 protected:
  ~Witness() = default;
};

}  // namespace oracle
