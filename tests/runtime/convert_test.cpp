// Numeric strings, casts, addition and dumps. The expected values are PHP 8.5's.
#include <cmath>
#include <limits>
#include <zv/convert.hpp>
#include <zv/numeric.hpp>

#include "values_fixture.hpp"

namespace zv::test {
namespace {

using namespace std::string_view_literals;
using Convert = ValuesTest;
using Dump = ValuesTest;
constexpr double inf = std::numeric_limits<double>::infinity();

TEST(NumericStrings, AreWholeLeadingOrNone) {
  using enum NumericString::Form;
  for (const auto text : {"1", " \t\n\r\v\f1", "1 ", "+1", "1.", ".5", "-.5e-3", "1.e3", "007"}) {
    EXPECT_EQ(parse_numeric(text).form, whole) << text;
  }
  for (const auto text : {"1e"sv, "1e+"sv, "0x1"sv, "1 2"sv, "1..3"sv, "1\0"sv}) {
    EXPECT_EQ(parse_numeric(text).form, leading) << text;
  }
  for (const auto text : {"", " ", ".", "-", "+-1", "-.e1", "abc", "INF", "\xff"}) {
    EXPECT_EQ(parse_numeric(text).form, none) << text;
  }
}

TEST_F(Convert, StringsSaturateAndFloatsWrap) {
  EXPECT_EQ(to_int("9223372036854775807"), INT64_MAX);
  EXPECT_EQ(to_int("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(to_int("1e19"), INT64_MAX);
  EXPECT_EQ(to_int("-99999999999999999999"), INT64_MIN);
  EXPECT_EQ(to_int("1e1000"), 0);
  EXPECT_EQ(to_int("00000000000000000000001.9x"), 1);
  EXPECT_EQ(to_int(1e19), -8446744073709551616);
  EXPECT_EQ(to_int(-1e19), 8446744073709551616);
  EXPECT_EQ(to_int(0x1p63), INT64_MIN);
  EXPECT_EQ(to_int(NAN), 0);
}

TEST_F(Convert, FloatsOutOfRangeBecomeInfiniteOrZero) {
  EXPECT_EQ(to_float("-1e1000"), -inf);
  EXPECT_EQ(to_float("0.01e99999999999999999999"), inf);
  EXPECT_EQ(to_float(std::string_view("1" + std::string(400, '0') + "e-1")), inf);
  EXPECT_EQ(to_float(std::string_view("." + std::string(400, '0') + "1e1")), 0);
  EXPECT_EQ(show(to_float("4e-324")), "float(5.0E-324)");
  EXPECT_EQ(show(to_float("-1e-400")), "float(-0)");
  EXPECT_EQ(show(to_float("-0")), "float(-0)");
}

TEST_F(Convert, FloatsPrintWithFourteenDigits) {
  const std::pair<double, std::string_view> cases[] = {{0.1 + 0.2, "0.3"},
                                                       {1e13, "10000000000000"},
                                                       {99999999999999.9, "1.0E+14"},
                                                       {0.0001, "0.0001"},
                                                       {1.234e-5, "1.234E-5"},
                                                       {-0.0, "-0"},
                                                       {-inf, "-INF"},
                                                       {-NAN, "NAN"}};
  for (const auto& [number, text] : cases) EXPECT_EQ(to_string(number).view(), text);
}

TEST_F(Convert, EveryTypeHasATruthANumberAndAName) {
  const Array values = list({nullptr, false, true, 0, 0.0, NAN, "", "0", "0.0", Array(), list({0}),
                             Object(class_a), Resource(stream, nullptr), Value(7).make_reference()});
  std::string seen;
  for (const auto [key, value] : values) {
    seen +=
        std::string(type_name(value)) + (to_bool(value) ? "+" : "-") + std::to_string(to_int(value)) + " ";
  }
  EXPECT_EQ(seen,
            "null-0 bool-0 bool+1 int-0 float-0 float+0 string-0 string-0 string+0 array-0 array+1 A+1 "
            "resource+1 int+7 ");
}

TEST_F(Convert, OnlyAnObjectRefusesToBeAString) {
  EXPECT_EQ(to_string(false).view(), "");
  EXPECT_EQ(to_string(true).view(), "1");
  EXPECT_EQ(to_string(Array()).view(), "Array");
  EXPECT_EQ(to_string(Resource(stream, nullptr)).view(), "Resource id #1");
  EXPECT_EQ(error_of([] { to_string(Object(class_a)); }),
            "Error: Object of class A could not be converted to string");
}

TEST_F(Convert, KeysFollowTheCasts) {
  EXPECT_EQ(to_key(nullptr).view(), "");
  EXPECT_EQ(to_key(true).integer(), 1);
  EXPECT_EQ(to_key(-1.9).integer(), -1);
  EXPECT_EQ(to_key("7").integer(), 7);
  EXPECT_TRUE(to_key("07").is_string());
  EXPECT_EQ(error_of([] { to_key(Array()); }), "TypeError: Cannot access offset of type array on array");
}

TEST_F(Convert, AnObjectBecomesAnArrayWithMangledAndIntegerKeys) {
  const Value object = Object(class_a);
  object.as_object().unset(String("a"));
  object.as_object().write(String("7"), 4);
  EXPECT_EQ(show(to_array(object)), R"(array(3) { ["@*@b"]=> int(2) ["@A@c"]=> int(3) [7]=> int(4) })");
  fail_each_allocation([&] { to_array(object); }, [&] { return show_counts(object); });
}

TEST_F(Convert, CastsShareATableThatNeedsNoNewKeys) {
  const Array words = map({{"a", 1}});
  EXPECT_EQ(to_array(to_object(words)).counted(), words.counted());
  const Value numbers = list({"x"});
  fail_each_allocation([&] { to_object(numbers); }, [&] { return show_counts(numbers); });
  EXPECT_EQ(show(to_object(numbers)), R"(object(stdClass)#3 (1) { ["0"]=> string(1) "x" })");
  EXPECT_EQ(show(to_array(to_object(1.5))), R"(array(1) { ["scalar"]=> float(1.5) })");
  EXPECT_EQ(show(to_array(to_object(nullptr))), show(to_array(nullptr)));
  EXPECT_EQ(show(to_array(false)), "array(1) { [0]=> bool(false) }");
}

TEST_F(Convert, AdditionOverflowsToFloatAndRefusesNonNumbers) {
  EXPECT_EQ(show(add(nullptr, true)), "int(1)");
  EXPECT_EQ(show(add("12abc", " 1 ")), "int(13)");
  EXPECT_EQ(show(add("1.5", 1)), "float(2.5)");
  EXPECT_EQ(show(add(INT64_MAX, 1)), "float(9.223372036854776E+18)");
  EXPECT_EQ(error_of([] { add("abc", 1); }), "TypeError: Unsupported operand types: string + int");
  EXPECT_EQ(error_of([] { add(1.0, Array()); }), "TypeError: Unsupported operand types: float + array");
}

TEST_F(Convert, UnionKeepsTheLeftAndUnwrapsLoneReferences) {
  const Value shared = Value(2).make_reference();
  const Value left = list({0});
  const Value right = list({9, Value(1).make_reference(), shared});
  fail_each_allocation([&] { add(left, right); }, [&] { return show_counts(left) + show_counts(right); });
  EXPECT_EQ(show(add(left, right)), "array(3) { [0]=> int(0) [1]=> int(1) [2]=> &int(2) }");
  EXPECT_NE(add(left, Array()).counted(), left.counted());
}

TEST_F(Dump, IndentsAsPhpDoes) {
  const Value value = map({{"k", list({1e17, 1e15, nullptr})}, {-1, Resource(stream, nullptr)}});
  EXPECT_EQ(var_dump(value).view(), R"(array(2) {
  ["k"]=>
  array(3) {
    [0]=>
    float(1.0E+17)
    [1]=>
    float(1000000000000000)
    [2]=>
    NULL
  }
  [-1]=>
  resource(1) of type (stream)
}
)");
  fail_each_allocation([&] { var_dump(value); }, [&] { return show_counts(value); });
}

TEST_F(Dump, ShowsVisibility) {
  EXPECT_EQ(show(Object(class_a)),
            R"(object(A)#1 (3) { ["a"]=> int(1) ["b":protected]=> int(2) ["c":"A":private]=> int(3) })");
  EXPECT_EQ(show(to_object(map({{"\0*\0b"sv, 1}, {"\0A\0b\0c"sv, 2}, {"\0A\0"sv, 3}, {"\0\0x"sv, 4}}))),
            R"(object(stdClass)#2 (4) { ["b":protected]=> int(1) ["c":"A":private]=> int(2) )"
            R"(["@A@"]=> int(3) ["@@x"]=> int(4) })");
}

TEST_F(Dump, MarksRecursionAndCounts) {
  Value variable = list({String::intern("i"), "s", Array()});
  const Value reference = variable.make_reference();
  variable.deref().as_array().append(reference);
  EXPECT_EQ(show(variable),
            R"(array(4) { [0]=> string(1) "i" [1]=> string(1) "s" [2]=> array(0) { } [3]=> *RECURSION* })");
  EXPECT_EQ(show_counts(variable),
            R"(reference refcount(3) { array(4) packed refcount(1){ [0]=> string(1) "i" interned )"
            R"([1]=> string(1) "s" refcount(1) [2]=> array(0) interned { } )"
            R"([3]=> reference refcount(3) { *RECURSION* } } })");
}

TEST_F(Dump, RefusesOneLevelPastItsLimitAndLeavesNoMark) {
  Value value = 1;
  for (std::size_t depth = 0; depth < max_dump_depth; ++depth) value = list({value});
  EXPECT_EQ(error_of([&] { var_dump(list({value})); }),
            "Error: Cannot dump a value nested more than 1024 deep");
  EXPECT_NE(var_dump(value).view().find(std::string(2 * max_dump_depth, ' ') + "int(1)"), std::string::npos);
}

}  // namespace
}  // namespace zv::test
