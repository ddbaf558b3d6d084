// Objects, resources, destructors, the collector and the end of a request.
#include "tests/runtime/support.hpp"

namespace zv::test {
namespace {

// The classes come first, so that they outlive the request.
struct Classes {
  Classes() {
    noisy.declare("declared");
    noisy.destructor = [this](const Object& self) {
      log += std::to_string(self.id());
      if (on_destruct) on_destruct(self);
    };
  }

  ClassEntry noisy{"Noisy"};
  std::string log;
  std::function<void(const Object&)> on_destruct;
};

class Objects : protected Classes, public InRequest {
 protected:
  Object make() const { return Object(noisy); }
  Object make_cycle() const {
    Object object = make();
    object.write(String("self"), object);
    return object;
  }
};
using Collection = Objects;

TEST_F(Objects, AccessDependsOnTheCallingScope) {
  ClassEntry base("Base");
  base.declare("secret", Visibility::Private, 1);
  base.declare("family", Visibility::Protected, base.constant("kin"));
  const ClassEntry child("Child", &base);
  const String secret("secret");
  const String family("family");
  EXPECT_THROW(Object(base).read(secret), Error);
  const Object object(child);
  EXPECT_THROW(object.write(family, 0), Error);
  EXPECT_EQ(object.find(family), nullptr);
  EXPECT_EQ(show(object.read(family, &child)), "'kin'");
  object.write(secret, 2, &child);
  EXPECT_EQ(show(object.dynamic()), "['secret':2]");
  EXPECT_EQ(show(object.read(secret, &base)), "1");
  EXPECT_THROW(object.unset(String(std::string_view("\0x", 2))), Error);
}

TEST_F(Objects, AGetterDoesNotRecurseOnItsOwnName) {
  ClassEntry magic("Magic");
  magic.getter = [](const Object& self, const String& name) { return list({name, self.read(name)}); };
  const Object object(magic);
  EXPECT_EQ(show(object.read(String("x"))), "[0:'x' 1:null]");
  EXPECT_TRUE(object.calls_getter(String("x")));
}

TEST_F(Objects, CloneKeepsSharedReferencesOnly) {
  const Object object = make();
  (void)object.slot(String("declared")).make_reference();
  const Value shared = object.slot(String("7")).make_reference();
  const Object copy = object.clone();
  EXPECT_EQ(show(copy.declared()[0]), "null");
  EXPECT_EQ(show(copy.dynamic()), "['7':&null]");
}

TEST_F(Objects, DieDepthFirstWithDynamicPropertiesBeforeDeclared) {
  {
    const Array array = list({make(), list({make()}), make()});
    array.find(0)->as_object().write(String("declared"), make());
    array.find(0)->as_object().write(String("dynamic"), make());
  }
  EXPECT_EQ(log, "15423");
}

TEST_F(Objects, ADestructorSeesTheFinishedChangeAndMayFreeTheArray) {
  Value variable = list({make(), 1});
  on_destruct = [&](const Object&) { log += show(std::exchange(variable, nullptr)); };
  variable.as_array().erase(0);
  EXPECT_EQ(log, "1[1:1]");
}

TEST_F(Objects, AResurrectedOneIsNotDestructedAgain) {
  Value saved;
  on_destruct = [&](const Object& self) { saved = self; };
  make();
  EXPECT_EQ(show(saved), "#1");
  saved = nullptr;
  EXPECT_EQ(log, "1");
}

TEST_F(Objects, AResourceIsClosedOnce) {
  static constexpr ResourceType counter{"counter", [](void* count) noexcept { ++*static_cast<int*>(count); }};
  int closed = 0;
  {
    const Resource early(counter, &closed);
    const Resource late(counter, &closed);
    early.close();
    EXPECT_EQ(closed, 1);
    EXPECT_THROW(early.payload(counter), Error);
    EXPECT_EQ(late.payload(counter), &closed);
  }
  EXPECT_EQ(closed, 2);
}

TEST_F(Collection, FreesAnArrayThatHoldsItself) {
  {
    Value variable = Array();
    const Value reference = variable.make_reference();
    variable.deref().as_array().append(reference);
    EXPECT_EQ(gc::collect(), 0U);
  }
  EXPECT_EQ(gc::collect(), 2U);
  EXPECT_EQ(heap::usage(), 0U);
}

TEST_F(Collection, RunsDestructorsInIdOrderAndSparesTheResurrected) {
  Value saved;
  on_destruct = [&](const Object& self) {
    EXPECT_EQ(gc::collect(), 0U);
    if (self.id() == 2) saved = self;
  };
  {
    const Object cycles[] = {make_cycle(), make_cycle(), make_cycle()};
  }
  EXPECT_EQ(gc::collect(), 4U);
  EXPECT_EQ(log, "123");
  EXPECT_EQ(show(saved.as_object().dynamic()), "['self':#2]");
}

TEST_F(Collection, StopsWhenDestructorsKeepMakingGarbage) {
  on_destruct = [&](const Object&) { make_cycle(); };
  make_cycle();
  gc::collect();
  EXPECT_EQ(log, "12");
  on_destruct = nullptr;
  gc::collect();
  EXPECT_EQ(log, "123");
}

TEST_F(Collection, StartsAtTheThresholdUnlessOff) {
  gc::set_threshold(0);
  for (int made = 0; made < 20'000; ++made) make_cycle();
  EXPECT_EQ(log, "");
  gc::set_threshold(10);
  for (int made = 0; made < 100; ++made) make_cycle();
  EXPECT_LT(gc::buffered_roots(), 10U);
  EXPECT_LT(heap::usage(), 10'000U);
}

TEST(RequestEnd, UnsetsSoleGlobalsInReverseThenDestructsById) {
  Classes classes;
  Request request;
  for (const char* name : {"a", "b", "c", "d"}) request.globals().set(name, Object(classes.noisy));
  request.globals().set("list", list({*request.globals().find("a"), *request.globals().find("c")}));
  classes.on_destruct = [](const Object&) { throw Error(ErrorKind::Error, "from a destructor"); };
  const RequestReport report = request.end();
  EXPECT_EQ(classes.log, "4213");
  EXPECT_EQ(report.failed_destructors, 4U);
  EXPECT_EQ(report.leaked_bytes, 0U);
}

}  // namespace
}  // namespace zv::test
