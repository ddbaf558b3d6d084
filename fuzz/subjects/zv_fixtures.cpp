// Written as an extension author would, so that fuzzing the fixtures fuzzes the module API.
#include "fuzz/subjects/zv_fixtures.hpp"

#include <array>
#include <example_module.hpp>

#include "fuzz/subjects/zv_cells.hpp"

namespace zvfuzz {
namespace {

thread_local MachineEvents* node_events = nullptr;
const zv::ClassEntry* record_class = nullptr;

// A default cannot be an array with elements. The array comes first, so that a failure uses up no object id.
zv::Value make_record(const zv::Call& /*call*/) {
  zv::Array tags;
  tags.append("new");
  const zv::String name("tags");
  zv::Object record(*record_class);
  record.write(name, std::move(tags));
  return record;
}

zv::Value get_secret(const zv::Call& call) { return call.self().read(zv::String("secret"), record_class); }

zv::Value set_secret(const zv::Call& call) {
  call.self().write(zv::String("secret"), call[0], record_class);
  return {};
}

zv::Value first_argument(const zv::Call& call) { return call[0]; }

template <zv::ParameterType type>
constexpr std::array takes{zv::Parameter{"value", type}};

using enum zv::ParameterType;

constexpr zv::Function secret_getter{"getSecret", get_secret};
constexpr std::array record_methods{secret_getter, secret_getter.alias("reveal"),
                                    zv::Function{"setSecret", set_secret, takes<Mixed>},
                                    zv::Function{.name = "make", .handler = make_record, .is_static = true}};
constexpr std::array shape_methods{zv::Function{.name = "sides", .is_static = true}};
constexpr std::array functions{zv::Function{"zv_as_bool", first_argument, takes<Bool>},
                               zv::Function{"zv_as_int", first_argument, takes<Int>},
                               zv::Function{"zv_as_float", first_argument, takes<Float>},
                               zv::Function{"zv_as_string", first_argument, takes<String>},
                               zv::Function{"zv_as_array", first_argument, takes<Array>},
                               zv::Function{"zv_as_object", first_argument, takes<Object>}};

void declare_classes(zv::Engine& engine) {
  zv::ClassEntry& node = engine.declare_class("Node");
  node.declare("next");
  node.destructor = [](const zv::Object& self) {
    node_events->node_destructing(Cell::of_block(Type::object, self.block()));
  };

  zv::ClassEntry& record = engine.declare_class("Record", record_methods);
  record.declare("id", zv::Visibility::Public, 1);
  record.declare("tags");
  record.declare("kind", zv::Visibility::Protected, record.constant("plain"));
  record.declare("secret", zv::Visibility::Private);
  record_class = &record;

  engine.declare_class("Magic").getter = [](const zv::Object& self, const zv::String& name) -> zv::Value {
    zv::Array pair;
    pair.append(name);
    pair.append(self.read(name, &self.class_entry()));
    return pair;
  };
  engine.declare_class("Shape", shape_methods).is_abstract = true;
}

constexpr zv::Module fixtures{"fixtures", "1", "The classes and functions that programs call", functions,
                              declare_classes};

}  // namespace

ZvFixtures::ZvFixtures() : engine_({&fixtures, &example::module}) {}

void ZvFixtures::set_events(MachineEvents* events) { node_events = events; }

zv::Value ZvFixtures::call(const Callable& callable, const zv::Value& object,
                           std::span<const zv::Value> arguments) const {
  const std::string_view name = callable.name;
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
      return &type == record_class ? zv::call_static(type, "make") : zv::Object(type);
  }
}

}  // namespace zvfuzz
