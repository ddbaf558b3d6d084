// The fixture classes and functions, as a zv module.
#pragma once

#include <zv/module.hpp>

#include "fuzz/harness/machine.hpp"

namespace zvfuzz {

// An engine with the fixtures and the example module.
class ZvFixtures {
 public:
  ZvFixtures();

  [[nodiscard]] const zv::Engine& engine() const { return engine_; }
  // Who hears of each Node's destructor, for the request on this thread.
  static void set_events(MachineEvents* events);
  // How many have thrown since the last call.
  static std::size_t take_failed_destructors();
  // Throws zv::Error as PHP would.
  [[nodiscard]] zv::Value call(const Callable& callable, const zv::Value& object,
                               std::span<const zv::Value> arguments) const;

 private:
  zv::Engine engine_;
};

}  // namespace zvfuzz
