// Models what fuzz/program/fixtures.hpp shows in PHP.
#include "fuzz/harness/oracle_fixtures.hpp"

#include <array>

#include "oracle/arrays.hpp"
#include "oracle/convert.hpp"
#include "oracle/objects.hpp"
#include "oracle/world.hpp"

namespace zvfuzz {
namespace {

using oracle::Access;
using oracle::Property;
using oracle::Value;
using oracle::World;

Value list(World& world, std::initializer_list<Value> elements) {
  Value array = world.new_array();
  for (const Value& element : elements) *oracle::append_element(array.array()) = element;
  return array;
}

Value magic_get(const Value& object, const Value& name) {
  const Value again = oracle::read_property(object, name);
  return again.is(oracle::Type::undefined) ? again : list(object.counted().world, {name, again});
}

constexpr std::array node_properties{Property{"next"}};
constexpr std::array record_properties{Property{"id"}, Property{"tags"},
                                       Property{"kind", Access::is_protected},
                                       Property{"secret", Access::is_private}};
constexpr std::array example_properties{Property{"name"}};
constexpr oracle::Class node{"Node", node_properties, true};
constexpr oracle::Class record{"Record", record_properties};
constexpr oracle::Class magic{"Magic", {}, false, magic_get};
constexpr oracle::Class example{"Example", example_properties};

Value construct(World& world, std::string_view name) {
  for (const oracle::Class* const type : {&oracle::std_class, &node, &record, &magic, &example}) {
    if (type->name != name) continue;
    Value object = world.new_object(*type);
    if (type == &record) {
      object.object().declared = {Value::of_integer(1), list(world, {Value::of_string("new")}),
                                  Value::of_string("plain"), Value::null()};
    } else if (type == &example) {
      object.object().declared = {Value::of_string("")};
    }
    return object;
  }
  return {};
}

Value call_method(World& world, std::string_view name, oracle::Object& self, const Value& argument) {
  if (self.type_of != (name == "setName" ? &example : &record)) return {};
  if (name == "make") return construct(world, "Record");
  // `secret` and `name` are each the last of their class.
  Value& property = self.declared.back().referent();
  if (name == "getSecret" || name == "reveal") return property;
  Value value = name == "setName" ? oracle::coerce(world, argument, oracle::Type::string) : argument;
  if (value.is(oracle::Type::undefined)) return {};
  property = std::move(value);
  return Value::null();
}

Value call_function(World& world, const Callable& callable, const Value& argument) {
  const auto type_of = [](Hint hint) {
    switch (hint) {
      case Hint::boolean:
        return oracle::Type::boolean;
      case Hint::integer:
        return oracle::Type::integer;
      case Hint::real:
        return oracle::Type::real;
      case Hint::string:
        return oracle::Type::string;
      case Hint::array:
        return oracle::Type::array;
      default:
        return oracle::Type::object;
    }
  };
  // Each of them takes what it returns.
  Value value = oracle::coerce(world, argument, type_of(callable.result));
  if (value.is(oracle::Type::undefined) || callable.name.starts_with("zv_as_")) return value;
  if (callable.name == "hello_world")
    return Value::of_string(Value::of_string("Hello, ", value.string()).string(), "!");
  Value keys = world.new_array();
  for (const auto& [age, entry] : value.array().table) {
    if (entry.key.string != nullptr) *oracle::append_element(keys.array()) = entry.key.value();
  }
  return keys;
}

}  // namespace

Value call_in_oracle(World& world, const Callable& callable, const Value& object,
                     std::span<const Value> arguments) {
  if (callable.kind == CallKind::construct) return construct(world, callable.name);
  if (arguments.size() != (callable.parameter == Hint::none ? 0 : 1)) return {};
  const Value argument = arguments.empty() ? Value{} : arguments[0];
  if (callable.kind == CallKind::function) return call_function(world, callable, argument);
  if (callable.kind == CallKind::method) return call_method(world, callable.name, object.object(), argument);
  return callable.name == "Record::make" ? construct(world, "Record") : Value{};
}

}  // namespace zvfuzz
