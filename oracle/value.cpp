// Making strings and references, and what happens when a value loses its last holder.
#include "oracle/value.hpp"

#include <algorithm>

#include "oracle/world.hpp"

namespace oracle {

Value Value::of_string(std::string_view head, std::string_view tail) {
  const std::size_t size = head.size() + tail.size();
  char* const bytes = static_cast<char*>(allocate(size + 1));
  *std::ranges::copy(tail, std::ranges::copy(head, bytes).out).out = '\0';
  return sharing(*make<std::string_view>(bytes, size));
}

void Value::destroy(Counted& counted) { counted.world.destroy(counted); }

Value make_reference(World& world, Value& slot) {
  if (!slot.is(Type::reference)) {
    slot = Value::sharing(*make<Reference>(Counted{world, Type::reference}, std::move(slot)));
    world.track(slot.counted());
  }
  return slot;
}

Value unwrap_lone(const Value& element) {
  return element.is(Type::reference) && element.counted().holders == 1 ? element.referent() : element;
}

}  // namespace oracle
