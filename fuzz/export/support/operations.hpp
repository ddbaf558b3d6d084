// The operations that are written as functions, for exported GoogleTest cases. PHP's own have the prefix
// php_.
#pragma once

#include "fuzz/export/support/fixtures.hpp"

namespace replay {

// Borrowed from a by-value or a by-reference argument.
inline zv::Array& table_in(const Value& argument) {
  error_unless(argument.deref().is_array());
  return const_cast<Value&>(argument).deref().as_array();
}

inline zv::Array& table_or_new(const Value& argument) {
  if (argument.deref().is_null()) const_cast<Value&>(argument).assign(zv::Array());
  return table_in(argument);
}

inline std::int64_t offset_in(const Value& argument) { return zv_as_int({argument}).as_int(); }

inline std::optional<std::int64_t> length_in(const Value& argument) {
  return argument.is_null() ? std::nullopt : std::optional(offset_in(argument));
}

inline Value php_count(const Arguments& in) { return table_in(in[0]).size(); }

inline Value php_array_key_exists(const Arguments& in) {
  return table_in(in[1]).find(zv::to_key(in[0])) != nullptr;
}

inline Value php_current(const Arguments& in) {
  const std::optional<zv::Element> current = table_in(in[0]).current();
  return current ? current->value.deref() : Value(false);
}

inline Value php_key(const Arguments& in) {
  const std::optional<zv::Element> current = table_in(in[0]).current();
  return current ? zv::to_value(current->key) : Value();
}

inline Value php_reset(const Arguments& in) { return table_in(in[0]).pointer_reset(), php_current(in); }

inline Value php_end(const Arguments& in) { return table_in(in[0]).pointer_end(), php_current(in); }

inline Value php_next(const Arguments& in) { return table_in(in[0]).pointer_next(), php_current(in); }

inline Value php_prev(const Arguments& in) { return table_in(in[0]).pointer_prev(), php_current(in); }

inline Value php_array_pop(const Arguments& in) { return table_in(in[0]).pop(); }

inline Value php_array_shift(const Arguments& in) { return table_in(in[0]).shift(); }

inline Value php_array_unshift(const Arguments& in) {
  return table_in(in[0]).unshift(in.subspan(1)), php_count(in);
}

inline Value php_array_splice(const Arguments& in) {
  const zv::Range range = zv::clamp_range(table_in(in[0]).size(), offset_in(in[1]), length_in(in[2]));
  return table_in(in[0]).splice(range.offset, range.length, zv::to_array(in[3]));
}

inline Value php_array_slice(const Arguments& in) {
  const auto keys = zv_as_bool({in[3]}).as_bool() ? zv::Array::Keys::Keep : zv::Array::Keys::Renumber;
  return zv::array_slice(table_in(in[0]), offset_in(in[1]), length_in(in[2]), keys);
}

inline Value php_array_merge(const Arguments& in) {
  std::vector<zv::Array> tables;
  for (const Value& argument : in) tables.push_back(table_in(argument));
  return zv::array_merge(tables);
}

inline Value php_array_keys(const Arguments& in) { return zv::array_keys(table_in(in[0])); }

inline Value php_array_values(const Arguments& in) { return zv::array_values(table_in(in[0])); }

inline Value php_sort(const Arguments& in) { return zv::sort(table_in(in[0])), true; }

inline Value php_asort(const Arguments& in) { return zv::asort(table_in(in[0])), true; }

inline Value php_ksort(const Arguments& in) { return zv::ksort(table_in(in[0])), true; }

inline Value php_strlen(const Arguments& in) { return zv_as_string(in).as_string().size(); }

inline Value php_substr(const Arguments& in) {
  return zv::substr(zv_as_string({in[0]}).as_string(), offset_in(in[1]), length_in(in[2]));
}

inline void php_gc_collect_cycles(const Arguments& /*none*/) { zv::gc::collect(); }

inline void php_var_dump(const Arguments& in) {
  for (const Value& value : in) state.output += dump(value);
}

inline void zv_debug_dump(const Arguments& in) { zv::refcount_dump(in[0]); }

inline Value zv_add(const Arguments& in) {
  zv::Array& table = table_or_new(in[0]);
  return table.add(zv::to_key(in[1]), in[2]);
}

inline void zv_clear(const Arguments& in) { table_or_new(in[0]).clear(); }

inline void zv_reserve(const Arguments& in) {
  table_or_new(in[0]).reserve(in.number(1),
                              in.number(1) % 2 == 0 ? zv::Array::Keys::Renumber : zv::Array::Keys::Keep);
}

inline void zv_compact(const Arguments& in) { table_or_new(in[0]).compact(); }

template <class Change>
void each_key(const Arguments& in, Change change) {
  table_or_new(in[0]);
  std::int64_t number = in[2].is_string() ? 0 : offset_in(in[2]);
  table_in(in[0]).separate();
  for (std::size_t i = 0; i < in.number(1) && in[0].deref().is_array(); ++i) {
    retried([&] {
      change(i, in[2].is_string() ? Value(zv::String::concat(in[2].as_string(), std::to_string(number)))
                                  : number);
    });
    if (__builtin_add_overflow(number, in[3].as_int(), &number)) break;
  }
}

inline void zv_fill(const Arguments& in) {
  each_key(in, [&](std::size_t i, const Value& key) {
    set_element(const_cast<Value&>(in[0]), key, in.size() > 4 ? in[4] : i);
  });
}

inline void zv_drain(const Arguments& in) {
  each_key(in, [&](std::size_t, const Value& key) { table_in(in[0]).erase(zv::to_key(key)); });
}

inline void zv_iterate(const Arguments& in) {
  const zv::Array& table = table_in(in[0]);
  std::vector<const Value*> forwards;
  for (const auto [key, value] : table) forwards.push_back(&value);
  ASSERT_EQ(forwards.size(), table.size());
  for (auto each = table.end(); !forwards.empty(); forwards.pop_back())
    ASSERT_EQ(&(*--each).value, forwards.back());
}

inline Value zv_nest(const Arguments& in) {
  Value value = in[0];
  for (std::size_t depth = 0; depth < in.number(1); ++depth) value = array_of({value});
  return value;
}

inline Value zv_intern(const Arguments& in) {
  Value value = in[0];
  if (value.is_string()) return zv::String::intern(value.as_string());
  throws_error([&] { value = table_in(value).freeze(); });
  return value;
}

inline void zv_addref(const Arguments& in) { state.held[in.number(0)] = in[1]; }

inline Value zv_release(const Arguments& in) { return std::move(state.held[in.number(0)]); }

inline void zv_cursor_close(const Arguments& in) { state.cursors[in.number(0)].reset(); }

inline Value zv_cursor_next(const Arguments& in) {
  if (!state.cursors[in.number(0)]) return {};
  std::optional<Value> key = state.cursors[in.number(0)]->next();
  if (!key) zv_cursor_close(in);
  return std::move(key).value_or(Value());
}

inline Value zv_cursor_open(const Arguments& in) {
  while (state.cursors[in.number(0)]) zv_cursor_close(in);
  if (in[1].deref().is_array())
    state.cursors[in.number(0)] = std::make_unique<zv::Cursor>(const_cast<Value&>(in[1]));
  return retried([&] { return zv_cursor_next(in); });
}

inline Value zv_cursor_get(const Arguments& in) {
  return state.cursors[in.number(0)] ? state.cursors[in.number(0)]->value() : Value();
}

inline void zv_cursor_set(const Arguments& in) {
  if (state.cursors[in.number(0)])
    state.cursors[in.number(0)]->value() = std::move(const_cast<Value&>(in[1]));
}

inline zv::heap::Lifetime lifetime_in(const Value& argument) {
  return zv::to_bool(argument) ? zv::heap::Lifetime::Persistent : zv::heap::Lifetime::Request;
}

inline void expect_filled(const char* bytes, std::size_t size, char byte) {
  EXPECT_EQ(static_cast<std::size_t>(std::count(bytes, bytes + size, byte)), size)
      << "a block lost its contents";
}

// Fills the new block with its handle's letter, then checks and frees the earlier one.
inline void replace_block(std::size_t handle, RawBlock block) {
  const auto letter = static_cast<char>('a' + handle);
  std::fill_n(block.bytes, block.size, letter);
  std::swap(block, state.blocks[handle]);
  expect_filled(block.bytes, block.size, letter);
  zv::heap::free(block.bytes, block.lifetime);
}

inline void zv_free(const Arguments& in) { replace_block(in.number(0), {}); }

inline void zv_alloc(const Arguments& in) {
  const zv::heap::Lifetime lifetime = lifetime_in(in[2]);
  replace_block(in.number(0),
                {static_cast<char*>(zv::heap::allocate(in.number(1), lifetime)), in.number(1), lifetime});
}

inline void zv_calloc(const Arguments& in) {
  RawBlock block{.lifetime = lifetime_in(in[3])};
  const bool wraps = __builtin_mul_overflow(in.number(1), in.number(2), &block.size);
  try {
    block.bytes = static_cast<char*>(zv::heap::allocate_zeroed(in.number(1), in.number(2), block.lifetime));
  } catch (const zv::OutOfMemory&) {
    error_unless(!wraps);
    throw;
  }
  ASSERT_FALSE(wraps);
  expect_filled(block.bytes, block.size, 0);
  replace_block(in.number(0), block);
}

inline void zv_realloc(const Arguments& in) {
  RawBlock block = state.blocks[in.number(0)];
  block.bytes = static_cast<char*>(zv::heap::reallocate(block.bytes, in.number(1), block.lifetime));
  expect_filled(block.bytes, std::min(block.size, in.number(1)), static_cast<char>('a' + in.number(0)));
  state.blocks[in.number(0)] = {};
  replace_block(in.number(0), {block.bytes, in.number(1), block.lifetime});
}

inline void zv_strdup(const Arguments& in) {
  const zv::String text = zv_as_string({in[1]}).as_string();
  const RawBlock block{zv::heap::duplicate(text, lifetime_in(in[2])), text.size() + 1, lifetime_in(in[2])};
  EXPECT_EQ(std::memcmp(block.bytes, text.c_str(), block.size), 0);
  replace_block(in.number(0), block);
}

inline void zv_memory_limit(const Arguments& in) {
  zv::heap::set_limit(state.limit = in.number(0) != 0 ? in.number(0) : zv::heap::no_limit);
}

inline void zv_on_destruct(const Value& node, std::function<void(Value self)> script) {
  error_unless(object_in(node).class_entry().name() == "Node");
  state.nodes.at(node.as_object().id()).script = std::move(script);
}

inline constexpr zv::ResourceType stream{"stream", [](void*) noexcept {}};

inline Value zv_resource(const Arguments& /*none*/) { return zv::Resource(stream, nullptr); }

inline void zv_close(const Arguments& in) {
  error_unless(in[0].is_resource() && in[0].as_resource().is_open());
  in[0].as_resource().close();
}

inline void zv_gc_threshold(const Arguments& in) { zv::gc::set_threshold(in.number(0)); }

inline void zv_enter(const Arguments& /*none*/) {
  state.calls.push_back(std::make_unique<zv::Scope>());
  state.symbol_tables.push_back(&zv::SymbolTable::active().variables());
}

inline void zv_leave(const Arguments& /*none*/) { leave_call(); }

inline void zv_global(const Arguments& in) {
  zv::SymbolTable::active().bind_global(zv_as_string(in).as_string());
}

}  // namespace replay
