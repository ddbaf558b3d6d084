// A pointer that stays in a variable after its request has ended does harm wherever it is next used, often at
// the end of another request. This remembers which call put each pointer there.
#pragma once

#include <map>

#include "fuzz/php/calls/catalogue.hpp"
#include "fuzz/php/calls/image.hpp"

namespace zvfuzz::calls {

class Keepers {
 public:
  struct Keeper {
    const Callee* callee;
    const std::uintptr_t* variable;
    std::size_t size;  // of the block
    std::uint64_t request;
  };

  explicit Keepers(const Image& image);

  // After a call in the request of that number.
  void note(const Callee& callee, std::uint64_t request);
  // Of a block from before that request: the one that holds this byte. Null if there is none.
  [[nodiscard]] const Keeper* find(std::uintptr_t byte, std::uint64_t request = UINT64_MAX) const;
  // The same for any freed block that its variable still points to.
  [[nodiscard]] const Keeper* find_dangling(std::uint64_t request) const;

 private:
  // Addresses are complemented, so that this is no holder.
  std::vector<Words> variables_;
  std::vector<std::uintptr_t> values_;
  std::map<std::uintptr_t, Keeper> keepers_;
};

}  // namespace zvfuzz::calls
