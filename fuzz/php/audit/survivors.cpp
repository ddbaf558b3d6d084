// Picks the block that the others hang on, and tells a leak from an extra addref and from a kept value.
#include "fuzz/php/audit/survivors.hpp"

#include <set>

#include "fuzz/php/audit/trail.hpp"
#include "fuzz/php/calls/call_table.hpp"
#include "fuzz/php/calls/pointer_census.hpp"
#include "fuzz/subjects/zend/values.hpp"

namespace zvfuzz::calls {
namespace {

using Block = zend::TrackedHeap::Block;

// The first to which no other points, or the first of all if they form a cycle.
const Block& root_of(const std::vector<Block>& blocks) {
  std::map<const std::byte*, const Block*> by_address;
  for (const Block& block : blocks) by_address[block.address] = &block;
  std::set<const Block*> held;
  for (const Block& block : blocks) {
    for (const std::byte* pointer :
         std::span(reinterpret_cast<std::byte**>(block.address), block.size / sizeof(void*))) {
      const auto after = by_address.upper_bound(pointer);
      if (after == by_address.begin()) continue;
      const Block* target = std::prev(after)->second;
      if (target != &block && pointer < target->address + target->size) held.insert(target);
    }
  }
  const auto root = std::ranges::find_if(blocks, [&](const Block& block) { return !held.contains(&block); });
  return root != blocks.end() ? *root : blocks.front();
}

}  // namespace

void Survivors::note_objects(Reflection& reflection) {
  for (std::uint32_t handle = 1; handle < EG(objects_store).top; ++handle) {
    zend_object* object = EG(objects_store).object_buckets[handle];
    if (!IS_OBJ_VALID(object)) continue;
    objects_[block_of(reinterpret_cast<zend_refcounted*>(object))] = {
        std::string(zend::view(object->ce->name)), reflection.operators(object->ce) != nullptr};
  }
}

void Survivors::note_dropped(std::size_t first_block, const Image& image) {
  const std::optional<PointerCensus> census = PointerCensus::take(zend::heap(), image);
  if (!census) return;
  std::set<const void*> in_variables;
  zval* value = nullptr;
  ZEND_HASH_FOREACH_VAL_IND(&EG(symbol_table), value) {
    if (Z_REFCOUNTED_P(value) && !is_freed(Z_COUNTED_P(value)))
      in_variables.insert(block_of(Z_COUNTED_P(value)));
  }
  ZEND_HASH_FOREACH_END();
  for (std::size_t index = first_block; index < zend::heap().blocks().size(); ++index) {
    const Block& block = zend::heap().blocks()[index];
    if (!block.live || in_variables.contains(block.address)) continue;
    if (census->pointers_into(block.address, block.size + 1) == 0) dropped_.push_back(index);
  }
}

const Block* Survivors::dropped_block() const {
  const auto is_live = [](std::size_t index) { return zend::heap().blocks()[index].live; };
  const auto found = std::ranges::find_if(dropped_, is_live);
  return found == dropped_.end() ? nullptr : &zend::heap().blocks()[*found];
}

void Survivors::clear() {
  dropped_.clear();
  if (!arguments.empty()) arguments.clear();
  if (!objects_.empty()) objects_.clear();
}

// The allocator is not told types, so this goes by the header.
std::string Survivors::noun(const Block& block) const {
  if (const auto object = objects_.find(block.address); object != objects_.end()) {
    return "an object of class " + object->second.class_name;
  }
  if (zend::is_array_block(block)) return "an array";
  const auto* string = reinterpret_cast<const zend_string*>(block.address);
  if (block.size > _ZSTR_HEADER_SIZE && GC_TYPE(string) == IS_STRING &&
      string->len < block.size - _ZSTR_HEADER_SIZE) {
    return "a string";
  }
  return "a block of " + std::to_string(block.size) + " bytes";
}

Finding Survivors::explain(const Image& image) const {
  std::vector<Block> live;
  std::ranges::copy_if(zend::heap().blocks(), std::back_inserter(live), &Block::live);
  const Block& root = has_dropped() ? *dropped_block() : root_of(live);
  const auto argument = arguments.find(root.address);
  const std::string what = argument != arguments.end() ? argument->second : noun(root);
  Finding finding{.kind = Kind::leak,
                  .message = "leaks " + what,
                  .block = reinterpret_cast<std::uintptr_t>(root.address),
                  .is_calls_own = has_dropped()};

  const Image::Holders holders = image.held_blocks();
  if (const auto holder = holders.find(root.address); holder != holders.end()) {
    finding.topic = topic::kept;
    finding.message = "keeps " + what + " past the end of the request, which frees it";
    finding.sites.push_back(image.variable_at(holder->second));
    return finding;
  }
  if (argument != arguments.end()) {
    finding.kind = Kind::refcount;
    finding.topic = topic::extra_addref;
    finding.message = "takes a count on " + what + " that is never released";
  }
  if (const auto object = objects_.find(root.address);
      object != objects_.end() && object->second.is_extensions) {
    finding.message += " (a cycle does this if get_gc hides it)";
  }
  return finding;
}

}  // namespace zvfuzz::calls
