// The cycle collector, by trial deletion: subtract the counts that the suspects and all they reach hold
// on each other; what still has a count is held from outside, and keeps alive all that it reaches.
#include <algorithm>
#include <functional>
#include <zv/inspect.hpp>

#include "state.hpp"

namespace zv {
namespace detail {

constinit thread_local Collector collector{};

namespace {

constexpr std::uint32_t root_bits = flag::buffered | ~0U << flag::root_shift;
// A header has room for only the low bits of its place in the root buffer.
constexpr std::size_t root_period = std::size_t{1} << (32 - flag::root_shift);
// Destructors can make new garbage with destructors for ever.
constexpr int destructor_rounds = 2;

bool is_node(const Counted* block) noexcept { return block->has(flag::nests) && !block->is_immutable(); }

bool is_pending(const Counted* node) noexcept {
  return node->type() == Type::Object && node->has(flag::pending);
}

// Calls `visit` with each node that this one holds. Returning true from it cuts the link, uncounted.
template <class Visit>
[[gnu::always_inline]] inline void for_each_link(Counted* node, Visit visit) noexcept {
  char* cell = nullptr;
  std::size_t count = 1;
  std::size_t stride = sizeof(Value);
  if (node->type() == Type::Array) {
    const auto* array = static_cast<ArrayData*>(node);
    cell = static_cast<char*>(array->slots);
    count = array->used;
    stride = array->stride();
  } else if (node->type() == Type::Object) {
    auto* object = static_cast<ObjectData*>(node);
    if (is_node(object->dynamic.counted()) && visit(object->dynamic.counted())) (void)object->dynamic.leak();
    cell = reinterpret_cast<char*>(object->declared().data());
    count = object->declared().size();
  } else {
    cell = reinterpret_cast<char*>(&static_cast<ReferenceData*>(node)->value);
  }
  for (; count != 0; --count, cell += stride) {
    Zval& value = reinterpret_cast<Value*>(cell)->raw();
    if (value.tag > Type::String && is_node(value.payload.counted) && visit(value.payload.counted))
      value.tag = Type::Null;
  }
}

// Extends the roots to all that they reach, with the `buffered` flag for "seen".
std::span<Counted*> subtract_inner_counts() noexcept {
  Counted** const nodes = collector.roots;
  std::size_t count = std::exchange(collector.root_count, 0);
  for (std::size_t next = 0; next < count; ++next) {
    for_each_link(nodes[next], [&](Counted* child) {
      require(child->refcount != 0, "a value has more holders than its refcount");
      --child->refcount;
      if (!child->has(flag::buffered)) {
        child->set_flags(flag::buffered);
        nodes[count++] = child;
      }
      return false;
    });
  }
  return {nodes, count};
}

// Restores the counts that a live node and all it reaches hold, and clears their flags.
void revive(Counted* node) noexcept {
  Counted** const stack = collector.work;
  std::size_t depth = 0;
  node->clear_flags(root_bits);
  stack[depth++] = node;
  while (depth != 0) {
    for_each_link(stack[--depth], [&](Counted* child) {
      ++child->refcount;
      if (child->has(flag::buffered)) {
        child->clear_flags(root_bits);
        stack[depth++] = child;
      }
      return false;
    });
  }
}

struct Garbage {
  std::size_t count = 0;  // at the start of the work list; the counts that they hold are still subtracted
  std::size_t survivors = 0;
  bool has_pending = false;
};

Garbage find_garbage(bool spare_pending) noexcept {
  const std::span<Counted*> nodes = subtract_inner_counts();
  for (Counted* node : nodes)
    if (node->has(flag::buffered) && (node->refcount != 0 || (spare_pending && is_pending(node))))
      revive(node);
  Garbage garbage;
  for (Counted* node : nodes) {
    if (node->has(flag::buffered)) {
      node->clear_flags(root_bits);
      garbage.has_pending |= is_pending(node);
      collector.work[garbage.count++] = node;
    } else if (node->refcount == 0) {
      // Spared, but only garbage holds it, so it dies with that, destructor and all.
      collector.work[garbage.count++] = node;
    } else if (spare_pending && is_pending(node)) {
      add_root(node);
    }
  }
  garbage.survivors = nodes.size() - garbage.count;
  return garbage;
}

void sort_by_id(std::span<Counted*> objects) noexcept {
  std::ranges::sort(objects, {}, [](Counted* object) { return static_cast<ObjectData*>(object)->id; });
}

// Makes the garbage whole again, and suspect, since a destructor may do anything with it.
void run_destructors(std::span<Counted*> garbage) noexcept {
  std::size_t pending = 0;
  for (Counted* node : garbage) {
    for_each_link(node, [](Counted* child) {
      ++child->refcount;
      return false;
    });
    add_root(node);
    if (is_pending(node)) garbage[pending++] = node;
  }
  const std::span<Counted*> objects = garbage.first(pending);
  sort_by_id(objects);
  PendingLink doomed{&doomed, &doomed};
  for (Counted* object : objects) {
    unlink(*static_cast<ObjectData*>(object));
    link_last(doomed, *static_cast<ObjectData*>(object));
  }
  call_destructors(doomed);
}

void free_garbage(std::size_t count) noexcept {
  // All links go before anything is freed, because a resource's destructor may run any code.
  const std::span<Counted*> garbage(collector.work, count);
  for (Counted* node : garbage) {
    node->refcount = 1;
    if (!is_pending(node)) for_each_link(node, [](Counted*) { return true; });
  }
  sort_by_id(std::ranges::partition(garbage, std::not_fn(is_pending)));
  for (std::size_t next = 0; next < count; ++next) destroy(collector.work[next]);
}

void set_trigger(std::size_t survivors) noexcept {
  collector.trigger = collector.threshold == 0 ? SIZE_MAX : std::max(collector.threshold, survivors);
}

std::size_t root_slot(const Counted* block) noexcept {
  std::size_t slot = block->info >> flag::root_shift;
  while (collector.roots[slot] != block) slot += root_period;
  return slot;
}

}  // namespace

void suspect_cycle(Counted* block) noexcept {
  require(state.request != nullptr, "release after the request has ended");
  add_root(block);
  if (collector.root_count >= collector.trigger) gc::collect();
}

void remove_root(Counted* block) noexcept {
  const std::size_t slot = root_slot(block);
  Counted* last = collector.roots[--collector.root_count];
  collector.roots[slot] = last;
  last->info = (last->info & ~root_bits) | (block->info & root_bits);
  block->clear_flags(root_bits);
}

}  // namespace detail

using namespace detail;

std::size_t gc::collect() noexcept {
  if (collector.busy) return 0;
  collector.busy = true;
  Garbage garbage = find_garbage(false);
  for (int round = 1; garbage.has_pending; ++round) {
    run_destructors({collector.work, garbage.count});
    garbage = find_garbage(round == destructor_rounds);
  }
  free_garbage(garbage.count);
  set_trigger(garbage.survivors);
  collector.busy = false;
  return garbage.count;
}

void gc::set_threshold(std::size_t roots) noexcept {
  collector.threshold = roots;
  set_trigger(0);
}

std::size_t gc::buffered_roots() noexcept { return collector.root_count; }

const char* inspect::check_collector() noexcept {
  for (std::size_t slot = 0; slot < collector.root_count; ++slot) {
    const Counted* root = collector.roots[slot];
    const std::uint32_t expected = flag::buffered | static_cast<std::uint32_t>(slot) << flag::root_shift;
    if (root->refcount <= 0) return "a buffered root is dead or immutable";
    if ((root->info & root_bits) != expected) return "a buffered root does not know its place in the buffer";
  }
  return nullptr;
}

}  // namespace zv
