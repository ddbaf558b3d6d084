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

// A built-in extension's variables cannot be told from the engine's, and a class leads to all of the engine.
Image::Holders kept_blocks(const Reflection& reflection) {
  if (reflection.module.handle == nullptr) return {};
  Image::Holders classes;
  void* type = nullptr;
  ZEND_HASH_FOREACH_PTR(CG(class_table), type) { classes[type] = 0; }
  ZEND_HASH_FOREACH_END();
  return reflection.image.held_blocks(std::move(classes));
}

}  // namespace

void Survivors::note_objects(Reflection& reflection) {
  const std::optional<PointerCensus> census = PointerCensus::take(zend::heap(), reflection.image);
  for (std::uint32_t handle = 1; handle < EG(objects_store).top; ++handle) {
    zend_object* object = EG(objects_store).object_buckets[handle];
    if (!IS_OBJ_VALID(object)) continue;
    objects_[block_of(reinterpret_cast<zend_refcounted*>(object))] = {
        std::string(zend::view(object->ce->name)), census && census->pointers_into(object, 1) > 0};
  }
}

std::vector<Block> Survivors::roots() {
  std::vector<Block> blocks;
  std::ranges::copy_if(zend::heap().blocks(), std::back_inserter(blocks), &Block::live);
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
  std::vector<Block> found;
  std::ranges::copy_if(blocks, std::back_inserter(found),
                       [&](const Block& block) { return !held.contains(&block); });
  if (found.empty() && !blocks.empty()) found.push_back(blocks.front());
  return found;
}

void Survivors::clear() {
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

Finding Survivors::explain(const Reflection& reflection, const Callee& culprit,
                           const Keepers* keepers) const {
  const std::vector<Block> all = roots();
  // Earlier calls may have leaked too. This is the likeliest to be the culprit's.
  const auto is_its_argument = [&](const Block& block) {
    return arguments.contains(block.address) && arguments.at(block.address).callee == &culprit;
  };
  const auto retained = std::find_if(all.rbegin(), all.rend(), is_its_argument);
  const bool is_culprits = retained != all.rend();
  const Block& root = is_culprits ? *retained : all.back();
  const auto argument = arguments.find(root.address);
  std::string what = argument != arguments.end() ? argument->second.description : noun(root);
  if (argument != arguments.end() && !is_culprits) what += " of " + argument->second.callee->title + "()";
  Finding finding{.kind = Kind::leak,
                  .message = "leaks " + what,
                  .block = reinterpret_cast<std::uintptr_t>(root.address),
                  .leaks = all.size()};

  const Image::Holders holders = kept_blocks(reflection);
  const auto object = objects_.find(root.address);
  // What another function put in a variable, it may have released since without clearing the pointer.
  const Keepers::Keeper* keeper = is_culprits && keepers != nullptr ? keepers->find(finding.block) : nullptr;
  const bool is_anothers_pointer = keeper != nullptr && keeper->callee != &culprit;
  if (const auto holder = holders.find(root.address); holder != holders.end() && !is_anothers_pointer) {
    finding.topic = topic::kept;
    finding.message = "keeps " + what + " past the end of the request, which frees it";
    finding.sites.push_back(reflection.image.variable_at(holder->second));
  } else if (object != objects_.end() && object->second.is_pointed_to) {
    finding.message = "leaks " + noun(root) + " (if it is in a cycle, a get_gc handler hides that)";
  } else if (is_culprits) {
    finding.kind = Kind::refcount;
    finding.topic = topic::extra_addref;
    finding.message = "takes a count on " + what + " that is never released";
  }
  return finding;
}

}  // namespace zvfuzz::calls
