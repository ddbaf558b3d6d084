// Starts an engine with the example module and runs one request: hello [NAME].
#include <cstdio>
#include <zv/dump.hpp>

#include "example_module.hpp"

namespace {

void print(const zv::Value& value) {
  const zv::String text = zv::var_dump(value);
  std::fwrite(text.c_str(), 1, text.size(), stdout);
}

}  // namespace

int main(int argc, char** argv) {
  const zv::Engine engine({&example::module});
  const zv::EngineRequest request(engine);

  const zv::Value name[] = {argc > 1 ? argv[1] : "world"};
  print(engine.call("hello_world", name));

  const zv::Object object(*engine.find_class("Example"));
  zv::call_method(object, "setName", name);
  print(object);

  zv::Array mixed;
  mixed.set("colour", "green");
  mixed.set("7", "an integer key");
  const zv::Value input[] = {mixed};
  print(engine.call("string_keys", input));
}
