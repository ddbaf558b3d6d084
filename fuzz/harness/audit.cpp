// Matches every block to its holders, which shows a missing or extra addref before any memory is misused.
#include "fuzz/harness/audit.hpp"

#include <algorithm>

#include "fuzz/harness/block_names.hpp"

namespace zvfuzz {
namespace {

Finding about(const Snapshot& heap, const Snapshot::Block& block, Kind kind, const std::string& complaint) {
  return {.kind = kind,
          .topic = std::string(name(block.cell.type)),
          .message = describe_block(heap, block) + " " + complaint,
          .block = block.cell.bits};
}

std::string count_of_holders(std::uint32_t count) {
  return std::to_string(count) + (count == 1 ? " holder" : " holders");
}

}  // namespace

std::optional<Finding> audit_holders(const Snapshot& heap, const Capabilities& capabilities) {
  // A broken array is not walked, so what it holds seems to lack a holder.
  const bool has_all_holders =
      std::ranges::all_of(heap.blocks(), [](const auto& block) { return block.facts.broken.empty(); });
  for (std::uint32_t index = 0; index < heap.blocks().size(); ++index) {
    const Snapshot::Block& block = heap.blocks()[index];
    const auto holders = [&] { return "(" + describe_holders(heap, index) + ")"; };
    const std::optional<std::uint32_t> refcount = block.facts.refcount;
    const bool is_memory = block.cell.is(Type::memory);

    if (capabilities.live_blocks && !block.listed_live && (refcount || is_memory)) {
      return about(heap, block, Kind::use_after_free, "is freed but still held " + holders());
    }
    if (!block.facts.broken.empty()) {
      return about(heap, block, Kind::broken_invariant, holders() + ": " + std::string(block.facts.broken));
    }
    if (!capabilities.refcounts || !has_all_holders) continue;
    if (block.holders == 0) return about(heap, block, Kind::leak, "is live but has no holder");
    if (is_memory && block.holders > 1) {
      return about(heap, block, Kind::refcount, "has " + count_of_holders(block.holders) + " " + holders());
    }
    if (refcount && *refcount != block.holders) {
      Finding finding = about(heap, block, Kind::refcount,
                              "has refcount " + std::to_string(*refcount) + " but " +
                                  count_of_holders(block.holders) + " " + holders());
      finding.expected = "refcount " + std::to_string(block.holders);
      finding.actual = "refcount " + std::to_string(*refcount);
      return finding;
    }
  }
  return std::nullopt;
}

std::optional<Finding> audit_unreachable(const Snapshot& heap, std::string_view when) {
  const auto lost = std::ranges::find(heap.blocks(), false, &Snapshot::Block::reachable);
  if (lost == heap.blocks().end()) return std::nullopt;
  // A container explains the strings and storage that are lost with it.
  const auto container =
      std::find_if(lost, heap.blocks().end(), [](const auto& block) { return block.entry_count > 0; });
  Finding finding = about(heap, container != heap.blocks().end() ? *container : *lost, Kind::leak,
                          "is still live " + std::string(when));
  finding.is_garbage = true;
  return finding;
}

}  // namespace zvfuzz
