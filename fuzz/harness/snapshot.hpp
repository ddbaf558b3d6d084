// A copy of a machine's heap as a graph. The audits read this, so they are written once for every subject.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

class Snapshot final : private HeapReport {
 public:
  static constexpr std::uint32_t no_block = std::numeric_limits<std::uint32_t>::max();

  // A Cell, with its block's index.
  struct Link {
    Cell cell;
    std::uint32_t block = no_block;
  };
  struct Entry {
    Link key;
    Link value;
  };
  struct Root {
    RootKind kind;
    std::uint32_t number;
    Link value;
  };
  struct Block {
    Cell cell;
    BlockFacts facts{};
    std::uint32_t holders = 0;
    std::uint32_t first_entry = 0;
    std::uint32_t entry_count = 0;
    bool reachable = false;
    bool listed_live = false;
  };

  // A hold that is counted but not compared.
  struct Possession {
    std::uint32_t owner;
    Link held;
  };

  // Valid until the subject runs again.
  void take(Subject& subject);

  [[nodiscard]] std::span<const Root> roots() const { return roots_; }
  [[nodiscard]] std::size_t entry_count() const { return entries_.size(); }
  // Reachable blocks come first, breadth first.
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] std::span<const Entry> entries(const Block& block) const {
    return std::span(entries_).subspan(block.first_entry, block.entry_count);
  }
  [[nodiscard]] std::span<const Possession> possessions() const { return possessions_; }
  [[nodiscard]] const Block& block(Link link) const { return blocks_[link.block]; }

 private:
  void root(RootKind kind, std::uint32_t number, Cell value) override;
  void entry(Cell key, Cell value) override;
  void live_block(Cell block) override;
  std::uint32_t index_of(Cell block);
  Link hold(Cell cell);
  void describe_new_blocks(Subject& subject, bool reachable);

  std::vector<Root> roots_;
  std::vector<Block> blocks_;
  std::vector<Entry> entries_;
  std::vector<Possession> possessions_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> by_address_;
  std::uint32_t described_ = 0;
};

}  // namespace zvfuzz
