// What the tests of conversions, comparison, array functions, symbols and modules share.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <utility>
#include <zv/dump.hpp>
#include <zv/zv.hpp>

namespace zv::test {

// Runs each test in a request that must not leak, and whose allocations the test can fail.
class ValuesTest : public testing::Test, private HeapHooks {
 protected:
  ValuesTest() : request_({.hooks = this}) {}
  void TearDown() override { EXPECT_EQ(request_.end().leaked_bytes, 0U); }

  // Fails each allocation of `operation` in turn; after each failure `state()` must be as it was.
  void fail_each_allocation(const std::function<void()>& operation,
                            const std::function<std::string()>& state) {
    const std::string before = state();
    const std::size_t usage = heap::usage();
    for (long allowed = 0;; ++allowed) {
      allowed_ = allowed;
      try {
        operation();
        allowed_ = -1;
        ASSERT_GT(allowed, 0) << "the operation allocates nothing";
        return;
      } catch (const OutOfMemory&) {
        allowed_ = -1;
      }
      ASSERT_EQ(state(), before) << "after failing allocation " << allowed;
      ASSERT_EQ(heap::usage(), usage) << "after failing allocation " << allowed;
    }
  }

  void forbid_allocation(bool forbid) { allowed_ = forbid ? 0 : -1; }

 private:
  bool permit(std::size_t, BlockKind) noexcept override {
    if (allowed_ == 0) return false;
    if (allowed_ > 0) --allowed_;
    return true;
  }
  void allocated(const Block&) noexcept override {}
  void freeing(const void*) noexcept override {}

  long allowed_ = -1;  // negative: no limit
  Request request_;
};

inline Array list(std::initializer_list<Value> values) {
  Array array;
  for (const Value& value : values) array.append(value);
  return array;
}

inline Array map(std::initializer_list<std::pair<Key, Value>> elements) {
  Array array;
  for (const auto& [key, value] : elements) array.set(key, value);
  return array;
}

// A dump on one line, with NUL shown as '@'.
inline std::string one_line(std::string_view dump) {
  std::string line;
  bool indenting = false;
  for (const char c : dump.substr(0, dump.size() - 1)) {
    if (indenting && c == ' ') continue;
    indenting = c == '\n';
    line += indenting ? ' ' : c == '\0' ? '@' : c;
  }
  return line;
}

inline std::string show(const Value& value) { return one_line(var_dump(value)); }
inline std::string show_counts(const Value& value) { return one_line(refcount_dump(value)); }

// "Class: message" for the Error that `operation` throws.
inline std::string error_of(const std::function<void()>& operation) {
  constexpr const char* classes[] = {"Error", "TypeError", "ValueError", "ArgumentCountError"};
  try {
    operation();
  } catch (const Error& error) {
    return std::string(classes[static_cast<int>(error.kind())]) + ": " + error.what();
  }
  return "no error";
}

// class A { public $a = 1; protected $b = 2; private $c = 3; }
struct ClassA : ClassEntry {
  ClassA() : ClassEntry("A") {
    declare("a", Visibility::Public, 1);
    declare("b", Visibility::Protected, 2);
    declare("c", Visibility::Private, 3);
  }
};
inline const ClassA class_a;

inline constexpr ResourceType stream{"stream", [](void*) noexcept {}};

}  // namespace zv::test
