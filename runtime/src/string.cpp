// Making and changing strings.
#include <algorithm>
#include <cstring>

#include "state.hpp"

namespace zv {

using namespace detail;

namespace {

constexpr std::size_t overhead = sizeof(StringData) + 1;

std::size_t checked_length(std::size_t length, std::size_t more = 0) {
  if (length > String::max_size || more > String::max_size - length) throw OutOfMemory();
  return length + more;
}

[[gnu::always_inline]] inline StringData* new_string(std::size_t length) {
  const std::size_t size = overhead + length;
  void* memory = allocate_block(size, BlockKind::String);
  auto* string = new (memory)
      StringData{{Type::String, class_of(size) << flag::root_shift}, 0, static_cast<std::uint32_t>(length)};
  string->bytes()[length] = '\0';
  return string;
}

bool fits_in_place(const StringData* string, std::size_t length) noexcept {
  return string->refcount == 1 && overhead + length <= size_of(class_of(string));
}

void set_length(StringData* string, std::size_t length) noexcept {
  resize_block(string, overhead + length);
  string->hash = 0;
  string->length = static_cast<std::uint32_t>(length);
  string->bytes()[length] = '\0';
}

}  // namespace

Counted* String::make(std::string_view bytes) {
  StringData* string = new_string(checked_length(bytes.size()));
  copy_bytes(string->bytes(), bytes);
  return string;
}

String String::uninitialized(std::size_t size) { return {Adopt{}, new_string(checked_length(size))}; }

String String::concat(std::string_view left, std::string_view right) {
  StringData* string = new_string(checked_length(left.size(), right.size()));
  copy_bytes(string->bytes(), left);
  copy_bytes(string->bytes() + left.size(), right);
  return {Adopt{}, string};
}

// Size classes grow geometrically, so a run of appends copies each byte a bounded number of times.
void String::append(std::string_view bytes) {
  StringData* string = block();
  const std::size_t old_length = string->length;
  const std::size_t length = checked_length(old_length, bytes.size());
  if (fits_in_place(string, length)) {
    set_length(string, length);
    copy_bytes(string->bytes() + old_length, bytes);
  } else {
    *this = concat(view(), bytes);
  }
}

void String::set_byte(std::size_t offset, char byte) {
  const std::size_t old_length = size();
  const std::size_t length = std::max(old_length, checked_length(offset, 1));
  if (fits_in_place(block(), length)) {
    set_length(block(), length);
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
  set_length(block(), size);
}

PermanentString::PermanentString(std::string_view bytes) {
  const auto length = static_cast<std::uint32_t>(checked_length(bytes.size()));
  auto* string = new (::operator new(overhead + length))
      StringData{{Type::String, flag::permanent, Counted::immutable}, 0, length};
  copy_bytes(string->bytes(), bytes);
  string->bytes()[length] = '\0';
  string_ = String(Adopt{}, string);
}

PermanentString::~PermanentString() { ::operator delete(string_.leak()); }

}  // namespace zv
