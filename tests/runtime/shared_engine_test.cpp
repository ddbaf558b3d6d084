// One engine serving requests in sequence, in forked processes and on threads. It runs under TSan.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>
#include <zv/compare.hpp>
#include <zv/convert.hpp>
#include <zv/symbols.hpp>

#include "example_module.hpp"
#include "values_fixture.hpp"

namespace zv::test {
namespace {

// Calls all of the example module, and touches what requests share: class data, defaults, empty values.
std::string serve(const Engine& engine, const std::string& name) {
  EngineRequest request(engine);
  std::string response;
  {
    const Value argument[] = {std::string_view(name)};
    const Object object(*engine.find_class("example"));
    const Value properties[] = {to_array(object)};
    call_method(object, "setName", argument);
    SymbolTable::global().assign("object", object);
    response = show(list({engine.call("hello_world", argument), engine.call("STRING_KEYS", properties),
                          object, equal(Array(), list({1})), to_object(Array())}));
  }
  return request.end().leaked_bytes == 0 ? response : "leak";
}

std::string response_to(const std::string& four_letters) {
  return R"(array(5) { [0]=> string(12) "Hello, )" + four_letters +
         R"(!" [1]=> array(1) { [0]=> string(4) "name" } [2]=> object(Example)#1 (1) { ["name"]=> string(4) ")" +
         four_letters + R"(" } [3]=> bool(false) [4]=> object(stdClass)#2 (0) { } })";
}

TEST(SharedEngine, ServesRequestsInSequence) {
  const Engine engine({&example::module});
  for (const std::string name : {"Anna", "Bert"}) EXPECT_EQ(serve(engine, name), response_to(name));
}

TEST(SharedEngine, ServesProcessesForkedAfterStartUp) {
  const Engine engine({&example::module});
  EXPECT_EQ(serve(engine, "Anna"), response_to("Anna"));
  const pid_t child = fork();
  if (child == 0) _exit(serve(engine, "Bert") == response_to("Bert") ? 0 : 1);
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST(SharedEngine, ServesOneRequestOnEachThread) {
  const Engine engine({&example::module});
  std::vector<std::jthread> threads;
  for (const char* name : {"Anna", "Bert", "Cleo", "Dirk"}) {
    threads.emplace_back([&engine, name] {
      for (int i = 0; i < 50; ++i) ASSERT_EQ(serve(engine, name), response_to(name));
    });
  }
}

}  // namespace
}  // namespace zv::test
