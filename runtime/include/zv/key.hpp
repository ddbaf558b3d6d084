// Key: a borrowed array key, either an integer or a string.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <zv/string.hpp>

namespace zv {

// The integer that these bytes are the canonical spelling of: "7" and "-7", but not "07" or "-0".
[[gnu::pure]] std::optional<std::int64_t> canonical_integer(std::string_view bytes) noexcept;

namespace detail {

constexpr bool may_start_integer(char first) noexcept { return first >= '-' && first <= '9'; }

// A string that spells an integer keeps no hash, so one that has a hash is a key as it stands.
inline void cache_hash(StringData* string, std::uint32_t hash) noexcept {
  if (!may_start_integer(string->bytes()[0]) || !canonical_integer(string->view())) [[likely]]
    string->hash = hash;
}

}  // namespace detail

// Like string_view, a Key owns nothing. Made from a string, it follows PHP: "7" is the integer 7.
class Key {
 public:
  template <std::integral Int>
  Key(Int number) noexcept : source_(nullptr), word_(static_cast<std::int64_t>(number)) {}
  Key(const String& string) noexcept : Key(string.block()) {
    if (string.block()->hash == 0) [[unlikely]]
      normalise(string.c_str()[0]);
  }
  Key(std::string_view bytes) noexcept : Key(verbatim(bytes)) {
    if (!bytes.empty()) normalise(bytes[0]);
  }
  Key(const char* text) noexcept : Key(std::string_view(text)) {}
  Key(const std::string& bytes) noexcept : Key(std::string_view(bytes)) {}
  explicit Key(detail::StringData* block) noexcept : source_(block), word_(whole_block) {
    detail::assume(block != nullptr);
  }

  // A string key even if it spells an integer, as the names of properties and variables are.
  static Key verbatim(const String& string) noexcept { return Key(string.block()); }
  static Key verbatim(std::string_view bytes) noexcept {
    return {bytes.data() == nullptr ? "" : bytes.data(), static_cast<std::int64_t>(bytes.size())};
  }

  bool is_int() const noexcept { return source_ == nullptr; }
  bool is_string() const noexcept { return source_ != nullptr; }

  std::int64_t integer() const noexcept {
    require(is_int(), "wrong-type access: not an integer key");
    return word_;
  }
  std::string_view view() const noexcept {
    if (has_block()) return block()->view();
    return {static_cast<const char*>(source_), static_cast<std::size_t>(word_)};
  }
  // Owned. Allocates only if the key was made from bare bytes.
  String string() const {
    if (!has_block()) return String(view());
    block()->addref();
    return {detail::Adopt{}, block()};
  }

  // Whether a string key was made from a String, which block() then borrows.
  bool has_block() const noexcept {
    require(is_string(), "wrong-type access: not a string key");
    return word_ == whole_block;
  }
  detail::StringData* block() const noexcept {
    return static_cast<detail::StringData*>(const_cast<void*>(source_));
  }

 private:
  static constexpr std::int64_t whole_block = -1;

  Key(const void* source, std::int64_t word) noexcept : source_(source), word_(word) {
    detail::assume(word != whole_block);
  }

  [[gnu::always_inline]] void normalise(char first) noexcept {
    if (!detail::may_start_integer(first)) [[likely]]
      return;
    if (const auto number = canonical_integer(view())) *this = *number;
  }

  const void* source_;  // null, a StringData or bare bytes
  std::int64_t word_;   // the integer, whole_block or the number of bytes
};

}  // namespace zv
