// Symbol tables, typed parameters and methods.
#include <cmath>
#include <zv/function.hpp>
#include <zv/symbols.hpp>

#include "values_fixture.hpp"

namespace zv::test {
namespace {

using Symbols = ValuesTest;
using Functions = ValuesTest;

TEST(VariableNames, StartWithALetterAnUnderscoreOrAHighByte) {
  for (const auto name : {"a", "_", "Z9", "\x80\xff"}) EXPECT_TRUE(is_variable_name(name)) << name;
  for (const auto name : {"", "9a", "a b", "@", "[", "`", "{", "a\x7f"})
    EXPECT_FALSE(is_variable_name(name)) << name;
}

TEST_F(Symbols, AssignmentGoesThroughAReferenceAndBindingReplacesIt) {
  const SymbolTable table = SymbolTable::active();
  table.bind("7", table.reference("a"));
  table.assign("7", 1);
  EXPECT_EQ(show(table.variables()), R"(array(2) { ["a"]=> &int(1) ["7"]=> &int(1) })");
  table.bind("7", table.reference("b"));
  table.unset("b");
  EXPECT_EQ(show(table.variables()), R"(array(2) { ["a"]=> int(1) ["7"]=> NULL })");
  forbid_allocation(true);
  EXPECT_EQ(table.find("a")->deref().as_int(), 1);
  EXPECT_EQ(table.find("b"), nullptr);
  EXPECT_EQ(table.find_for_write("b"), nullptr);
}

TEST_F(Symbols, ACallSeesOnlyTheGlobalsThatItBinds) {
  SymbolTable::active().assign("x", 1);
  {
    const Scope outer;
    SymbolTable::active().assign("local", 2);
    {
      const Scope inner;
      EXPECT_EQ(SymbolTable::active().find("x"), nullptr);
      SymbolTable::active().bind_global("x");
      SymbolTable::active().assign("x", 3);
    }
    EXPECT_EQ(show(SymbolTable::active().variables()), R"(array(1) { ["local"]=> int(2) })");
  }
  EXPECT_EQ(show(SymbolTable::active().variables()), R"(array(1) { ["x"]=> int(3) })");
}

TEST_F(Symbols, AFailedBindingLeavesNoVariable) {
  const Scope scope;
  const SymbolTable table = SymbolTable::active();
  table.assign("local", 1);
  fail_each_allocation([&] { table.bind_global("x"); },
                       [&] { return show(table.variables()) + show(SymbolTable::global().variables()); });
}

TEST_F(Symbols, ThisCanOnlyBeRead) {
  EXPECT_EQ(SymbolTable::active().find("this"), nullptr);
  const Scope method{zv::Object(class_a)};
  const SymbolTable table = SymbolTable::active();
  const std::function<void()> writes[] = {
      [&] { table.assign("this", 1); },   [&] { table.find_or_insert("this"); },
      [&] { table.reference("this"); },   [&] { table.bind("this", Value().make_reference()); },
      [&] { table.bind_global("this"); }, [&] { SymbolTable::global().assign("this", 1); }};
  for (const auto& write : writes) EXPECT_EQ(error_of(write), "Error: Cannot re-assign $this");
  table.unset("this");
  EXPECT_EQ(table.find("this")->as_object().id(), 1U);
}

Value first(const Call& call) { return call[0]; }

// What the handler receives, or the error.
std::string parse(const Parameter& parameter, const Value& argument) {
  std::string received;
  const std::string error =
      error_of([&] { received = show(call({"f", first, {&parameter, 1}}, {&argument, 1})); });
  return received.empty() ? error : received;
}

TEST_F(Functions, ScalarsAreCoerced) {
  EXPECT_EQ(parse({"v", ParameterType::Int}, " 1.5e1 "), "int(15)");
  EXPECT_EQ(parse({"v", ParameterType::Int}, nullptr), "int(0)");
  EXPECT_EQ(parse({"v", ParameterType::Int}, -0x1p63), "int(-9223372036854775808)");
  EXPECT_EQ(parse({"v", ParameterType::Float}, true), "float(1)");
  EXPECT_EQ(parse({"v", ParameterType::Bool}, "0"), "bool(false)");
  EXPECT_EQ(parse({"v", ParameterType::Bool}, false), "bool(false)");
  EXPECT_EQ(parse({"v", ParameterType::String}, Value(1.5).make_reference()), R"(string(3) "1.5")");
  EXPECT_EQ(parse({.name = "v", .type = ParameterType::String, .nullable = true}, nullptr), "NULL");
}

TEST_F(Functions, AWrongTypeIsNamed) {
  const std::string opening = "TypeError: f(): Argument #1 ($v) must be of type ";
  EXPECT_EQ(parse({"v", ParameterType::Int}, "1x"), opening + "int, string given");
  EXPECT_EQ(parse({"v", ParameterType::Int}, 0x1p63), opening + "int, float given");
  EXPECT_EQ(parse({"v", ParameterType::Int}, NAN), opening + "int, float given");
  EXPECT_EQ(parse({"v", ParameterType::Bool}, zv::Array()), opening + "bool, array given");
  EXPECT_EQ(parse({"v", ParameterType::Array}, nullptr), opening + "array, null given");
  EXPECT_EQ(parse({.name = "v", .type = ParameterType::String, .nullable = true}, zv::Object(class_a)),
            opening + "?string, A given");
}

TEST_F(Functions, AWrongCountIsNamed) {
  constexpr Parameter two[] = {{"a"}, {.name = "b", .optional = true}};
  constexpr Parameter many[] = {{.name = "rest", .type = ParameterType::Int, .variadic = true}};
  const Value three[] = {1, "2", "x"};
  const auto failure = [](std::span<const Parameter> parameters, std::span<const Value> arguments) {
    return error_of([&] { call({"f", first, parameters}, arguments); });
  };
  EXPECT_EQ(failure(two, {}), "ArgumentCountError: f() expects at least 1 argument, 0 given");
  EXPECT_EQ(failure(two, three), "ArgumentCountError: f() expects at most 2 arguments, 3 given");
  EXPECT_EQ(failure({}, three), "ArgumentCountError: f() expects exactly 0 arguments, 3 given");
  EXPECT_EQ(failure(many, three), "TypeError: f(): Argument #3 must be of type int, string given");
  EXPECT_TRUE(call({"f", first, many}).is_null());
}

TEST_F(Functions, AByReferenceParameterWritesToTheCallersVariable) {
  static constexpr Parameter target[] = {
      {.name = "list", .type = ParameterType::Array, .by_reference = true}};
  const Function push{"push",
                      [](const Call& call) -> Value {
                        call.variable(0).as_array().append(1);
                        return {};
                      },
                      target};
  Value variable = zv::Array();
  EXPECT_EQ(error_of([&] { call(push, {&variable, 1}); }),
            "Error: push(): Argument #1 ($list) could not be passed by reference");
  variable.make_reference();
  call(push, {&variable, 1});
  EXPECT_EQ(show(variable), "array(1) { [0]=> int(1) }");
}

TEST_F(Functions, MethodsAreInheritedAliasedAndGuarded) {
  constexpr Function id{"id", [](const Call& call) -> Value { return call.self().id(); }};
  constexpr auto base_text = [](const Call&) -> Value { return "base"; };
  const Function base_methods[] = {
      id,
      id.alias("number"),
      {"todo"},
      {.name = "make", .handler = base_text, .is_static = true},
      {.name = "secret", .handler = base_text, .visibility = Visibility::Private}};
  const Function child_methods[] = {{"secret", [](const Call&) -> Value { return "child"; }}};
  ClassEntry base("Base");
  base.methods = base_methods;
  base.method_count = std::size(base_methods);
  ClassEntry child("Child", &base);
  child.methods = child_methods;
  child.method_count = std::size(child_methods);
  const zv::Object object(child);

  EXPECT_EQ(call_method(object, "NUMBER").as_int(), 1);
  EXPECT_EQ(call_method(object, "secret").as_string().view(), "child");
  EXPECT_EQ(call_method(object, "secret", {}, &base).as_string().view(), "base");
  EXPECT_EQ(call_static(child, "make").as_string().view(), "base");
  EXPECT_EQ(error_of([&] { call_method(object, "todo"); }),
            "Error: Cannot call abstract method Base::todo()");
  EXPECT_EQ(error_of([&] { call_method(object, "x"); }), "Error: Call to undefined method Child::x()");
  EXPECT_EQ(error_of([&] { call_static(base, "id"); }),
            "Error: Non-static method Base::id() cannot be called statically");
  EXPECT_EQ(error_of([&] { call_method(zv::Object(base), "secret"); }),
            "Error: Call to non-public method Base::secret() from outside its scope");
}

}  // namespace
}  // namespace zv::test
