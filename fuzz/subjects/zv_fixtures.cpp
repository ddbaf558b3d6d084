// Written as an extension author would, so that fuzzing the fixtures fuzzes the module API.
#include "fuzz/subjects/zv_fixtures.hpp"

#include <algorithm>
#include <array>
#include <example_module.hpp>
#include <utility>
#include <zv/symbols.hpp>

#include "fuzz/subjects/zv_cells.hpp"

namespace zvfuzz {
namespace {

thread_local MachineEvents* node_events = nullptr;
thread_local std::size_t failed_destructors = 0;
const zv::ClassEntry* record_class = nullptr;
const zv::ClassEntry* draft_class = nullptr;
const zv::ClassEntry* shape_class = nullptr;

// A default cannot be an array with elements. The array comes first, so that a failure uses up no object id.
zv::Object new_record(const zv::ClassEntry& type) {
  zv::Array tags;
  tags.append("new");
  const zv::String name("tags");
  zv::Object record(type);
  record.write(name, std::move(tags));
  return record;
}

zv::Value make_record(const zv::Call& /*call*/) { return new_record(*record_class); }

zv::Value get_secret(const zv::Call& call) { return call.self().read(zv::String("secret"), record_class); }

zv::Value set_secret(const zv::Call& call) {
  call.self().write(zv::String("secret"), call[0], record_class);
  return {};
}

template <const zv::ClassEntry** type>
zv::Value class_name(const zv::Call& /*call*/) {
  return std::string_view((*type)->name());
}

template <const zv::ClassEntry** scope>
zv::Value pry(const zv::Call& call) {
  const zv::Object& object = call[0].as_object();
  zv::Array seen;
  for (const std::string_view method : {"label", "title"}) {
    try {
      seen.append(zv::call_method(object, method, {}, *scope));
    } catch (const zv::Error&) {
      seen.append(nullptr);
    }
  }
  for (const std::string_view name : {"secret", "kind"}) {
    const zv::Value* const property = object.find(name, *scope);
    seen.append(property != nullptr ? property->deref() : zv::Value());
  }
  return seen;
}

zv::Value local(const zv::Call& call) {
  const zv::Scope scope(call.self());
  const zv::SymbolTable variables = zv::SymbolTable::active();
  variables.assign(call[0].as_string(), *variables.find("this"));
  return *variables.find(call[0].as_string());
}

zv::Value first_argument(const zv::Call& call) { return call[0]; }
zv::Value second_argument(const zv::Call& call) { return call[1]; }
zv::Value is_name(const zv::Call& call) { return zv::is_variable_name(call[0].as_string()); }

zv::Value all_arguments(const zv::Call& call) {
  zv::Array all;
  while (all.size() < call.size()) all.append(call[all.size()]);
  return all;
}

zv::Value push_zero(const zv::Call& call) {
  call.variable(0).as_array().append(0);
  return {};
}

zv::Value pushed(const zv::Call& call) {
  static constexpr std::array list{
      zv::Parameter{.name = "list", .type = zv::ParameterType::Array, .by_reference = true}};
  zv::Value variable = call[0];
  // Null is an Error either way, so it stands for an argument that is no variable.
  if (!variable.is_null()) variable.make_reference();
  zv::call({"push_zero", push_zero, list}, {&variable, 1});
  return variable.deref();
}

template <zv::ParameterType type>
constexpr std::array takes{zv::Parameter{"value", type}};

using enum zv::ParameterType;

constexpr std::array takes_two{
    zv::Parameter{"first"}, zv::Parameter{.name = "second", .type = Int, .nullable = true, .optional = true}};
constexpr std::array takes_strings{zv::Parameter{.name = "strings", .type = String, .variadic = true}};

template <const zv::ClassEntry** type>
struct Own {
  static constexpr zv::Function label{"label", class_name<type>, {}, zv::Visibility::Private};
  static constexpr zv::Function title{"title", class_name<type>, {}, zv::Visibility::Protected};
  static constexpr zv::Function prying{"pry", pry<type>, takes<Object>, zv::Visibility::Public, true};
};

constexpr zv::Function secret_getter{"getSecret", get_secret};
constexpr std::array record_methods{secret_getter,
                                    secret_getter.alias("reveal"),
                                    zv::Function{"setSecret", set_secret, takes<Mixed>},
                                    zv::Function{.name = "make", .handler = make_record, .is_static = true},
                                    zv::Function{"local", local, takes<String>},
                                    Own<&record_class>::label,
                                    Own<&record_class>::title,
                                    Own<&record_class>::prying};
constexpr std::array draft_methods{Own<&draft_class>::label, Own<&draft_class>::title,
                                   Own<&draft_class>::prying};
constexpr std::array shape_methods{zv::Function{.name = "sides", .is_static = true},
                                   Own<&shape_class>::prying};
constexpr std::array functions{zv::Function{"zv_as_bool", first_argument, takes<Bool>},
                               zv::Function{"zv_as_int", first_argument, takes<Int>},
                               zv::Function{"zv_as_float", first_argument, takes<Float>},
                               zv::Function{"zv_as_string", first_argument, takes<String>},
                               zv::Function{"zv_as_array", first_argument, takes<Array>},
                               zv::Function{"zv_as_object", first_argument, takes<Object>},
                               zv::Function{"zv_second", second_argument, takes_two},
                               zv::Function{"zv_strings", all_arguments, takes_strings},
                               zv::Function{"zv_pushed", pushed, takes<Mixed>},
                               zv::Function{"zv_is_name", is_name, takes<String>}};

void declare_classes(zv::Engine& engine) {
  zv::ClassEntry& node = engine.declare_class("Node");
  node.declare("next");
  node.destructor = [](const zv::Object& self) {
    node_events->node_destructing(Cell::of_block(Type::object, self.block()));
    // zv must count an exception, and otherwise go on as if there were none.
    if (self.id() % 8 != 0) return;
    ++failed_destructors;
    throw zv::Error(zv::ErrorKind::Error, "every eighth destructor fails");
  };

  zv::ClassEntry& record = engine.declare_class("Record", record_methods);
  record.declare("id", zv::Visibility::Public, 1);
  record.declare("tags");
  record.declare("kind", zv::Visibility::Protected, record.constant("plain"));
  record.declare("secret", zv::Visibility::Private);
  record_class = &record;

  zv::ClassEntry& draft = engine.declare_class("Draft", draft_methods, &record);
  draft.declare("kind", zv::Visibility::Public, draft.constant("draft"));
  draft.declare("secret", zv::Visibility::Private, 2);
  draft_class = &draft;

  engine.declare_class("Magic").getter = [](const zv::Object& self, const zv::String& name) -> zv::Value {
    zv::Array pair;
    pair.append(name);
    pair.append(self.read(name, &self.class_entry()));
    return pair;
  };

  zv::ClassEntry& shape = engine.declare_class("Shape", shape_methods);
  shape.is_abstract = true;
  shape_class = &shape;
}

constexpr zv::Module fixtures{"fixtures", "1", "The classes and functions that programs call", functions,
                              declare_classes};

}  // namespace

ZvFixtures::ZvFixtures() : engine_({&fixtures, &example::module}) {}

void ZvFixtures::set_events(MachineEvents* events) { node_events = events; }

std::size_t ZvFixtures::take_failed_destructors() { return std::exchange(failed_destructors, 0); }

zv::Value ZvFixtures::call(const Callable& callable, const zv::Value& object,
                           std::span<const zv::Value> arguments) const {
  std::string_view name = callable.name;
  // Names ignore case, so those called with a string go in capitals.
  std::array<char, 32> capitals{};
  if (!arguments.empty() && arguments[0].is_string()) {
    const auto capital = [](char byte) {
      return byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
    };
    name = {capitals.data(), std::ranges::transform(name, capitals.data(), capital).out};
  }
  switch (callable.kind) {
    case CallKind::function:
      return engine_.call(name, arguments);
    case CallKind::method:
      return zv::call_method(object.as_object(), name, arguments);
    case CallKind::static_method: {
      const std::size_t colons = name.find("::");
      return zv::call_static(*engine_.find_class(name.substr(0, colons)), name.substr(colons + 2), arguments);
    }
    default:
      const zv::ClassEntry& type = *engine_.find_class(name);
      return type.is_a(*record_class) ? new_record(type) : zv::Object(type);
  }
}

}  // namespace zvfuzz
