// Value: a Zval that owns its count. Variables, array elements and properties are all Values.
#pragma once

#include <concepts>
#include <string_view>
#include <utility>
#include <zv/string.hpp>
#include <zv/zval.hpp>

namespace zv {

class Array;
class Object;
class Resource;

class Value : private Zval {
 public:
  Value() noexcept : Zval{{}, Type::Null} {}
  Value(std::nullptr_t) noexcept : Value() {}
  template <std::same_as<bool> Bool>
  Value(Bool truth) noexcept : Zval{{}, truth ? Type::True : Type::False} {}
  template <std::integral Int>
    requires(!std::same_as<Int, bool>)
  Value(Int number) noexcept : Zval{{.integer = static_cast<std::int64_t>(number)}, Type::Int} {}
  Value(double number) noexcept : Zval{{.real = number}, Type::Double} {}
  Value(std::string_view bytes) : Value(String(bytes)) {}
  Value(const char* text) : Value(String(text)) {}
  // From a String, Array, Object or Resource.
  template <class Handle>
    requires std::same_as<decltype(Handle::type), const Type>
  Value(Handle handle) noexcept : Zval{{.counted = handle.leak()}, Handle::type} {}

  // A copy of a reference is another holder of that reference; copy deref() for PHP's `$a = $b`.
  Value(const Value& other) noexcept : Zval{other.payload, other.tag} { addref(); }
  // Leaves `other` null.
  Value(Value&& other) noexcept : Zval(other.leak()) {}
  // Replaces the cell itself, even if it is a reference. The old value is released last.
  Value& operator=(Value other) noexcept {
    const Zval old = raw();
    overwrite(other.leak());
    old.release();
    return *this;
  }
  // Inlined even where an exception unwinds, or every Value would have to be kept in memory.
  [[gnu::always_inline]] ~Value() {
    if (is_counted()) payload.counted->release();
  }

  // Takes over a count that the caller owns.
  static Value adopt(const Zval& cell) noexcept { return Value(detail::Adopt{}, cell); }
  // Hands this value's count to the caller, and leaves null.
  [[nodiscard]] Zval leak() noexcept {
    const Zval cell{payload, tag};
    tag = Type::Null;
    return cell;
  }
  // Borrowed.
  const Zval& raw() const noexcept { return *this; }
  Zval& raw() noexcept { return *this; }

  using Zval::as_bool, Zval::as_int, Zval::as_double, Zval::counted, Zval::type;
  using Zval::is_string, Zval::is_array, Zval::is_object, Zval::is_resource, Zval::is_reference;
  using Zval::is_undef, Zval::is_null, Zval::is_bool, Zval::is_int, Zval::is_double, Zval::is_counted;

  // The handle inside this cell: writing through it changes the cell. None looks through a reference.
  const String& as_string() const noexcept { return as<String>(Type::String); }
  const Array& as_array() const noexcept { return as<Array>(Type::Array); }
  const Object& as_object() const noexcept { return as<Object>(Type::Object); }
  const Resource& as_resource() const noexcept { return as<Resource>(Type::Resource); }
  String& as_string() noexcept { return as<String>(Type::String); }
  Array& as_array() noexcept { return as<Array>(Type::Array); }

  // The value behind a reference, or this one.
  const Value& deref() const noexcept;
  Value& deref() noexcept { return const_cast<Value&>(std::as_const(*this).deref()); }
  // What a copy of an array receives: a reference with no other holder counts as its plain value.
  const Value& unwrap_lone() const noexcept {
    return is_reference() && payload.counted->refcount == 1 ? deref() : *this;
  }

  // `$this = $value`: by value, and through this cell's reference if it is one.
  void assign(Value value) noexcept {
    if (value.is_reference()) value = value.deref();
    deref() = std::move(value);
  }
  // Makes this cell a reference if it is not one, and returns another holder of it.
  // `$a = &$b` is `a = b.make_reference()`.
  Value make_reference();

 private:
  Value(detail::Adopt, const Zval& cell) noexcept : Zval{cell.payload, cell.tag} {}

  template <class Handle>
  Handle& as(Type expected) const noexcept {
    require(tag == expected, "wrong-type access: not the string, array, object or resource asked for");
    void* pointer = const_cast<Payload*>(&payload);
    return *static_cast<Handle*>(pointer);
  }
};

static_assert(sizeof(Value) == sizeof(Zval));

namespace detail {

struct ReferenceData : Counted {
  Value value;  // never itself a reference
};

}  // namespace detail

inline const Value& Value::deref() const noexcept {
  return is_reference() ? static_cast<const detail::ReferenceData*>(payload.counted)->value : *this;
}

}  // namespace zv
