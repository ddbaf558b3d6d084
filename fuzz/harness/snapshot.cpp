// Copies a heap breadth first, counting each block's holders on the way.
#include "fuzz/harness/snapshot.hpp"

namespace zvfuzz {

void Snapshot::take(Subject& subject) {
  // Clearing costs as much as the largest heap so far, which one bulk input would make every later one pay.
  constexpr std::size_t most_buckets_kept = 1024;
  if (by_address_.bucket_count() > most_buckets_kept) by_address_ = decltype(by_address_)();
  by_address_.clear();
  roots_.clear();
  blocks_.clear();
  entries_.clear();
  possessions_.clear();
  described_ = 0;

  subject.report_roots(*this);
  describe_new_blocks(subject, true);
  subject.report_live_blocks(*this);
  describe_new_blocks(subject, false);
}

void Snapshot::describe_new_blocks(Subject& subject, bool reachable) {
  for (; described_ < blocks_.size(); ++described_) {
    const auto first_entry = static_cast<std::uint32_t>(entries_.size());
    const BlockFacts facts = subject.describe(blocks_[described_].cell, *this);
    Block& block = blocks_[described_];
    block.facts = facts;
    block.first_entry = first_entry;
    block.entry_count = static_cast<std::uint32_t>(entries_.size()) - first_entry;
    block.reachable = reachable;
  }
}

std::uint32_t Snapshot::index_of(Cell block) {
  const auto [found, is_new] =
      by_address_.try_emplace(block.bits, static_cast<std::uint32_t>(blocks_.size()));
  if (is_new) blocks_.push_back({block});
  return found->second;
}

Snapshot::Link Snapshot::hold(Cell cell) {
  if (!cell.is_block()) return {cell};
  const std::uint32_t index = index_of(cell);
  ++blocks_[index].holders;
  return {cell, index};
}

void Snapshot::root(RootKind kind, std::uint32_t number, Cell value) {
  if (!value.is(Type::undefined)) roots_.push_back({kind, number, hold(value)});
}

void Snapshot::entry(Cell key, Cell value) {
  if (key.is(Type::undefined)) {
    possessions_.push_back({described_, hold(value)});
  } else {
    entries_.push_back({hold(key), hold(value)});
  }
}

void Snapshot::live_block(Cell block) {
  const std::uint32_t index = index_of(block);
  blocks_[index].listed_live = true;
}

}  // namespace zvfuzz
