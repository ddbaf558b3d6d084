// Declared and dynamic properties, cloning, and the casts between objects and arrays.
#include "oracle/objects.hpp"

#include <algorithm>

#include "oracle/arrays.hpp"
#include "oracle/convert.hpp"
#include "oracle/world.hpp"

namespace oracle {
namespace {

struct Lookup {
  bool allowed = true;
  Value* declared = nullptr;
};

Lookup look_up(Object& object, const Value& name) {
  const std::span<const Property> properties = object.type_of->properties;
  const auto found = std::ranges::find(properties, name.string(), &Property::name);
  if (found == properties.end()) return {!name.string().starts_with('\0')};
  return {found->access == Access::is_public,
          &object.declared[static_cast<std::size_t>(found - properties.begin())]};
}

Value mangled_name(const Property& property) {
  if (property.access == Access::is_public) return Value::of_string(property.name);
  const std::string_view nul("\0", 1);
  const Value scope = Value::of_string(nul, property.access == Access::is_private ? property.owner : "*");
  return Value::of_string(scope.string(), Value::of_string(nul, property.name).string());
}

template <class Predicate>
bool any_key(Array& array, Predicate predicate) {
  return std::any_of(array.table.begin(), array.table.end(),
                     [&](const auto& element) { return predicate(element.second.key); });
}

}  // namespace

const Value* find_property(Object& object, const Value& name) {
  const auto [allowed, declared] = look_up(object, name);
  if (!allowed) return nullptr;
  if (declared != nullptr) return declared->is(Type::undefined) ? nullptr : declared;
  return object.dynamic.is(Type::array) ? object.dynamic.array().table.find(Key::of_string(name)) : nullptr;
}

bool needs_getter(Object& object, const Value& name) {
  return object.type_of->getter != nullptr && find_property(object, name) == nullptr &&
         !std::ranges::contains(object.names_being_got, Key::of_string(name));
}

Value read_property(const Value& object, const Value& name) {
  Object& self = object.object();
  if (needs_getter(self, name)) {
    self.names_being_got.push_back(Key::of_string(name));
    Value got = self.type_of->getter(object, name);
    self.names_being_got.pop_back();
    return got;
  }
  if (!look_up(self, name).allowed) return {};
  const Value* const property = find_property(self, name);
  return property != nullptr ? property->referent() : Value::null();
}

Value* write_property(Object& object, const Value& name) {
  const auto [allowed, declared] = look_up(object, name);
  if (!allowed) return nullptr;
  if (declared != nullptr) {
    if (declared->is(Type::undefined)) *declared = Value::null();
    return declared;
  }
  if (object.dynamic.is(Type::undefined)) object.dynamic = object.world.new_array();
  return &write_element(separate(object.dynamic), Key::of_string(name));
}

bool unset_property(Object& object, const Value& name) {
  const auto [allowed, declared] = look_up(object, name);
  if (!allowed) return false;
  if (declared != nullptr) {
    *declared = {};
  } else if (object.dynamic.is(Type::array)) {
    erase(separate(object.dynamic), Key::of_string(name));
  }
  return true;
}

Value clone(Object& object) {
  Value result = object.world.new_object(*object.type_of);
  Object& copy = result.object();
  std::ranges::transform(object.declared, copy.declared.begin(), unwrap_lone);
  if (object.declared.empty() || object.dynamic.is(Type::undefined)) {
    copy.dynamic = object.dynamic;
  } else {
    Array& dynamic = object.dynamic.array();
    copy.dynamic = slice(dynamic, {0, dynamic.table.size()}, true);
  }
  return result;
}

Value object_to_array(Object& object) {
  const bool has_dynamic = object.dynamic.is(Type::array);
  const auto is_numeric = [](Key name) { return to_key(name.value()).string == nullptr; };
  if (object.declared.empty() && has_dynamic && !any_key(object.dynamic.array(), is_numeric))
    return object.dynamic;

  Value result = object.world.new_array();
  for (std::size_t i = 0; i < object.declared.size(); ++i) {
    if (object.declared[i].is(Type::undefined)) continue;
    const Value name = mangled_name(object.type_of->properties[i]);
    write_element(result.array(), Key::of_string(name)) = unwrap_lone(object.declared[i]);
  }
  if (has_dynamic) {
    for (const auto& [age, entry] : object.dynamic.array().table) {
      write_element(result.array(), to_key(entry.key.value())) = unwrap_lone(entry.value);
    }
  }
  return result;
}

Value array_to_object(const Value& array, const Class& type) {
  World& world = array.counted().world;
  Value result = world.new_object(type);
  Value& dynamic = result.object().dynamic;
  if (!any_key(array.array(), [](Key key) { return key.string == nullptr; })) {
    dynamic = array;
    return result;
  }
  dynamic = world.new_array();
  for (const auto& [age, entry] : array.array().table) {
    write_element(dynamic.array(), Key::of_string(to_string(entry.key.value()))) = unwrap_lone(entry.value);
  }
  return result;
}

}  // namespace oracle
