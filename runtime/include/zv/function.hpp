// Functions and methods written in C++. Their argument info both describes and parses their arguments.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <zv/object.hpp>

namespace zv {

// Scalars are coerced as for one of PHP's own functions without strict_types; the rest must match.
enum class ParameterType { Mixed, Bool, Int, Float, String, Array, Object, Resource };

struct Parameter {
  std::string_view name;
  ParameterType type = ParameterType::Mixed;
  bool nullable = false;
  bool optional = false;
  // The argument must be a reference. What it refers to is checked against `type`, and never coerced.
  bool by_reference = false;
  // Only on the last parameter, which then takes all remaining arguments, or none.
  bool variadic = false;
};

// What a handler receives: arguments that already have their parameters' types.
class Call {
 public:
  Call(Array arguments, Value self) noexcept : self_(std::move(self)), arguments_(std::move(arguments)) {}

  std::size_t size() const noexcept { return arguments_.size(); }
  // Null for an optional argument that was left out.
  const Value& operator[](std::size_t index) const noexcept;
  // The caller's variable behind a by-reference argument.
  Value& variable(std::size_t index) const noexcept;
  // `$this`, in a method that is not static.
  const Object& self() const noexcept { return self_.as_object(); }

 private:
  Value self_;
  Array arguments_;
};

// Constant data, so threads may share it.
struct Function {
  std::string_view name;
  // Returns an owned value. Null in an abstract method.
  Value (*handler)(const Call& call) = nullptr;
  std::span<const Parameter> parameters = {};
  Visibility visibility = Visibility::Public;
  bool is_static = false;

  // The same function under another name.
  constexpr Function alias(std::string_view other_name) const noexcept {
    Function copy = *this;
    copy.name = other_name;
    return copy;
  }
};

// Whether two names of functions, methods or classes are the same: ASCII case does not count.
bool same_name(std::string_view left, std::string_view right) noexcept;

// The arguments are borrowed. A wrong number of them throws ArgumentCountError and a wrong type TypeError.
Value call(const Function& function, std::span<const Value> arguments = {});

// `$object->name(...)` and `Class::name(...)`. `scope` is the class whose code is calling, or null. A method
// that is missing, abstract or not visible from there throws Error.
Value call_method(const Object& object, std::string_view name, std::span<const Value> arguments = {},
                  const ClassEntry* scope = nullptr);
Value call_static(const ClassEntry& class_entry, std::string_view name, std::span<const Value> arguments = {},
                  const ClassEntry* scope = nullptr);

}  // namespace zv
