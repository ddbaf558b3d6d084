// Models what fuzz/program/fixtures.hpp shows in PHP.
#include "fuzz/harness/oracle_fixtures.hpp"

#include <algorithm>
#include <array>

#include "fuzz/program/names.hpp"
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
                                       Property{"secret", Access::is_private, "Record"}};
constexpr std::array draft_properties{Property{"id"}, Property{"tags"}, Property{"kind"},
                                      Property{"secret", Access::is_private, "Record"},
                                      Property{"secret", Access::is_private, "Draft"}};
constexpr std::size_t kind_slot = 2;
constexpr std::size_t secret_slot = 3;
constexpr std::array example_properties{Property{"name"}};
constexpr oracle::Class node{"Node", node_properties, true};
constexpr oracle::Class record{"Record", record_properties};
constexpr oracle::Class draft{"Draft", draft_properties};
constexpr oracle::Class magic{"Magic", {}, false, magic_get};
constexpr oracle::Class example{"Example", example_properties};

bool is_record(const oracle::Object& object) { return object.type_of == &record || object.type_of == &draft; }

Value construct(World& world, std::string_view name) {
  for (const oracle::Class* const type : {&oracle::std_class, &node, &record, &draft, &magic, &example}) {
    if (type->name != name) continue;
    Value object = world.new_object(*type);
    auto& declared = object.object().declared;
    if (is_record(object.object())) {
      declared = {Value::of_integer(1), list(world, {Value::of_string("new")}),
                  Value::of_string(type == &draft ? "draft" : "plain"), Value::null()};
    }
    if (type == &draft) declared.push_back(Value::of_integer(2));
    if (type == &example) declared = {Value::of_string("")};
    return object;
  }
  return {};
}

Value call_method(World& world, std::string_view name, const Value& object, const Value& argument) {
  oracle::Object& self = object.object();
  if (name == "title" || !(name == "setName" ? self.type_of == &example : is_record(self))) return {};
  if (name == "make") return construct(world, "Record");
  Value& property = self.declared[name == "setName" ? 0 : secret_slot].referent();
  if (name == "getSecret" || name == "reveal") return property;
  Value value = name == "setSecret" ? argument : oracle::coerce(world, argument, oracle::Type::string);
  if (value.is(oracle::Type::undefined)) return {};
  if (name == "local") return value.string() == "this" ? Value{} : object;
  property = std::move(value);
  return Value::null();
}

// What code in the class `scope` sees of an object.
Value pry(World& world, std::string_view scope, oracle::Object& object) {
  const auto public_property = [&](std::string_view name) {
    const Value* const found = oracle::find_property(object, Value::of_string(name));
    return found != nullptr ? found->referent() : Value::null();
  };
  Value label = Value::null();
  Value title = Value::null();
  Value secret = public_property("secret");
  Value kind = public_property("kind");
  if (is_record(object) && scope != "Shape") {
    title = Value::of_string(object.type_of->name);
    if (object.type_of == &record) kind = object.declared[kind_slot];
    if (scope == "Record" || object.type_of == &draft) {
      label = Value::of_string(scope);
      secret = object.declared[scope == "Record" ? secret_slot : secret_slot + 1];
    }
  }
  return list(world, {label, title, secret, kind});
}

Value call_static(World& world, std::string_view name, const Value& argument) {
  if (name == "Record::make") return construct(world, "Record");
  if (!name.ends_with("::pry") || !argument.is(oracle::Type::object)) return {};
  return pry(world, name.substr(0, name.find(':')), argument.object());
}

Value second(World& world, std::span<const Value> arguments) {
  if (arguments.empty() || arguments.size() > 2) return {};
  if (arguments.size() == 1 || arguments[1].is(oracle::Type::null)) return Value::null();
  return oracle::coerce(world, arguments[1], oracle::Type::integer);
}

Value strings(World& world, std::span<const Value> arguments) {
  Value all = world.new_array();
  for (const Value& argument : arguments) {
    Value string = oracle::coerce(world, argument, oracle::Type::string);
    if (string.is(oracle::Type::undefined)) return {};
    *oracle::append_element(all.array()) = std::move(string);
  }
  return all;
}

Value pushed(Value array) {
  if (!array.is(oracle::Type::array)) return {};
  Value* const element = oracle::append_element(oracle::separate(array));
  if (element == nullptr) return {};
  *element = Value::of_integer(0);
  return array;
}

Value is_name(const Value& name) {
  if (name.is(oracle::Type::undefined)) return {};
  const std::string_view text = name.string();
  const auto is_allowed = [](char byte) { return continues_name(byte) || (byte & 0x80) != 0; };
  return Value::of_bool(!text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_allowed));
}

Value call_function(World& world, const Callable& callable, const Value& argument) {
  if (callable.name == "zv_undefined") return {};
  if (callable.name == "zv_pushed") return pushed(argument);
  if (callable.name == "zv_is_name") return is_name(oracle::coerce(world, argument, oracle::Type::string));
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
  // Each of the rest takes what it returns.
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
  if (callable.name == "zv_second") return second(world, arguments);
  if (callable.name == "zv_strings") return strings(world, arguments);
  if (arguments.size() != (callable.parameter == Hint::none ? 0 : 1)) return {};
  const Value argument = arguments.empty() ? Value{} : arguments[0];
  if (callable.kind == CallKind::function) return call_function(world, callable, argument);
  if (callable.kind == CallKind::method) return call_method(world, callable.name, object, argument);
  return call_static(world, callable.name, argument);
}

}  // namespace zvfuzz
