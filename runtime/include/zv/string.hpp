// Binary-safe, refcounted, copy-on-write strings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <zv/detail/allocator.hpp>
#include <zv/detail/bytes.hpp>
#include <zv/detail/handle.hpp>

namespace zv {
namespace detail {

// The bytes and a NUL follow.
struct StringData : Counted {
  std::uint32_t hash;  // 0 until needed; see cache_hash()
  std::uint32_t length;

  static constexpr std::size_t block_size(std::size_t size) noexcept { return sizeof(StringData) + size + 1; }
  SizeClass size_class() const noexcept { return info >> flag::root_shift; }
  bool can_grow_to(std::size_t size) const noexcept {
    return refcount == 1 && block_size(size) <= size_of(size_class()) && size <= UINT32_MAX;
  }
  void resize(std::size_t size) noexcept {
    resize_block(this, block_size(size));
    hash = 0;
    length = static_cast<std::uint32_t>(size);
    bytes()[size] = '\0';
  }

  char* bytes() noexcept { return reinterpret_cast<char*>(this + 1); }
  std::string_view view() const noexcept { return {reinterpret_cast<const char*>(this + 1), length}; }
};

struct EmptyString : StringData {
  char terminator;
};
inline constexpr EmptyString empty_string{{{Type::String, flag::permanent, Counted::immutable}, 0, 0}, 0};

}  // namespace detail

class String : public detail::Handle<Type::String, &detail::empty_string> {
 public:
  // A longer string throws OutOfMemory.
  static constexpr std::size_t max_size = UINT32_MAX;

  // Empty and immutable; allocates nothing.
  String() noexcept = default;
  // Always a new block, even for no bytes.
  explicit String(std::string_view bytes) : Handle(make(bytes)) {}
  String(detail::Adopt, Counted* block) noexcept : Handle(block) {}

  // For the caller to fill through mutable_data(), which saves copying a buffer.
  static String uninitialized(std::size_t size);
  static String concat(std::string_view left, std::string_view right);
  // The request's one immutable string with these bytes. It lives until the request ends.
  static String intern(std::string_view bytes);

  std::size_t size() const noexcept { return block()->length; }
  bool empty() const noexcept { return size() == 0; }
  const char* c_str() const noexcept { return view().data(); }
  std::string_view view() const noexcept { return block()->view(); }
  operator std::string_view() const noexcept { return view(); }
  bool operator==(const String& other) const noexcept { return view() == other.view(); }
  bool operator==(std::string_view bytes) const noexcept { return view() == bytes; }

  // In place when unshared. `bytes` may lie inside this string.
  [[gnu::always_inline]] void append(std::string_view bytes) {
    detail::StringData* string = block();
    const std::size_t old_length = string->length;
    if (!string->can_grow_to(old_length + bytes.size())) [[unlikely]]
      return append_to_copy(bytes);
    string->resize(old_length + bytes.size());
    detail::copy_bytes(string->bytes() + old_length, bytes);
  }
  // `$s[offset] = byte`: a string that is too short is first padded with spaces.
  void set_byte(std::size_t offset, char byte);
  // The string must be unshared. The pointer is good until the string is next copied, hashed or changed.
  char* mutable_data() noexcept;
  // Keeps the first `size` bytes of an unshared string, in place.
  void truncate(std::size_t size) noexcept;

  detail::StringData* block() const noexcept { return static_cast<detail::StringData*>(block_); }

 private:
  static Counted* make(std::string_view bytes);
  void append_to_copy(std::string_view bytes);
};

// Owns an immutable string that needs no request, for data that threads share: names and defaults in
// class entries. It must outlive every request that uses it.
class PermanentString {
 public:
  explicit PermanentString(std::string_view bytes);
  PermanentString(const PermanentString&) = delete;
  PermanentString& operator=(const PermanentString&) = delete;
  ~PermanentString();

  const String& get() const noexcept { return string_; }

 private:
  String string_;
};

}  // namespace zv
