// Writes the ledger, and searches it once a run has failed.
#include "fuzz/triage/ledger.hpp"

namespace zvfuzz {

void Ledger::allocated(std::uintptr_t address, std::size_t size, Type type, std::size_t statement) {
  events_[count_++ % capacity] = {address, size, static_cast<std::uint32_t>(statement), type};
}

void Ledger::freeing(std::uintptr_t address, std::size_t statement) {
  allocated(address, 0, Type::undefined, statement);
}

BlockHistory Ledger::history(std::size_t allocation) const {
  const Event& made = event(allocation);
  BlockHistory block{made.address, made.size, made.type, made.statement};
  for (std::size_t number = allocation + 1; number < count_; ++number) {
    if (event(number).address != made.address) continue;
    block.freed_twice = block.freed_by.has_value();
    if (!block.freed_by) block.freed_by = event(number).statement;
  }
  return block;
}

std::optional<BlockHistory> Ledger::block_near(std::uintptr_t byte) const {
  constexpr std::size_t reach = 256;
  std::size_t best_distance = reach;
  std::optional<std::size_t> best;
  const std::size_t oldest = count_ > capacity ? count_ - capacity : 0;
  for (std::size_t number = count_; number-- > oldest && best_distance > 0;) {
    const Event& made = event(number);
    if (made.type == Type::undefined) continue;
    const std::uintptr_t end = made.address + made.size;
    // Running off the end of one block is likelier than running off the start of the next.
    const std::size_t distance = byte < made.address                  ? 4 * (made.address - byte)
                                 : byte < end || byte == made.address ? 0
                                                                      : byte - end + 1;
    if (distance < best_distance) {
      best_distance = distance;
      best = number;
    }
  }
  return best ? std::optional(history(*best)) : std::nullopt;
}

std::optional<BlockHistory> Ledger::block_being_freed() const {
  if (count_ == 0 || event(count_ - 1).type != Type::undefined) return std::nullopt;
  const std::uintptr_t address = event(count_ - 1).address;
  const std::optional<BlockHistory> block = block_near(address);
  return block && block->contains(address) ? block : std::nullopt;
}

}  // namespace zvfuzz
