// PHP's values, modelled plainly. Copying a Value adds a holder, and destroying it drops one.
//
// Strings are immutable and uncounted. The rest keep counts, because PHP lets sharing be seen.
#pragma once

#include <algorithm>
#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <utility>

#include "oracle/arena.hpp"
#include "oracle/ordered_map.hpp"

namespace oracle {

enum class Type : std::uint8_t {
  undefined,
  null,
  boolean,
  integer,
  real,
  string,
  array,
  object,
  resource,
  reference
};

class World;
struct Array;
struct Object;
struct Resource;
struct Reference;

struct Counted {
  World& world;
  Type type;
  std::uint32_t holders = 0;
  // Only while garbage is being sought.
  std::uint32_t outside_holders = 0;
  bool reached = false;
};

class Value {
 public:
  Value() = default;
  static Value null() { return {Type::null, 0}; }
  static Value of_bool(bool value) { return {Type::boolean, value ? 1 : 0}; }
  static Value of_integer(std::int64_t value) { return {Type::integer, value}; }
  static Value of_real(double value);
  static Value of_string(std::string_view head, std::string_view tail = {});  // copies both
  static Value sharing(const std::string_view& arena_string);
  static Value sharing(Counted& counted);
  // Takes over a holder that `leak` gave up.
  static Value adopting(Counted& counted);

  Value(const Value& other) : type_(other.type_), payload_(other.payload_) {
    if (is_counted()) ++counted().holders;
  }
  Value(Value&& other) noexcept
      : type_(std::exchange(other.type_, Type::undefined)), payload_(other.payload_) {}
  // The old value goes last, so that a destructor sees the finished change.
  Value& operator=(Value other) noexcept {
    std::swap(type_, other.type_);
    std::swap(payload_, other.payload_);
    return *this;
  }
  ~Value() {
    if (is_counted() && --counted().holders == 0) destroy(counted());
  }
  void leak() { type_ = Type::undefined; }

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool is(Type type) const { return type_ == type; }
  [[nodiscard]] bool is_counted() const { return type_ >= Type::array; }
  [[nodiscard]] bool is_number() const { return is(Type::integer) || is(Type::real); }

  [[nodiscard]] std::int64_t integer() const { return payload_.integer; }  // also a boolean's 0 or 1
  [[nodiscard]] double real() const { return payload_.real; }
  [[nodiscard]] const std::string_view& string() const { return *payload_.string; }
  [[nodiscard]] Counted& counted() const { return *payload_.counted; }
  [[nodiscard]] Array& array() const;
  [[nodiscard]] Object& object() const;
  [[nodiscard]] Resource& resource() const;
  [[nodiscard]] Reference& reference() const;

  // The value itself, or the one inside its reference.
  [[nodiscard]] const Value& referent() const;
  Value& referent();

 private:
  Value(Type type, std::int64_t integer) : type_(type), payload_{integer} {}
  static void destroy(Counted& counted);

  Type type_ = Type::undefined;
  union {
    std::int64_t integer;
    double real;
    const std::string_view* string;
    Counted* counted;
  } payload_{};
};

struct Key {
  const std::string_view* string = nullptr;  // null for an integer
  std::int64_t integer = 0;                  // for a string, its last eight bytes, which order most pairs

  // These take the string as it is: see `to_key` for PHP's normalisation.
  static Key of_string(const Value& string) { return of_text(string.string()); }
  static Key of_text(const std::string_view& text) {
    std::uint64_t last_bytes = 0;
    for (const char byte : text.substr(text.size() - std::min<std::size_t>(text.size(), 8)))
      last_bytes = last_bytes << 8 | static_cast<unsigned char>(byte);
    return {&text, static_cast<std::int64_t>(last_bytes)};
  }
  static Key of_integer(std::int64_t integer) { return {nullptr, integer}; }
  [[nodiscard]] Value value() const {
    return string != nullptr ? Value::sharing(*string) : Value::of_integer(integer);
  }

  // Any total order will do.
  bool operator<(const Key& other) const {
    if (integer != other.integer) return integer < other.integer;
    if (string == nullptr || other.string == nullptr) return other.string != nullptr;
    if (string->size() != other.string->size()) return string->size() < other.string->size();
    return string->size() > 8 && *string < *other.string;
  }
  bool operator==(const Key& other) const { return !(*this < other) && !(other < *this); }
};

using Table = OrderedMap<Key, Value>;
using Entries = Vector<Table::Entry>;

struct Array : Counted {
  // No integer key yet: an append uses 0, but after the key -5 it uses -4.
  static constexpr std::int64_t no_next_key = std::numeric_limits<std::int64_t>::min();
  using MarkId = std::uint32_t;

  Table table{};
  std::int64_t next_key = no_next_key;
  Age pointer = 0;
  bool is_frozen = false;  // until it is next written to
  // Where each cursor stands in this array.
  boost::container::flat_map<MarkId, Age, std::less<>, Allocator<std::pair<MarkId, Age>>> marks{};
  // The Witness's own; separation copies them.
  std::uint64_t notes = 0;
};

struct Reference : Counted {
  Value value{};
};

struct Resource : Counted {
  std::int64_t id = 0;
  bool open = true;
};

enum class Access : std::uint8_t { is_public, is_protected, is_private };

struct Property {
  std::string_view name;
  Access access = Access::is_public;
  std::string_view owner{};  // the class that declares it, if it is private
};

struct Class {
  std::string_view name;
  std::span<const Property> properties{};
  bool has_destructor = false;
  // __get, called with the object and the name.
  Value (*getter)(const Value& object, const Value& name) = nullptr;
};

struct Object : Counted {
  const Class* type_of = nullptr;
  std::int64_t id = 0;
  Vector<Value> declared{};  // undefined once unset
  Value dynamic{};           // undefined, or an array with string keys only
  bool destructor_pending = false;
  Vector<Key> names_being_got{};
};

inline Array& Value::array() const { return static_cast<Array&>(counted()); }
inline Object& Value::object() const { return static_cast<Object&>(counted()); }
inline Resource& Value::resource() const { return static_cast<Resource&>(counted()); }
inline Reference& Value::reference() const { return static_cast<Reference&>(counted()); }
inline const Value& Value::referent() const { return is(Type::reference) ? reference().value : *this; }
inline Value& Value::referent() { return is(Type::reference) ? reference().value : *this; }

inline Value Value::of_real(double value) {
  Value real{Type::real, 0};
  real.payload_.real = value;
  return real;
}

inline Value Value::sharing(const std::string_view& arena_string) {
  Value string{Type::string, 0};
  string.payload_.string = &arena_string;
  return string;
}

inline Value Value::adopting(Counted& counted) {
  Value value{counted.type, 0};
  value.payload_.counted = &counted;
  return value;
}

inline Value Value::sharing(Counted& counted) {
  ++counted.holders;
  return adopting(counted);
}

// Turns the slot into a reference unless it is one, and returns that reference.
Value make_reference(World& world, Value& slot);

// A copy for another array or object: a reference that nothing else holds is not worth sharing.
Value unwrap_lone(const Value& element);

}  // namespace oracle
