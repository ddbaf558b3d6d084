// A call that stores a value without an addref does no harm until a later one uses it. This remembers each
// such call, so that the finding can name it.
#pragma once

#include <map>

#include "fuzz/php/audit/holder_audit.hpp"
#include "fuzz/php/calls/image.hpp"

namespace zvfuzz::calls {

class Borrows {
 public:
  struct Borrow {
    const Callee* callee;  // null if the pointer was there before any call could be blamed for it
    std::string what;      // `the string $value`
    std::size_t size;
  };

  explicit Borrows(const Image& image) : image_(image) {}

  // After a walk that found nothing wrong. `callee` ran since the last one, unless it is null.
  void note(const HolderAudit& walk, const Callee* callee);
  // Of the block that holds this byte. Null if no call is to blame.
  [[nodiscard]] const Borrow* find(std::uintptr_t byte) const;

 private:
  const Image& image_;
  std::map<std::uintptr_t, Borrow> borrows_;
};

}  // namespace zvfuzz::calls
