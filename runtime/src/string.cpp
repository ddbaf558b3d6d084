// Making and changing strings.
#include <algorithm>
#include <cstring>

#include "new_string.hpp"

namespace zv {

using namespace detail;

Counted* String::make(std::string_view bytes) {
  return by_length(bytes,
                   [](std::string_view text) __attribute__((always_inline)) { return copy_string(text); });
}

String String::uninitialized(std::size_t size) { return {Adopt{}, new_string(checked_length(size))}; }

String String::concat(std::string_view left, std::string_view right) {
  StringData* string = new_string(checked_length(left.size(), right.size()));
  copy_bytes(string->bytes(), left);
  copy_bytes(string->bytes() + left.size(), right);
  return {Adopt{}, string};
}

void String::append_to_copy(std::string_view bytes) {
  constexpr std::size_t max_spare = 4096;  // beyond this, size classes grow fast enough by themselves
  const std::string_view old = view();
  const std::size_t length = checked_length(old.size(), bytes.size());
  // A string that has outgrown a block of its own is probably being built, and will grow again.
  const std::size_t spare = refcount() == 1 ? std::min({length * 2 + 64, max_spare, max_size - length}) : 0;
  StringData* string = new_string(length + spare);
  string->resize(length);
  copy_bytes(string->bytes(), old);
  copy_bytes(string->bytes() + old.size(), bytes);
  replace(string);
}

void String::set_byte(std::size_t offset, char byte) {
  const std::size_t old_length = size();
  const std::size_t length = std::max(old_length, checked_length(offset, 1));
  if (block()->can_grow_to(length)) {
    block()->resize(length);
  } else {
    StringData* copy = new_string(length);
    copy_bytes(copy->bytes(), view());
    replace(copy);
  }
  std::memset(block()->bytes() + old_length, ' ', length - old_length);
  block()->bytes()[offset] = byte;
}

char* String::mutable_data() noexcept {
  require(refcount() == 1, "write to a shared or immutable string");
  block()->hash = 0;
  return block()->bytes();
}

void String::truncate(std::size_t size) noexcept {
  require(refcount() == 1, "write to a shared or immutable string");
  require(size <= block()->length, "string truncated to more than its length");
  block()->resize(size);
}

PermanentString::PermanentString(std::string_view bytes) {
  const auto length = static_cast<std::uint32_t>(checked_length(bytes.size()));
  auto* string = new (::operator new(StringData::block_size(length)))
      StringData{{Type::String, flag::permanent, Counted::immutable}, 0, length};
  copy_bytes(string->bytes(), bytes);
  string->bytes()[length] = '\0';
  string_ = String(Adopt{}, string);
}

PermanentString::~PermanentString() { ::operator delete(string_.leak()); }

}  // namespace zv
