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

inline Value zv_second(const Arguments& arguments) {
  constexpr std::array<zv::Parameter, 2> two{{{"first"}, {"second", zv::ParameterType::Int, true, true}}};
  return zv::call({"zv_second", [](const zv::Call& call) { return call[1]; }, two}, arguments);
}

inline Value zv_strings(const Arguments& arguments) {
  constexpr zv::Parameter strings{.name = "strings", .type = zv::ParameterType::String, .variadic = true};
  constexpr auto collect = [](const zv::Call& call) -> Value {
    zv::Array all;
    while (all.size() < call.size()) all.append(call[all.size()]);
    return all;
  };
  return zv::call({"zv_strings", collect, {&strings, 1}}, arguments);
}

inline Value zv_pushed(const Arguments& arguments) {
  constexpr zv::Parameter list{.name = "list", .type = zv::ParameterType::Array, .by_reference = true};
  constexpr auto push = [](const zv::Call& call) { return call.variable(0).as_array().append(0), Value(); };
  Value pushed = coerced<zv::ParameterType::Mixed>(arguments);
  pushed.make_reference();
  zv::call({"push", push, {&list, 1}}, {&pushed, 1});
  return pushed.deref();
}

inline Value zv_is_name(const Arguments& arguments) {
  return zv::is_variable_name(zv_as_string(arguments).as_string());
}

inline Value zv_undefined(const Arguments& /*ignored*/) { return error_unless(false), Value(); }

template <const zv::ClassEntry& (*own_class)()>
Value pry(const zv::Call& call) {
  zv::Array seen;
  for (const std::string_view method : {"label", "title"}) {
    if (throws_error([&] { seen.append(zv::call_method(call[0].as_object(), method, {}, &own_class())); }))
      seen.append(nullptr);
  }
  for (const std::string_view name : {"secret", "kind"}) {
    const Value* found = call[0].as_object().find(name, &own_class());
    seen.append(found != nullptr ? found->deref() : Value());
  }
  return seen;
}

// The methods that a class and its subclass each declare for themselves.
template <const zv::ClassEntry& (*own_class)()>
std::vector<zv::Function> with_own_methods(std::vector<zv::Function> methods) {
  constexpr auto class_name = [](const zv::Call&) { return Value(std::string_view(own_class().name())); };
  methods.push_back({"label", class_name, {}, zv::Visibility::Private});
  methods.push_back({"title", class_name, {}, zv::Visibility::Protected});
  methods.push_back({"pry", pry<own_class>, takes<zv::ParameterType::Object>, zv::Visibility::Public, true});
  return methods;
}

// A default cannot be an array with elements. The array comes first, so that a failure uses up no object id.
inline Value with_tags(const zv::ClassEntry& type) {
  const zv::String name("tags");
  Value tags = array_of({"new"});
  zv::Object record(type);
  record.write(name, std::move(tags));
  return record;
}

struct Class : zv::ClassEntry {
  template <class Declare>
  Class(std::string_view class_name, std::span<const zv::Function> functions, Declare declare_members,
        const zv::ClassEntry* base = nullptr)
      : ClassEntry(class_name, base) {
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
      const zv::Object* const outer = std::exchange(destructing, &self);
      if (node.script) node.script(self);
      destructing = outer;
    };
  });
  return type;
}

inline const zv::ClassEntry& class_record() {
  constexpr auto make = [](const zv::Call&) { return with_tags(class_record()); };
  constexpr auto local = [](const zv::Call& call) {
    const zv::Scope scope(call.self());
    zv::SymbolTable::active().assign(call[0].as_string(), get("this"));
    return get(call[0].as_string());
  };
  constexpr auto read = [](const zv::Call& call) {
    return call.self().read(zv::String("secret"), &class_record());
  };
  constexpr auto write = [](const zv::Call& call) {
    call.self().write(zv::String("secret"), call[0], &class_record());
    return Value();
  };
  static const auto methods =
      with_own_methods<class_record>({{"getSecret", read},
                                      {"reveal", read},
                                      {"setSecret", write, takes<zv::ParameterType::Mixed>},
                                      {"local", local, takes<zv::ParameterType::String>},
                                      {.name = "make", .handler = make, .is_static = true}});
  static const Class type("Record", methods, [](zv::ClassEntry& entry) {
    entry.declare("id", zv::Visibility::Public, 1);
    entry.declare("tags");
    entry.declare("kind", zv::Visibility::Protected, entry.constant("plain"));
    entry.declare("secret", zv::Visibility::Private);
  });
  return type;
}

inline const zv::ClassEntry& class_draft() {
  constexpr auto declare = [](zv::ClassEntry& entry) {
    entry.declare("kind", zv::Visibility::Public, entry.constant("draft"));
    entry.declare("secret", zv::Visibility::Private, 2);
  };
  static const auto methods = with_own_methods<class_draft>({});
  static const Class type("Draft", methods, declare, &class_record());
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
  static const auto methods = with_own_methods<class_shape>({{.name = "sides", .is_static = true}});
  static const Class type("Shape", methods, [](zv::ClassEntry& entry) { entry.is_abstract = true; });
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
  return type.name() == "Record" || type.name() == "Draft" ? with_tags(type) : numbered(zv::Object(type));
}

inline Value call_method(std::string_view name, const Arguments& arguments) {
  return zv::call_method(object_in(arguments[0]), name, arguments.subspan(1));
}

}  // namespace replay
