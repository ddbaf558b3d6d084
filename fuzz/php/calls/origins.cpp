// Records stacks by block, and words ASan's reports in terms of the request heap.
#include "fuzz/php/calls/origins.hpp"

#include <format>

namespace zvfuzz::calls {
namespace {

// How far past its end an access still counts as a block's.
constexpr std::size_t reach = 32;
// Past this, the unwinding would be taken for a hang.
constexpr std::size_t max_origins = 4000;

}  // namespace

void Origins::allocated(std::uintptr_t address, std::size_t size, Type type) {
  next_.allocated(address, size, type);
  if (origins_.size() >= max_origins) return;
  Origin& origin = origins_[~address] = {size};
  if (is_in_extension_) origin.made = current_stack();
}

void Origins::freeing(std::uintptr_t address) {
  next_.freeing(address);
  const auto found = origins_.find(~address);
  if (found == origins_.end() || !found->second.freed.empty()) return;
  // An object's free handler may run in any statement.
  if (is_in_extension_ || !found->second.made.empty()) found->second.freed = current_stack();
}

void Origins::add_sites(std::uintptr_t byte, const Image& image, std::vector<Site>& sites) const {
  const auto found = origins_.lower_bound(~byte);
  if (found == origins_.end()) return;
  const auto& [hidden, origin] = *found;
  if (byte - ~hidden >= origin.size + reach) return;
  image.add_sites("made at", origin.made, sites);
  image.add_sites("freed at", origin.freed, sites);
}

Finding explain_report(const Death& death, const zend::TrackedHeap& heap) {
  Finding finding = death.finding;
  const bool writes = death.report.contains("\nWRITE of size");
  const std::string_view access = writes ? "writes to" : "reads";
  const auto found = [&](Kind kind, std::string message) {
    return Finding{.kind = kind, .message = std::move(message), .block = finding.block};
  };
  if (finding.kind == Kind::double_free) return found(Kind::double_free, "frees a block a second time");
  const auto offset_in = [&](const auto& block) {
    return finding.block - reinterpret_cast<std::uintptr_t>(block.address);
  };
  for (const zend::TrackedHeap::Block& block : heap.blocks()) {
    if (block.live || offset_in(block) >= block.size) continue;
    return found(Kind::use_after_free,
                 std::format("{} a block of {} bytes after it was freed", access, block.size));
  }
  for (const zend::TrackedHeap::Block& block : heap.blocks()) {
    if (block.address == nullptr || offset_in(block) - block.size >= reach) continue;
    return found(Kind::overflow, std::format("{} a block of {} bytes past its end", access, block.size));
  }
  if (finding.kind == Kind::use_after_free)
    return found(finding.kind, std::format("{} memory after it was freed", access));
  finding.message = "crashes: " + finding.message;
  return finding;
}

}  // namespace zvfuzz::calls
