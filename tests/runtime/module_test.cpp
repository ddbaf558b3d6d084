// Starting and shutting down modules.
#include <zv/symbols.hpp>

#include "example_module.hpp"
#include "values_fixture.hpp"

namespace zv::test {
namespace {

TEST(Engine, NamesWhatIsMissingOrDeclaredTwice) {
  EXPECT_EQ(error_of([] { Engine({&example::module, &example::module}); }),
            "Error: Cannot redeclare Example");
  constexpr Function twice[] = {{"f"}, {"F"}};
  const Module clashing{"clashing", "1", "", twice};
  EXPECT_EQ(error_of([&] { Engine({&clashing}); }), "Error: Cannot redeclare F");
  const Engine engine({});
  const EngineRequest request(engine);
  EXPECT_EQ(error_of([&] { engine.call("f"); }), "Error: Call to undefined function f()");
  EXPECT_EQ(engine.find_class("STDCLASS"), &ClassEntry::standard());
  EXPECT_EQ(engine.find_class("Example"), nullptr);
}

std::string events;

constexpr Module first_module{
    .name = "first",
    .version = "1",
    .info = "",
    .startup =
        [](Engine& engine) {
          engine.declare_class("Noisy").destructor = [](const Object&) { events += "destruct "; };
        },
    .shutdown = []() noexcept { events += "shutdown-1 "; },
    .request_startup = [] { SymbolTable::global().assign("greeting", "hi"); },
    .request_shutdown = []() noexcept { events += show(*SymbolTable::global().find("greeting")) + " "; },
};

constexpr Module second_module{
    .name = "second",
    .version = "1",
    .info = "",
    .shutdown = []() noexcept { events += "shutdown-2 "; },
    .request_shutdown = []() noexcept { events += "end-2 "; },
};

TEST(Engine, ShutsDownInReverseAfterDestructorsAndBeforeGlobalsGo) {
  events.clear();
  {
    const Engine engine({&first_module, &second_module});
    const EngineRequest request(engine);
    SymbolTable::global().assign("noisy", Object(*engine.find_class("Noisy")));
  }
  EXPECT_EQ(events, R"(destruct end-2 string(2) "hi" shutdown-2 shutdown-1 )");
}

TEST(Engine, DestroysASubclassBeforeTheParentWhoseNamesItBorrows) {
  const Module family{"family", "1", "", {}, [](Engine& engine) {
                        const auto farewell = [](const char* name) {
                          return [token = std::shared_ptr<const char>(
                                      name, [](const char* gone) { events += gone; })](const Object&) {};
                        };
                        ClassEntry& parent = engine.declare_class("Parent");
                        ClassEntry& child = engine.declare_class("Child", {}, &parent);
                        parent.destructor = farewell("parent ");
                        child.destructor = farewell("child ");
                      }};
  events.clear();
  {
    const Engine engine({&family});
  }
  EXPECT_EQ(events, "child parent ");
}

TEST(Engine, ShutsDownOnlyTheModulesThatStarted) {
  Module failing = second_module;
  failing.request_startup = [] { throw OutOfMemory(); };
  events.clear();
  {
    const Engine engine({&first_module, &failing});
    EXPECT_THROW(EngineRequest{engine}, OutOfMemory);
  }
  failing.startup = [](Engine&) { throw OutOfMemory(); };
  EXPECT_THROW(Engine({&first_module, &failing}), OutOfMemory);
  EXPECT_EQ(events, R"(string(2) "hi" shutdown-2 shutdown-1 shutdown-1 )");
}

}  // namespace
}  // namespace zv::test
