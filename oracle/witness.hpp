// Witness: follows what happens to the model's arrays, without changing any of it.
#pragma once

#include "oracle/value.hpp"

namespace oracle {

enum class Event : std::uint8_t {
  changing,   // it has one holder, and is about to be written to
  separated,  // `other` is the fresh copy
  inserting,  // `key` is not in the array yet
  erasing,    // `key` is in the array
  clearing,
  popping,
  shifting,
  unshifting,
  splicing,  // `key` is the offset
  sorting,
  rebuilt,      // one of the last four is done; it inserted each element again
  abandoned,    // it holds the properties of an object that is being freed, and has other holders
  cursor_step,  // `other` is the cursor's home, which may be this array, and `key` is its MarkId
};

// Events come before the change, except for `separated` and `rebuilt`. A witness keeps its own history in
// `Array::notes`.
class Witness {
 public:
  virtual void saw(Event event, Array& array, Array* other, Key key) = 0;
  // It is garbage, and a collection is about to destruct or free it.
  virtual void collecting(const Counted& container) = 0;

 protected:
  ~Witness() = default;
};

}  // namespace oracle
