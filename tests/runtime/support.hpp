// What the tests of the runtime's core share.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <zv/inspect.hpp>
#include <zv/zv.hpp>

namespace zv::test {

// Runs each test in a request, which must end with a sound heap and no leak.
class InRequest : public testing::Test {
 protected:
  explicit InRequest(const RequestOptions& options = {}) : request(options) {}

  void TearDown() override {
    EXPECT_STREQ(inspect::check_heap(), nullptr);
    EXPECT_STREQ(inspect::check_collector(), nullptr);
    EXPECT_EQ(request.end().leaked_bytes, 0U);
  }

  Request request;
};

// Fails the test, by an exception, if there is none.
inline Element present(const std::optional<Element>& element) {
  if (!element) throw std::logic_error("no element");
  return *element;
}

inline Array list(std::initializer_list<Value> values) {
  Array array;
  for (const Value& value : values) array.append(value);
  return array;
}

inline std::string show(Key key) {
  return key.is_int() ? std::to_string(key.integer()) : "'" + std::string(key.view()) + "'";
}

// Compact text, with & before a reference. Checks each array's invariants on the way.
inline std::string show(const Value& value) {
  if (value.is_reference()) return "&" + show(value.deref());
  if (value.is_int()) return std::to_string(value.as_int());
  if (value.is_string()) return "'" + std::string(value.as_string().view()) + "'";
  if (value.is_object()) return "#" + std::to_string(value.as_object().id());
  if (!value.is_array()) return value.is_null() ? "null" : "?";
  EXPECT_STREQ(inspect::check(value.as_array()), nullptr);
  std::string text;
  for (const auto [key, element] : value.as_array())
    text += (text.empty() ? "" : " ") + show(key) + ":" + show(element);
  return "[" + text + "]";
}

inline std::string show(const Array& array) { return show(Value(array)); }

}  // namespace zv::test
