// Comparison, the sorts and the other array functions. The expected values are PHP 8.5's.
#include <pthread.h>

#include <cmath>
#include <list>
#include <random>
#include <zv/array_functions.hpp>
#include <zv/compare.hpp>
#include <zv/convert.hpp>
#include <zv/inspect.hpp>

#include "values_fixture.hpp"

namespace zv::test {
namespace {

using Compare = ValuesTest;
using Sort = ValuesTest;
using ArrayFunctions = ValuesTest;

void expect_order(const Value& left, const Value& right, int order) {
  EXPECT_EQ(compare(left, right), order) << show(left) << " <=> " << show(right);
  EXPECT_EQ(compare(right, left), -order) << show(right) << " <=> " << show(left);
}

void expect_unordered(const Value& left, const Value& right) {
  EXPECT_EQ(compare(left, right), 1) << show(left) << " <=> " << show(right);
  EXPECT_EQ(compare(right, left), 1) << show(right) << " <=> " << show(left);
}

Value recursive_array() {
  Value variable = list({1});
  Value reference = variable.make_reference();
  variable.deref().as_array().append(reference);
  return reference;
}

// "key=value" for each element.
std::string elements(const Array& array) {
  std::string text;
  for (const auto [key, value] : array) {
    text.append(to_string(to_value(key)).view()).append(value.is_reference() ? "=&" : "=");
    text.append(to_string(value).view()).append(" ");
  }
  return text;
}

TEST_F(Compare, ScalarsAreJuggled) {
  expect_order(nullptr, "", 0);
  expect_order(nullptr, "0", -1);
  expect_order(false, "0", 0);
  expect_order(nullptr, Array(), 0);
  expect_order(true, NAN, 0);
  expect_order(0, "a", -1);
  expect_order(10, "9", 1);
  expect_order(10, "9x", -1);
  expect_order(INFINITY, "INF", 0);
  expect_order("1e3", " 1000 ", 0);
  expect_order("10", "9x", -1);
  expect_unordered(NAN, 1);
  expect_unordered(NAN, "NAN");
}

TEST_F(Compare, HugeNumericStringsDoNotBecomeEqual) {
  expect_order("9223372036854775807", "9223372036854775808", -1);
  expect_order("-9223372036854775808", "-9223372036854775809", 1);
  expect_order("9223372036854775808", "9223372036854775809", -1);
  expect_order("1e1000", "1e1001", -1);
  expect_order("9223372036854775807", "9223372036854775808.0", 0);
  expect_order(INT64_MAX, "9223372036854775808", 0);
}

TEST_F(Compare, ObjectsAndResourcesHaveAPlaceAmongOtherTypes) {
  const Object object(class_a);
  const Resource resource(stream, nullptr);
  expect_order(object, 1, 0);
  expect_order(object, 1.5, -1);
  expect_order(object, "z", 1);
  expect_order(object, list({1}), 1);
  expect_order(Array(), resource, 1);
  expect_order(resource, "1abc", 0);
  expect_order(resource, Resource(stream, nullptr), -1);
  expect_unordered(object, Object(ClassEntry::standard()));
}

TEST_F(Compare, ArraysGoByCountThenByTheLeftKeys) {
  expect_order(list({9}), list({1, 1}), -1);
  expect_order(list({1, list({2}), 3}), list({1, list({"2"}), 4}), -1);
  expect_order(map({{"x", 1}, {"y", 2}}), map({{"y", 2}, {"x", 1}}), 0);
  expect_unordered(map({{"x", 1}}), map({{"y", 1}}));
  expect_unordered(map({{"x", 2}, {"y", 1}}), map({{"y", 2}, {"x", 1}}));
  const Array holds_nan = list({NAN});
  expect_order(holds_nan, holds_nan, 0);
  expect_unordered(holds_nan, list({NAN}));
}

TEST_F(Compare, ObjectsOfOneClassGoByTheirProperties) {
  const Object left(class_a);
  const Object right(class_a);
  expect_order(left, right, 0);
  right.write(String("a"), 2);
  expect_order(left, right, -1);
  left.write(String("dynamic"), 0);
  expect_order(left, right, 1);
  right.write(String("dynamic"), 0);
  right.unset(String("a"));
  expect_unordered(left, right);
}

TEST_F(Compare, IdentityNeedsTypesAndOrderButNotLayout) {
  Array with_hole = list({0, 1, 2});
  with_hole.erase(1);
  EXPECT_TRUE(identical(with_hole, map({{0, 0}, {2, Value(2).make_reference()}})));
  EXPECT_FALSE(identical(with_hole, map({{2, 2}, {0, 0}})));
  EXPECT_FALSE(identical(list({1}), list({1.0})));
  EXPECT_TRUE(identical(0.0, -0.0));
  EXPECT_FALSE(identical(NAN, NAN));
  EXPECT_FALSE(identical("1", "01"));
  EXPECT_FALSE(identical(Object(class_a), Object(class_a)));
}

TEST_F(Compare, RecursionIsAnErrorThatLeavesNoMark) {
  const Value left = recursive_array();
  EXPECT_EQ(error_of([&] { identical(left, recursive_array()); }),
            "Error: Nesting level too deep - recursive dependency?");
  EXPECT_TRUE(identical(left, left));
  EXPECT_FALSE(equal(left, list({1, 2})));
}

TEST_F(Compare, FailedAllocationLeavesNoMark) {
  Value left;
  Value right;
  for (int depth = 0; depth < 20; ++depth) {
    left = list({left});
    right = list({right});
  }
  fail_each_allocation([&] { EXPECT_TRUE(equal(left, right)); }, [&] { return show_counts(left); });
}

TEST(DeepValues, AreComparedAndRefusedByDumpOnASmallStack) {
  const auto run = [](void*) -> void* {
    const Request request;
    Value left = 1;
    Value right = 2;
    for (int depth = 0; depth < 1'000'000; ++depth) {
      left = list({std::move(left)});
      right = list({std::move(right)});
    }
    EXPECT_EQ(compare(left, right), -1);
    EXPECT_FALSE(identical(left, right));
    EXPECT_THROW(var_dump(left), Error);
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, std::size_t{256} << 10), 0);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, run, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST_F(Sort, RenumbersOrKeepsKeys) {
  const Value shared = Value(1).make_reference();
  const Array input = map({{"b", 2}, {7, shared}, {"a", "2"}, {-1, 1.0}});
  for (const auto& [sorter, expected] :
       {std::pair(&sort, "0=&1 1=1 2=2 3=2 "), std::pair(&asort, "7=&1 -1=1 b=2 a=2 "),
        std::pair(&ksort, "-1=1 7=&1 a=2 b=2 ")}) {
    Array array = input;
    sorter(array);
    EXPECT_EQ(elements(array), expected);
  }
  EXPECT_EQ(elements(input), "b=2 7=&1 a=2 -1=1 ");
}

TEST_F(Sort, EveryPathAgreesWithAStableSortByCompare) {
  std::mt19937_64 random(1);
  const auto text = [](const std::string& bytes) { return Value(std::string_view(bytes)); };
  const std::function<Value()> makers[] = {
      [&] { return Value(static_cast<std::int64_t>(random()) >> random() % 64); },
      [&] { return Value(random() % 5); },
      [&] { return text(std::string(random() % 12, '\xe9') + std::string(random() % 3, '\0')); },
      [&] { return text("w" + std::to_string(random() % 100'000'000'000)); },
      [&] { return text(std::to_string(random() % 200)); },
      [&] {
        return random() % 2 == 0 ? Value(random() % 9) : Value(0.5 * static_cast<double>(random() % 9));
      }};
  for (const auto& make : makers) {
    for (const int size : {0, 1, 16, 17, 300, 3'000}) {
      Array array;
      std::list<int> keys;
      for (int key = 0; key < size; ++key) array.set(keys.emplace_back(key), make());
      keys.sort([&](int a, int b) { return compare(*array.find(a), *array.find(b)) < 0; });
      Array expected;
      for (const int key : keys) expected.set(key, *array.find(key));
      asort(array);
      ASSERT_EQ(elements(array), elements(expected));
    }
  }
}

TEST_F(Sort, AContradictoryOrderStillGivesAPermutation) {
  const Value values[] = {"9", "11", "2x", NAN, true, nullptr, Array()};
  Array array;
  for (std::size_t i = 0; i < 500; ++i) array.append(values[i * i % std::size(values)]);
  const Array before = array;
  asort(array);
  EXPECT_STREQ(inspect::check(array), nullptr);
  ksort(array);
  EXPECT_EQ(elements(array), elements(before));
}

TEST_F(Sort, AFailureChangesNothing) {
  Value variable = list({3, 2, recursive_array(), recursive_array()});
  const std::string before = show_counts(variable);
  EXPECT_THROW(sort(variable.as_array()), Error);
  EXPECT_EQ(show_counts(variable), before);

  variable = Array();
  for (int i = 40; i > 0; --i) variable.as_array().append(i);
  const Value sharer = variable;
  fail_each_allocation([&] { asort(variable.as_array()); }, [&] { return show_counts(variable); });
}

TEST_F(ArrayFunctions, RangesAreClamped) {
  const String text("abcde");
  EXPECT_EQ(substr(text, 1, -1).view(), "bcd");
  EXPECT_EQ(substr(text, -2).view(), "de");
  EXPECT_EQ(substr(text, 9).view(), "");
  EXPECT_EQ(substr(text, INT64_MIN, INT64_MAX).view(), "abcde");
  EXPECT_EQ(substr(text, 1, INT64_MIN).view(), "");
}

TEST_F(ArrayFunctions, RenumberIntegerKeysAndUnwrapLoneReferences) {
  const Value shared = Value("s").make_reference();
  Array input = map({{"gone", 0}, {5, "a"}, {"k", Value("l").make_reference()}, {9, shared}});
  input.erase("gone");
  EXPECT_EQ(elements(array_slice(input, 1)), "k=l 0=&s ");
  EXPECT_EQ(elements(array_slice(input, -3, 2, Array::Keys::Keep)), "5=a k=l ");
  EXPECT_EQ(elements(array_values(input)), "0=a 1=l 2=&s ");
  EXPECT_EQ(elements(array_keys(input)), "0=5 1=k 2=9 ");
  const Array parts[] = {input, map({{"k", "new"}, {5, "b"}})};
  EXPECT_EQ(elements(array_merge(parts)), "0=a k=new 1=&s 2=b ");
  fail_each_allocation([&] { array_merge(parts); }, [&] { return show_counts(input); });
}

TEST_F(ArrayFunctions, ALaterValueTakesTheEarlierPlaceOfItsStringKey) {
  const Value shared = Value("s").make_reference();
  const Array parts[] = {map({{"a", "old"}, {"b", Value("l").make_reference()}}),
                         map({{"c", "new"}, {"a", shared}})};
  const Array merged = array_merge(parts);
  EXPECT_EQ(elements(merged), "a=&s b=l c=new ");
  EXPECT_STREQ(inspect::check(merged), nullptr);
}

TEST_F(ArrayFunctions, MergedListsGoOnFromTheirLastKey) {
  const Array parts[] = {list({1, 2}), Array(), list({"x"}), list({3})};
  Array merged = array_merge(parts);
  merged.append(4);
  EXPECT_EQ(elements(merged), "0=1 1=2 2=x 3=3 4=4 ");
  EXPECT_STREQ(inspect::check(merged), nullptr);
  EXPECT_NE(array_values(parts[0]).counted(), parts[0].counted());
  EXPECT_EQ(array_merge({}).next_key(), std::nullopt);
}

}  // namespace
}  // namespace zv::test
