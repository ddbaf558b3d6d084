// Making a string's block, inline for the paths that handle many.
#pragma once

#include <new>
#include <zv/string.hpp>

namespace zv::detail {

inline std::size_t checked_length(std::size_t length, std::size_t more = 0) {
  if (length > String::max_size || more > String::max_size - length) throw OutOfMemory();
  return length + more;
}

[[gnu::always_inline]] inline StringData* new_string(std::size_t length) {
  const std::size_t size = StringData::block_size(length);
  void* memory = allocate_block(size, BlockKind::String);
  auto* string = new (memory)
      StringData{{Type::String, class_of(size) << flag::root_shift}, 0, static_cast<std::uint32_t>(length)};
  string->bytes()[length] = '\0';
  return string;
}

[[gnu::always_inline]] inline StringData* copy_string(std::string_view bytes) {
  StringData* string = new_string(checked_length(bytes.size()));
  copy_bytes(string->bytes(), bytes);
  return string;
}

}  // namespace zv::detail
