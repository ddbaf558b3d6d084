// The classes and functions that programs call, for exported GoogleTest cases.
#pragma once

#include "fuzz/export/support/places.hpp"

namespace replay {

// In braces, so that they are evaluated left to right. One that is left out reads as null.
struct Arguments : std::span<const Value> {
  Arguments(std::initializer_list<Value> values = {}) : span(values) {}
  const Value& operator[](std::size_t i) const { return i < size() ? span::operator[](i) : absent; }
  std::size_t number(std::size_t i) const { return static_cast<std::size_t>(zv::to_int((*this)[i])); }
  Value absent;
};

template <zv::ParameterType type>
constexpr std::array takes{zv::Parameter{"value", type}};

template <zv::ParameterType type>
Value coerced(const Arguments& arguments) {
  return zv::call({"coerce", [](const zv::Call& call) { return call[0]; }, takes<type>}, arguments);
}

inline Value zv_as_bool(const Arguments& arguments) { return coerced<zv::ParameterType::Bool>(arguments); }

inline Value zv_as_int(const Arguments& arguments) { return coerced<zv::ParameterType::Int>(arguments); }

inline Value zv_as_float(const Arguments& arguments) { return coerced<zv::ParameterType::Float>(arguments); }

inline Value zv_as_string(const Arguments& arguments) {
  return coerced<zv::ParameterType::String>(arguments);
}

inline Value zv_as_array(const Arguments& arguments) { return coerced<zv::ParameterType::Array>(arguments); }

inline Value zv_as_object(const Arguments& arguments) {
  return coerced<zv::ParameterType::Object>(arguments);
}

inline Value hello_world(const Arguments& arguments) {
  return std::string_view("Hello, " + std::string(zv_as_string(arguments).as_string().view()) + "!");
}

inline Value string_keys(const Arguments& arguments) {
  const Value input = zv_as_array(arguments);
  zv::Array keys;
  for (const auto [key, value] : input.as_array()) {
    if (key.is_string()) keys.append(key.string());
  }
  return keys;
}

struct Class : zv::ClassEntry {
  template <class Declare>
  Class(std::string_view class_name, std::span<const zv::Function> functions, Declare declare_members)
      : ClassEntry(class_name) {
    methods = functions.data();
    method_count = functions.size();
    declare_members(*this);
  }
};

inline Value numbered(zv::Object object) {
  if (object.destructor_pending()) state.nodes[object.id()] = {state.nodes.size() + 1};
  return object;
}

inline const zv::ClassEntry& class_stdclass() { return zv::ClassEntry::standard(); }

inline const zv::ClassEntry& class_node() {
  static const Class type("Node", {}, [](zv::ClassEntry& entry) {
    entry.declare("next");
    entry.destructor = [](const zv::Object& self) {
      const Node node = state.nodes.at(self.id());
      state.destructed += (state.destructed.empty() ? "" : " ") + std::to_string(node.number);
      if (node.script) node.script(self);
    };
  });
  return type;
}

inline const zv::ClassEntry& class_record() {
  constexpr auto make = [](const zv::Call&) -> Value {
    const zv::String name("tags");
    Value tags = array_of({"new"});
    zv::Object record(class_record());
    record.write(name, std::move(tags));
    return record;
  };
  constexpr auto read = [](const zv::Call& call) {
    return call.self().read(zv::String("secret"), &class_record());
  };
  constexpr auto write = [](const zv::Call& call) {
    call.self().write(zv::String("secret"), call[0], &class_record());
    return Value();
  };
  static const std::array<zv::Function, 4> methods{{{"getSecret", read},
                                                    {"reveal", read},
                                                    {"setSecret", write, takes<zv::ParameterType::Mixed>},
                                                    {.name = "make", .handler = make, .is_static = true}}};
  static const Class type("Record", methods, [](zv::ClassEntry& entry) {
    entry.declare("id", zv::Visibility::Public, 1);
    entry.declare("tags");
    entry.declare("kind", zv::Visibility::Protected, entry.constant("plain"));
    entry.declare("secret", zv::Visibility::Private);
  });
  return type;
}

inline const zv::ClassEntry& class_magic() {
  static const Class type("Magic", {}, [](zv::ClassEntry& entry) {
    entry.getter = [](const zv::Object& self, const zv::String& name) {
      return array_of({name, self.read(name, &self.class_entry())});
    };
  });
  return type;
}

inline const zv::ClassEntry& class_shape() {
  static const zv::Function sides{.name = "sides", .is_static = true};
  static const Class type("Shape", {&sides, 1}, [](zv::ClassEntry& entry) { entry.is_abstract = true; });
  return type;
}

inline const zv::ClassEntry& class_example() {
  constexpr auto write = [](const zv::Call& call) {
    call.self().write(zv::String("name"), call[0]);
    return Value();
  };
  static const zv::Function set_name{"setName", write, takes<zv::ParameterType::String>};
  static const Class type("Example", {&set_name, 1}, [](zv::ClassEntry& entry) {
    entry.declare("name", zv::Visibility::Public, entry.constant(""));
  });
  return type;
}

inline Value construct(const zv::ClassEntry& type, const Arguments& /*ignored*/ = {}) {
  return type.name() == "Record" ? zv::call_static(type, "make") : numbered(zv::Object(type));
}

inline Value call_method(std::string_view name, const Arguments& arguments) {
  return zv::call_method(object_in(arguments[0]), name, arguments.subspan(1));
}

}  // namespace replay
