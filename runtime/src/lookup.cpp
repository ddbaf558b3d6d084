// The parts of looking up a key that are too long to inline.
#include <zv/detail/array_data.hpp>

namespace zv::detail {
namespace {

Value* value_in(Entry* entry) noexcept { return entry != nullptr ? &entry->value : nullptr; }

}  // namespace

bool same_bytes(const StringData* left, const StringData* right) noexcept {
  return equal_bytes(left->view(), right->view());
}

Value* ArrayData::probe_int(std::int64_t key) const noexcept {
  return value_in(probe(hash_int(key), IntMatcher{key}));
}

[[gnu::noinline]] Value* ArrayData::probe_bytes(std::string_view key, std::uint32_t hash) const noexcept {
  return value_in(probe(hash, BytesMatcher{key, hash}));
}

Value* ArrayData::find_bytes(std::string_view key) const noexcept {
  if (!has(flag::string_keys)) return nullptr;
  return by_length(key, [this](std::string_view bytes)
                            __attribute__((always_inline)) { return find_hashed(bytes, hash_bytes(bytes)); });
}

}  // namespace zv::detail
