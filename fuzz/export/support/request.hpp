// What an exported GoogleTest case needs of the request: its state, its start and end, and the audits.
//
// A test takes the definitions in this folder that it uses. Blank lines part them, so none may hold one.
#pragma once

#include "fuzz/export/support/includes.hpp"

namespace replay {

struct Node {
  std::size_t number;
  std::function<void(Value self)> script{};
};

struct RawBlock {
  char* bytes = nullptr;
  std::size_t size = 0;
  zv::heap::Lifetime lifetime{};
};

struct State : zv::HeapHooks {
  bool permit(std::size_t, zv::BlockKind) noexcept override { return countdown == 0 || --countdown != 0; }
  void allocated(const zv::Block&) noexcept override {}
  void freeing(const void*) noexcept override {}
  std::optional<zv::Request> request;
  std::vector<std::unique_ptr<zv::Scope>> calls;
  std::vector<const zv::Array*> symbol_tables;
  std::array<Value, 4> held;
  std::array<std::unique_ptr<zv::Cursor>, 4> cursors;
  std::array<RawBlock, 4> blocks;
  std::map<std::uint64_t, Node> nodes;
  std::string output;
  std::string destructed;
  std::size_t countdown = 0;  // to the allocation that fails
  std::size_t limit = zv::heap::no_limit;
  bool met_failure = false;
};

// Never destroyed: after a failed assertion its values are not to be trusted.
inline State& state = *new State;

inline void leave_call() {
  if (state.calls.empty()) return;
  const std::unique_ptr<zv::Scope> left = std::move(state.calls.back());
  state.calls.pop_back();
  state.symbol_tables.pop_back();
}

inline void drop_handles() {
  for (std::size_t handle = 0; handle < state.held.size(); ++handle) {
    state.cursors[handle].reset();
    state.held[handle] = {};
  }
}

inline void stop_failing() {
  state.countdown = 0;
  zv::heap::set_limit(state.limit = zv::heap::no_limit);
}

// The program's raw blocks are the only leaks that a request may report.
inline void end_request() {
  stop_failing();
  while (!state.calls.empty()) leave_call();
  drop_handles();
  zv::Request::current().call_destructors();
  drop_handles();
  std::size_t abandoned = 0;
  for (RawBlock& block : state.blocks) {
    if (block.lifetime == zv::heap::Lifetime::Request && std::exchange(block, {}).bytes != nullptr)
      ++abandoned;
  }
  EXPECT_EQ(zv::Request::current().end().leaks.size(), abandoned) << "leaked blocks";
  state.request.reset();
}

inline void start_request(std::uint64_t seed, zv::HashMode mode) {
  if (state.request) end_request();  // an exception ended the last test
  state.request.emplace(zv::RequestOptions{seed, mode, zv::heap::no_limit, 0, &state});
  state.symbol_tables = {&zv::SymbolTable::global().variables()};
  state.nodes.clear();
}

// Every table is sound, and every block has as many counts as holders.
inline void audit_heap() {
  stop_failing();
  std::vector<zv::Counted*> live;
  zv::heap::walk([&](const zv::Block& block) {
    if (block.kind <= zv::BlockKind::Reference)
      live.push_back(static_cast<zv::Counted*>(const_cast<void*>(block.address)));
  });
  std::map<const void*, std::int32_t> holders;
  const auto hold = [&](const Value& value) { value.is_counted() && ++holders[value.counted()]; };
  std::vector<const void*> own;
  zv::inspect::request_blocks(own);
  for (const void* block : own) ++holders[block];
  for (const zv::Array* table : state.symbol_tables) ++holders[table->counted()];
  for (const Value& value : state.held) hold(value);
  for (const auto& cursor : state.cursors) {
    if (cursor) hold(cursor->variable()), hold(cursor->element());
  }
  for (zv::Counted* block : live) {
    Value value = Value::adopt({{.counted = block}, block->type()});
    if (value.is_reference()) hold(value.deref());
    if (value.is_object()) {
      for (const Value& property : value.as_object().declared()) hold(property);
      ++holders[value.as_object().dynamic().counted()];
    }
    if (value.is_array()) {
      EXPECT_STREQ(zv::inspect::check(value.as_array()), nullptr);
      for (const auto [key, element] : value.as_array()) {
        if (key.is_string()) ++holders[key.block()];
        hold(element);
      }
    }
    static_cast<void>(value.leak());
  }
  for (const zv::Counted* block : live) {
    EXPECT_TRUE(block->is_immutable() || block->refcount == holders[block])
        << "a block has refcount " << block->refcount << " but " << holders[block] << " holders";
    holders.erase(block);
  }
  for (const auto& [block, count] : holders) {
    EXPECT_TRUE(std::ranges::count(own, block) || static_cast<const zv::Counted*>(block)->is_immutable())
        << "a freed block has " << count << " holders";
  }
  EXPECT_STREQ(zv::inspect::check_heap(), nullptr);
  EXPECT_STREQ(zv::inspect::check_collector(), nullptr);
}

template <class Action>
auto without_failures(Action action) {
  struct Pause {
    std::size_t countdown = std::exchange(state.countdown, 0);
    Pause() { zv::heap::set_limit(zv::heap::no_limit); }
    ~Pause() { state.countdown = countdown, zv::heap::set_limit(state.limit); }
  } pause;
  return action();
}

// A call that runs out of memory changes nothing, so making it again must give the usual result.
template <class Action>
auto retried(Action action) {
  try {
    return action();
  } catch (const zv::OutOfMemory&) {
    state.met_failure = true;
    return without_failures(action);
  }
}

// The program goes on after an Error.
template <class Action>
bool throws_error(Action action) {
  try {
    action();
    return false;
  } catch (const zv::Error&) {
    return true;
  }
}

inline std::string dump(const Value& value) {
  return without_failures([&] { return std::string(zv::var_dump(value).view()); });
}

// Stands for text that is too long to spell out.
inline std::uint32_t checksum(std::string_view text) {
  std::uint32_t sum = 0;
  for (const unsigned char byte : text) sum = sum * 31 + byte;
  return sum;
}

// How many elements come before the internal pointer, and the key that an append would use.
using Positions = std::pair<std::int64_t, std::int64_t>;

inline Positions pointer_and_next_key(const Value& value) {
  const zv::Array& table = value.as_array();
  const std::optional<zv::Element> current = table.current();
  std::int64_t before = 0;
  for (auto each = table.begin(); each != table.end() && !(current && &current->value == &(*each).value);
       ++each)
    ++before;
  return {before, table.next_key().value_or(0)};
}

}  // namespace replay
