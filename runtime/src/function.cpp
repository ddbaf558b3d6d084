// Calling a function or method: finding it, checking the call, and coercing the arguments.
#include <algorithm>
#include <zv/convert.hpp>
#include <zv/function.hpp>

#include "number.hpp"
#include "throw_error.hpp"

namespace zv {
namespace {

using detail::throw_error;

// A function, and its class if it is a method.
struct Callee {
  const Function* function;
  const ClassEntry* owner;

  std::string label() const {
    return (owner != nullptr ? owner->name() + "::" : "").append(function->name).append("()");
  }
};

NumberText digits(std::size_t count) noexcept { return NumberText::of_int(static_cast<std::int64_t>(count)); }

void check_count(const Callee& callee, std::size_t given) {
  const std::span<const Parameter> parameters = callee.function->parameters;
  std::size_t fewest = 0;
  std::size_t most = parameters.size();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].variadic) {
      most = SIZE_MAX;
    } else if (!parameters[i].optional) {
      fewest = i + 1;
    }
  }
  if (given >= fewest && given <= most) return;
  const std::size_t bound = std::clamp(given, fewest, most);
  const char* const side = given < fewest ? "at least " : "at most ";
  throw_error(ErrorKind::ArgumentCountError,
              {callee.label(), " expects ", fewest == most ? "exactly " : side, digits(bound).view(),
               bound == 1 ? " argument, " : " arguments, ", digits(given).view(), " given"});
}

struct TypeInfo {
  std::string_view name;
  Type tag;
};

// In the order of ParameterType.
constexpr TypeInfo type_info[] = {
    {"mixed", Type::Undef},   {"bool", Type::True},   {"int", Type::Int},       {"float", Type::Double},
    {"string", Type::String}, {"array", Type::Array}, {"object", Type::Object}, {"resource", Type::Resource}};

const TypeInfo& info_of(const Parameter& parameter) noexcept {
  return type_info[static_cast<std::size_t>(parameter.type)];
}

bool has_type(const Value& value, const Parameter& parameter) noexcept {
  if (parameter.type == ParameterType::Mixed || (parameter.nullable && value.is_null())) return true;
  return (value.is_bool() ? Type::True : value.type()) == info_of(parameter).tag;
}

// Null if PHP refuses the conversion.
Value coerce(const Value& value, ParameterType type) {
  if (value.type() > Type::String || type > ParameterType::String) return {};
  if (type == ParameterType::Bool) return to_bool(value);
  if (type == ParameterType::String) return to_string(value);
  Value number = value;
  if (value.is_string()) {
    const NumericString numeric = parse_numeric(value.as_string());
    if (numeric.form != NumericString::Form::whole) return {};
    number = detail::number_of(numeric);
  }
  if (type == ParameterType::Float) return to_float(number);
  if (number.is_double() && !fits_int(number.as_double())) return {};
  return to_int(number);
}

Value parse_argument(const Callee& callee, std::size_t index, const Value& argument) {
  const std::span<const Parameter> parameters = callee.function->parameters;
  const Parameter& parameter = parameters[std::min(index, parameters.size() - 1)];
  const auto subject = [&] {
    std::string text = callee.label().append(": Argument #").append(digits(index + 1).view());
    return parameter.variadic ? text : text.append(" ($").append(parameter.name).append(")");
  };
  if (parameter.by_reference && !argument.is_reference()) {
    throw_error(ErrorKind::Error, {subject(), " could not be passed by reference"});
  }
  const Value& value = argument.deref();
  if (has_type(value, parameter)) return parameter.by_reference ? argument : value;
  Value coerced = parameter.by_reference ? Value() : coerce(value, parameter.type);
  if (!coerced.is_null()) return coerced;
  throw_error(ErrorKind::TypeError, {subject(), " must be of type ", parameter.nullable ? "?" : "",
                                     info_of(parameter).name, ", ", type_name(value), " given"});
}

Value invoke(const Callee& callee, std::span<const Value> arguments, Value self) {
  if (callee.function->handler == nullptr) {
    throw_error(ErrorKind::Error, {"Cannot call abstract method ", callee.label()});
  }
  check_count(callee, arguments.size());
  Array parsed;
  for (const Value& argument : arguments) parsed.append(parse_argument(callee, parsed.size(), argument));
  return callee.function->handler(Call(std::move(parsed), std::move(self)));
}

const Function* own_method(const ClassEntry& owner, std::string_view name) noexcept {
  for (const Function& method : std::span(owner.methods, owner.method_count)) {
    if (same_name(method.name, name)) return &method;
  }
  return nullptr;
}

Callee find_method(const ClassEntry& class_entry, std::string_view name, const ClassEntry* scope) {
  for (const ClassEntry* owner = &class_entry; owner != nullptr; owner = owner->parent()) {
    const Callee callee{own_method(*owner, name), owner};
    if (callee.function == nullptr) continue;
    if (owner->grants(callee.function->visibility, scope)) return callee;
    throw_error(ErrorKind::Error, {"Call to non-public method ", callee.label(), " from outside its scope"});
  }
  throw_error(ErrorKind::Error, {"Call to undefined method ", class_entry.name(), "::", name, "()"});
}

// A class's own private method wins over a subclass's method of the same name.
const ClassEntry& search_start(const ClassEntry& class_entry, std::string_view name,
                               const ClassEntry* scope) {
  const Function* own = scope != nullptr && class_entry.is_a(*scope) ? own_method(*scope, name) : nullptr;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a class is never a temporary
  return own != nullptr && own->visibility == Visibility::Private ? *scope : class_entry;
}

char lower_case(char c) noexcept { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

const Value& Call::operator[](std::size_t index) const noexcept {
  static const Value left_out;
  const Value* argument = arguments_.find(index);
  return argument != nullptr ? argument->deref() : left_out;
}

Value& Call::variable(std::size_t index) const noexcept {
  const Value* argument = arguments_.find(index);
  require(argument != nullptr && argument->is_reference(), "wrong-type access: not a by-reference argument");
  return const_cast<Value&>(argument->deref());
}

bool same_name(std::string_view left, std::string_view right) noexcept {
  return std::ranges::equal(left, right, {}, lower_case, lower_case);
}

Value call(const Function& function, std::span<const Value> arguments) {
  return invoke({&function, nullptr}, arguments, {});
}

Value call_method(const Object& object, std::string_view name, std::span<const Value> arguments,
                  const ClassEntry* scope) {
  const Callee callee = find_method(search_start(object.class_entry(), name, scope), name, scope);
  return invoke(callee, arguments, callee.function->is_static ? Value() : Value(object));
}

Value call_static(const ClassEntry& class_entry, std::string_view name, std::span<const Value> arguments,
                  const ClassEntry* scope) {
  const Callee callee = find_method(class_entry, name, scope);
  if (!callee.function->is_static) {
    throw_error(ErrorKind::Error, {"Non-static method ", callee.label(), " cannot be called statically"});
  }
  return invoke(callee, arguments, {});
}

}  // namespace zv
