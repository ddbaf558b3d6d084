// The ledger: which statement made and which freed each block of a run.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "fuzz/harness/cell.hpp"

namespace zvfuzz {

struct BlockHistory {
  std::uintptr_t address = 0;
  std::size_t size = 0;
  Type type = Type::memory;
  std::size_t made_by = 0;
  std::optional<std::size_t> freed_by{};  // the first time
  bool freed_twice = false;

  [[nodiscard]] bool contains(std::uintptr_t byte) const { return byte == address || byte - address < size; }
};

// A log that never allocates and holds no pointer, so it can lie in shared memory and be read after a crash.
// Its storage must start as zeros.
class Ledger {
 public:
  void clear() { count_ = 0; }
  void allocated(std::uintptr_t address, std::size_t size, Type type, std::size_t statement);
  void freeing(std::uintptr_t address, std::size_t statement);

  // The newest block that holds this byte, or else the closest one within a red zone's reach.
  [[nodiscard]] std::optional<BlockHistory> block_near(std::uintptr_t byte) const;
  // The block that the last event freed, if that is what it did.
  [[nodiscard]] std::optional<BlockHistory> block_being_freed() const;

 private:
  struct Event {
    std::uintptr_t address;
    std::size_t size;
    std::uint32_t statement;
    Type type;  // undefined for a free
  };
  // Older events are overwritten, and their blocks then go unnamed.
  static constexpr std::size_t capacity = std::size_t{1} << 22;

  [[nodiscard]] const Event& event(std::size_t number) const { return events_[number % capacity]; }
  [[nodiscard]] BlockHistory history(std::size_t allocation) const;

  std::size_t count_;
  std::array<Event, capacity> events_;
};

}  // namespace zvfuzz
