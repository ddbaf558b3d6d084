// The example module's functions, its class, and the tables that describe them.
#include "example_module.hpp"

#include <algorithm>

namespace example {
namespace {

// Writes straight into the string that the caller receives, so the buffer is never copied.
zv::Value hello_world(const zv::Call& call) {
  constexpr std::string_view opening = "Hello, ";
  const std::string_view name = call[0].as_string();
  zv::String greeting = zv::String::uninitialized(opening.size() + name.size() + 1);
  char* end = std::ranges::copy(opening, greeting.mutable_data()).out;
  end = std::ranges::copy(name, end).out;
  *end = '!';
  return greeting;
}

zv::Value string_keys(const zv::Call& call) {
  zv::Array keys;
  for (auto [key, value] : call[0].as_array()) {
    if (key.is_string()) keys.append(key.string());
  }
  return keys;
}

zv::Value set_name(const zv::Call& call) {
  call.self().write(zv::String("name"), call[0]);
  return {};
}

constexpr zv::Parameter name_parameter[] = {{"name", zv::ParameterType::String}};
constexpr zv::Parameter input_parameter[] = {{"input", zv::ParameterType::Array}};

constexpr zv::Function functions[] = {
    {"hello_world", hello_world, name_parameter},
    {"string_keys", string_keys, input_parameter},
};

constexpr zv::Function example_methods[] = {{"setName", set_name, name_parameter}};

void declare_classes(zv::Engine& engine) {
  engine.declare_class("Example", example_methods).declare("name", zv::Visibility::Public, zv::String());
}

}  // namespace

constinit const zv::Module module = {
    .name = "example",
    .version = "1.0.0",
    .info = "Two functions and a class that show how a module is written",
    .functions = functions,
    .startup = declare_classes,
};

}  // namespace example
