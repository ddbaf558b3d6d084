// The request heap and strings, and that a call whose allocation fails changes nothing.
#include <cstring>
#include <map>

#include "tests/runtime/support.hpp"

namespace zv::test {
namespace {

using Heap = InRequest;
using Strings = InRequest;

TEST_F(Heap, BlocksKeepTheirBytesWhenTheyMove) {
  for (const auto lifetime : {heap::Lifetime::Request, heap::Lifetime::Persistent}) {
    void* block = heap::duplicate("text", lifetime);
    for (const std::size_t size : {6, 200, 40'000, 3'000'000, 5}) {
      block = heap::reallocate(block, size, lifetime);
      EXPECT_STREQ(static_cast<char*>(block), "text") << size;
    }
    heap::free(block, lifetime);
    block = heap::allocate_zeroed(5, 1, lifetime);
    EXPECT_EQ(std::memcmp(block, "\0\0\0\0", 5), 0);
    heap::free(block, lifetime);
  }
}

TEST_F(Heap, TheLimitCountsLiveBytes) {
  heap::set_limit(1000);
  void* block = heap::allocate(600);
  EXPECT_THROW((void)heap::allocate(600), OutOfMemory);
  heap::free(block);
  heap::free(heap::allocate(600));
}

TEST(Leaks, AreReportedWithTheirSiteAndThenFreed) {
  Request request({.track_blocks = true});
  const unsigned line = __LINE__ + 1;
  (void)heap::allocate(10);
  (void)String("lost").leak();
  const RequestReport report = request.end();
  ASSERT_EQ(report.leaks.size(), 2U);
  EXPECT_EQ(report.leaks[0].site.line(), line);
  EXPECT_EQ(report.leaks[1].kind, BlockKind::String);
  const Request next;
  EXPECT_EQ(heap::usage(), 0U);
}

TEST_F(Strings, AppendInPlaceOnlyWhenUnshared) {
  String string("a");
  const Counted* block = string.counted();
  string.append(string);
  EXPECT_EQ(string.counted(), block);
  const String copy = string;
  for (int doubling = 0; doubling < 4; ++doubling) string.append(string);
  EXPECT_EQ(string.view(), std::string(32, 'a'));
  EXPECT_EQ(copy.view(), "aa");
}

TEST_F(Strings, ChangingOneForgetsItsHash) {
  Array array;
  array.set("a  b", 1);
  String key("a");
  EXPECT_EQ(array.find(key), nullptr);
  key.set_byte(3, 'b');
  EXPECT_NE(array.find(key), nullptr);
}

TEST_F(Strings, InternedOnesAreSharedAndNeverChange) {
  String string = String::intern("7");
  EXPECT_EQ(string.counted(), String::intern("7").counted());
  string.set_byte(0, '8');
  EXPECT_EQ(String::intern("7").view(), "7");
}

class FailNth : public HeapHooks {
 public:
  bool permit(std::size_t, BlockKind) noexcept override { return --countdown != 0; }
  void allocated(const Block&) noexcept override { ++live; }
  void freeing(const void*) noexcept override { --live; }

  int countdown = -1;
  int live = 0;
};

using Call = void (*)(Value& variable, Array& array, Cursor& cursor);

// Returns whether the call reached its Nth allocation.
bool fails_cleanly(Call call, int nth, bool hashed) {
  FailNth hooks;
  Request request({.hooks = &hooks});
  bool failed = false;
  {
    Value variable = list({"a", list({1}), 2});
    variable.as_array().set(hashed ? Key("k") : Key(3), 3);
    Cursor cursor(variable);
    const Cursor second(variable);
    Array& array = variable.deref().as_array();
    const Array shared = array;
    const std::string before = show(array);
    hooks.countdown = nth;
    try {
      call(variable, array, cursor);
    } catch (const OutOfMemory&) {
      failed = true;
      EXPECT_EQ(array.counted(), shared.counted()) << "separated";
      EXPECT_EQ(show(array), before);
    }
  }
  EXPECT_EQ(request.end().leaked_bytes, 0U);
  EXPECT_EQ(hooks.live, 0);
  return failed;
}

TEST(FailedAllocation, ChangesNothingAndLeaksNothing) {
  static constexpr std::uint32_t order[] = {3, 2, 1, 0};
  const std::map<std::string, Call> calls = {
      {"set", [](Value&, Array& array, Cursor&) { array.set("new", "value"); }},
      {"append", [](Value&, Array& array, Cursor&) { array.append(1); }},
      {"erase", [](Value&, Array& array, Cursor&) { array.erase(0); }},
      {"clear", [](Value&, Array& array, Cursor&) { array.clear(); }},
      {"reserve", [](Value&, Array& array, Cursor&) { array.reserve(50); }},
      {"compact", [](Value&, Array& array, Cursor&) { array.compact(); }},
      {"pop", [](Value&, Array& array, Cursor&) { array.pop(); }},
      {"shift", [](Value&, Array& array, Cursor&) { array.shift(); }},
      {"unshift", [](Value&, Array& array, Cursor&) { array.unshift({{Value(1)}}); }},
      {"splice", [](Value&, Array& array, Cursor&) { array.splice(1, 3, array); }},
      {"reorder", [](Value&, Array& array, Cursor&) { array.reorder(order, Array::Keys::Keep); }},
      {"freeze", [](Value&, Array& array, Cursor&) { array.freeze(); }},
      {"open", [](Value& variable, Array&, Cursor&) { const Cursor third(variable); }},
      {"step", [](Value&, Array&, Cursor& cursor) { cursor.next(); }},
  };
  for (const auto& [name, call] : calls) {
    SCOPED_TRACE(name);
    for (const bool hashed : {false, true}) {
      int nth = 1;
      while (fails_cleanly(call, nth, hashed)) ++nth;
      EXPECT_GT(nth, 2);
    }
  }
}

}  // namespace
}  // namespace zv::test
