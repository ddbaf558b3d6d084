// The raw layer: the 16-byte tagged cell, and the header of every refcounted block.
#pragma once

#include <cstdint>
#include <zv/error.hpp>

namespace zv {

// Bit 3 flags the types whose payload points at a Counted.
enum class Type : std::uint32_t {
  Undef,
  Null,
  False,
  True,
  Int,
  Double,
  String = 8,
  Array,
  Object,
  Resource,
  Reference,
};

struct Counted;

namespace detail {

// Counted::info is | root slot: 18 | flags: 11 | type: 3 |. A string has its size class for a root slot.
// The "may" flags are set on the way in and stay set, so a clear one lets a whole pass be skipped.
namespace flag {
inline constexpr std::uint32_t type_mask = 7;
inline constexpr std::uint32_t buffered = 1U << 6;  // in the collector's root buffer
inline constexpr std::uint32_t nests = 1U
                                       << 4;  // may hold more than scalars and strings, so may be in a cycle
inline constexpr std::uint32_t visiting = 1U << 5;  // on the path of a comparison, dump or freeze
// Arrays
inline constexpr std::uint32_t hashed = 1U << 3;         // entries with keys, not a packed list
inline constexpr std::uint32_t links = 1U << 7;          // may hold counted values
inline constexpr std::uint32_t marked = 1U << 8;         // carries the position of a cursor
inline constexpr std::uint32_t shifted = 1U << 9;        // packed: begins inside its storage block
inline constexpr std::uint32_t roomy = 1U << 9;          // hashed: has a quarter more slots than `capacity`
inline constexpr std::uint32_t int_keys = 1U << 10;      // hashed: may have some
inline constexpr std::uint32_t string_keys = 1U << 11;   // hashed: may have some
inline constexpr std::uint32_t counted_keys = 1U << 12;  // hashed: may have some that are not immutable
inline constexpr std::uint32_t stepped = 1U << 13;       // hashed: evenly spaced integer keys, and no index
// Objects and strings
inline constexpr std::uint32_t pending = 1U << 3;    // its destructor has yet to run
inline constexpr std::uint32_t permanent = 1U << 3;  // shared between requests and threads
inline constexpr unsigned root_shift = 14;

// What an array must note on receiving a value of this type.
constexpr std::uint32_t for_element(Type type) noexcept {
  return (type >= Type::String ? links : 0) | (type > Type::String ? nests : 0);
}
}  // namespace flag

void destroy(Counted* block) noexcept;
void suspect_cycle(Counted* block) noexcept;

}  // namespace detail

struct Counted {
  static constexpr std::int32_t immutable = -1;
  static constexpr std::int32_t max_refcount = INT32_MAX;

  std::int32_t refcount;  // 0 once dead: the heap keeps it so until the block is reused
  std::uint32_t info;

  constexpr Counted(Type type, std::uint32_t flags, std::int32_t count = 1) noexcept
      : refcount(count), info((static_cast<std::uint32_t>(type) & detail::flag::type_mask) | flags) {}

  Type type() const noexcept {
    return static_cast<Type>((info & detail::flag::type_mask) | static_cast<std::uint32_t>(Type::String));
  }
  bool has(std::uint32_t flags) const noexcept { return (info & flags) != 0; }
  void set_flags(std::uint32_t flags) noexcept { store_info(info | flags); }
  void clear_flags(std::uint32_t flags) noexcept { store_info(info & ~flags); }
  // Keeps the compiler from narrowing the store to one byte, which would stall the next load of the word.
  void store_info(std::uint32_t word) noexcept { info = detail::opaque(word); }
  // Interned strings and frozen arrays: never counted, never written.
  bool is_immutable() const noexcept { return refcount < 0; }

  void addref() noexcept {
    if (static_cast<std::uint32_t>(refcount) - 1 < max_refcount - 1) {
      ++refcount;
    } else {
      require(is_immutable(), refcount == 0 ? "addref of a dead value" : "refcount overflow");
    }
  }

  // May run destructors, and through them any code.
  void release() noexcept {
    using namespace detail;
    if (refcount > 1) {
      --refcount;
      if ((info & (flag::nests | flag::buffered)) == flag::nests) suspect_cycle(this);
    } else if (refcount >= 0) {
      destroy(this);
    }
  }
};

// Copying a Zval copies bits and counts nothing: pair each owning copy with addref() and release().
struct Zval {
  union Payload {
    std::int64_t integer;
    double real;
    Counted* counted;
  };

  Payload payload{};
  Type tag = Type::Undef;
  std::uint32_t spare = 0;  // belongs to the container that the cell is in

  Type type() const noexcept { return tag; }
  bool is_undef() const noexcept { return tag == Type::Undef; }
  bool is_null() const noexcept { return tag == Type::Null; }
  bool is_bool() const noexcept { return tag == Type::False || tag == Type::True; }
  bool is_int() const noexcept { return tag == Type::Int; }
  bool is_double() const noexcept { return tag == Type::Double; }
  bool is_string() const noexcept { return tag == Type::String; }
  bool is_array() const noexcept { return tag == Type::Array; }
  bool is_object() const noexcept { return tag == Type::Object; }
  bool is_resource() const noexcept { return tag == Type::Resource; }
  bool is_reference() const noexcept { return tag == Type::Reference; }
  // Whether the payload is a block, which may be an immutable one.
  bool is_counted() const noexcept { return tag >= Type::String; }

  bool as_bool() const noexcept {
    require(is_bool(), "wrong-type access: not a bool");
    return tag == Type::True;
  }
  std::int64_t as_int() const noexcept {
    require(is_int(), "wrong-type access: not an int");
    return payload.integer;
  }
  double as_double() const noexcept {
    require(is_double(), "wrong-type access: not a float");
    return payload.real;
  }
  Counted* counted() const noexcept {
    require(is_counted(), "wrong-type access: not a counted value");
    return payload.counted;
  }

  void addref() const noexcept {
    if (is_counted()) payload.counted->addref();
  }
  void release() const noexcept {
    if (is_counted()) payload.counted->release();
  }
  // Takes the other cell's value, counting nothing and keeping the spare word.
  void overwrite(const Zval& other) noexcept {
    payload = other.payload;
    tag = other.tag;
  }
};

static_assert(sizeof(Zval) == 16);

}  // namespace zv
