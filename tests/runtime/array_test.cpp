// Arrays and cursors follow PHP's rules in every layout.
#include <algorithm>
#include <random>
#include <vector>

#include "tests/runtime/support.hpp"

namespace zv::test {
namespace {

using Arrays = InRequest;
using Cursors = InRequest;
using inspect::Form;

TEST_F(Arrays, OnlyCanonicalIntegersBecomeIntegerKeys) {
  for (const char* text : {"0", "-1", "9223372036854775807", "-9223372036854775808"})
    EXPECT_EQ(show(Key(text)), text);
  for (const char* text : {"", "-", "-0", "01", "+1", " 1", "1 ", "1.0", "9223372036854775808"})
    EXPECT_TRUE(Key(text).is_string()) << text;
  EXPECT_TRUE(Key::verbatim("7").is_string());
}

TEST_F(Arrays, AStringUsedVerbatimStillBecomesAnIntegerKey) {
  const String seven("7");
  Array array;
  array.set(Key::verbatim(seven), 1);
  array.set(seven, 2);
  array.set(String::intern("8"), 3);
  EXPECT_EQ(array.find(Key::verbatim(seven))->as_int(), 1);
  EXPECT_EQ(array.next_key(), 9);
  EXPECT_TRUE(array.erase(Key::verbatim(seven)));
  EXPECT_EQ(show(array), "[7:2 8:3]");
}

TEST(CollidingKeys, AreToldApartByEachByteAtEachLength) {
  const Request request({.hash_mode = HashMode::AllEqual});
  for (std::size_t size = 1; size < 140; ++size) {
    std::string key(size, 'a');
    Array array;
    array.set(key, 1);
    ASSERT_EQ(present(array.first()).key.view(), key);
    for (char& byte : key) {
      byte = 'b';
      ASSERT_EQ(array.find(key), nullptr) << key;
      byte = 'a';
    }
    ASSERT_NE(array.find(key), nullptr) << key;
  }
}

TEST(Hash, DependsOnEachByteAtEachLength) {
  const Request request({.hash_seed = 1});
  for (std::size_t size = 1; size < 140; ++size) {
    std::string key(size, 'a');
    const std::uint32_t hash = detail::hash_bytes(key);
    for (char& byte : key) {
      byte = 'b';
      ASSERT_NE(detail::hash_bytes(key), hash) << key;
      byte = 'a';
    }
  }
}

TEST_F(Arrays, AKeySetAgainGoesLast) {
  Array array = list({10, 11, 12});
  array.erase(1);
  array.set(1, 13);
  EXPECT_FALSE(array.add("0", 14));
  EXPECT_EQ(show(array), "[0:10 2:12 1:13]");
}

TEST_F(Arrays, NextKeyFollowsTheLargestAndStopsAtTheLimit) {
  Array array;
  array.set(-5, 1);
  array.append(2);
  EXPECT_EQ(show(array), "[-5:1 -4:2]");
  array.set(INT64_MAX, 3);
  const Array shared = array;
  EXPECT_THROW(array.append(4), Error);
  EXPECT_EQ(array.counted(), shared.counted());
  array.erase(INT64_MAX);
  array.append(5);
  EXPECT_EQ(present(array.last()).key.integer(), INT64_MAX);
  array.clear();
  EXPECT_FALSE(array.next_key());
}

TEST_F(Arrays, SeparationUnwrapsOnlyLoneReferences) {
  Array array = list({1, 2});
  (void)array.find_or_insert(0).make_reference();
  const Value held = array.find_or_insert(1).make_reference();
  Array copy = array;
  copy.erase("missing");
  EXPECT_EQ(show(copy), "[0:1 1:&2]");
  EXPECT_EQ(show(array), "[0:&1 1:&2]");
}

TEST_F(Arrays, FormsFollowTheKeys) {
  Array array = list({1, 2, 3});
  EXPECT_EQ(inspect::layout(array).form, Form::Packed);
  array.set("k", 4);
  EXPECT_EQ(inspect::layout(array).form, Form::Tiny);
  array.reserve(100);
  EXPECT_EQ(inspect::layout(array).form, Form::Indexed);
  array.erase("k");
  array.compact();
  EXPECT_EQ(inspect::layout(array).form, Form::Packed);
  EXPECT_EQ(show(array), "[0:1 1:2 2:3]");
}

TEST_F(Arrays, EvenlySpacedKeysNeedNoIndexUntilOneIsOutOfStep) {
  // The last step wraps round the integers many times.
  for (const std::int64_t step : {1L, -1L, 10L, -96L, 1L << 57, INT64_MAX / 3}) {
    const auto key = [step](std::uint64_t number) { return 500 + number * static_cast<std::uint64_t>(step); };
    Array array;
    for (int number = 0; number < 100; ++number) array.set(key(number), number);
    for (const int number : {0, 50, 99}) EXPECT_TRUE(array.erase(key(number)));
    const Array stepped = array;
    array.set(key(50), 50);
    ASSERT_EQ(inspect::layout(stepped).form, Form::Stepped) << step;
    ASSERT_EQ(inspect::layout(array).form, Form::Indexed) << step;
    EXPECT_EQ(present(array.last()).value.as_int(), 50);
    for (const Array& table : {stepped, array}) {
      EXPECT_STREQ(inspect::check(table), nullptr) << step;
      EXPECT_EQ(table.find(key(49))->as_int(), 49);
      for (const int number : {-1, 0, 99, 100}) EXPECT_EQ(table.find(key(number)), nullptr) << step;
      EXPECT_EQ(table.find(key(7) + 1) != nullptr, step == 1 || step == -1) << step;
      EXPECT_EQ(table.find("key"), nullptr);
    }
  }
}

TEST_F(Arrays, FourElementsTakeHalfOfZendsMemory) {
  const Array numbers = list({1, 2, 3, 4});
  const std::size_t list_bytes = heap::usage();
  EXPECT_LE(list_bytes, 216U / 2);
  Array map;
  for (const int key : {100, 7, 52, -1}) map.set(key, 0);
  EXPECT_LE(heap::usage() - list_bytes, 376U / 2);
}

TEST_F(Arrays, APointerOffTheEndReachesTheNextAppend) {
  Array array = list({1, 2});
  array.pointer_prev();
  EXPECT_FALSE(array.current());
  array.erase(1);
  array.append(3);
  EXPECT_EQ(show(present(array.current()).value), "3");
  array.pointer_prev();
  EXPECT_EQ(show(present(array.current()).value), "1");
}

TEST_F(Arrays, PopShiftUnshiftAndSpliceRenumberAsInPhp) {
  Array array;
  array.set(5, "a");
  array.set("k", "b");
  array.set(9, "c");
  EXPECT_EQ(show(array.pop()), "'c'");
  EXPECT_EQ(array.next_key(), 9);
  const Value front[] = {1, 2};
  array.unshift(front);
  EXPECT_EQ(show(array.shift()), "1");
  EXPECT_EQ(show(array), "[0:2 1:'a' 'k':'b']");
  EXPECT_EQ(show(array.splice(1, 2, array)), "[0:'a' 'k':'b']");
  EXPECT_EQ(show(array), "[0:2 1:2 2:'a' 3:'b']");
}

TEST_F(Arrays, ReorderKeepsOrDropsKeys) {
  Array array = list({"a", "b", "c"});
  array.erase(1);
  const std::uint32_t order[] = {2, 0};
  Array renumbered = array;
  renumbered.reorder(order, Array::Keys::Renumber);
  array.reorder(order, Array::Keys::Keep);
  EXPECT_EQ(show(array), "[2:'c' 0:'a']");
  EXPECT_EQ(show(renumbered), "[0:'c' 1:'a']");
}

TEST_F(Arrays, FreezingCopiesEachSharedArrayOnce) {
  Array array;
  array.set("key", "text");
  for (int level = 0; level < 100; ++level) array = list({array, array});
  array.pointer_next();
  const Array frozen = array.freeze();
  EXPECT_TRUE(frozen.is_immutable());
  EXPECT_EQ(present(frozen.current()).key.integer(), 1);
  EXPECT_EQ(present(array.current()).key.integer(), 1);
  const Array* inner = &frozen;
  while (const Value* next = inner->find(0)) inner = &next->as_array();
  EXPECT_EQ(inner->find("key")->counted(), String::intern("text").counted());
  (void)array.find_or_insert(0).make_reference();
  EXPECT_THROW(array.freeze(), Error);
}

std::string step(Cursor& cursor) { return cursor.next() ? show(cursor.value()) : "end"; }

TEST_F(Cursors, KeepTheirPlaceThroughEraseGrowthAndSeparation) {
  Value variable = list({1, 2, 3});
  Cursor cursor(variable);
  Array& array = variable.deref().as_array();
  EXPECT_EQ(step(cursor), "1");
  array.erase(1);
  const Array copy = array;
  array.set("k", 4);
  array.shift();
  EXPECT_EQ(step(cursor), "3");
  EXPECT_FALSE(inspect::layout(copy).has_cursors);
  EXPECT_EQ(step(cursor), "4");
  array.erase("k");
  array.append(5);
  EXPECT_EQ(step(cursor), "5");
  EXPECT_EQ(step(cursor), "end");
}

TEST_F(Cursors, SkipReplacementsAndGoOnAtANewArraysPointer) {
  Value variable = list({1, 2, 3});
  Cursor cursor(variable);
  EXPECT_EQ(step(cursor), "1");
  variable.deref().as_array().splice(1, 1, list({7, 8}));
  EXPECT_EQ(step(cursor), "3");
  Array other = list({4, 5});
  other.pointer_end();
  variable.assign(other);
  EXPECT_EQ(step(cursor), "5");
  variable.assign(0);
  EXPECT_EQ(step(cursor), "end");
}

// A list of pairs, beside an array that must stay equal to it.
class Mirror {
 public:
  void set(Key key, int value) {
    array_.set(key, value);
    const auto found = locate(key);
    found != pairs_.end() ? void(found->second = value) : void(pairs_.emplace_back(show(key), value));
  }
  void erase(Key key) {
    const auto found = locate(key);
    EXPECT_EQ(array_.erase(key), found != pairs_.end()) << show(key);
    if (found != pairs_.end()) pairs_.erase(found);
  }
  std::string expected() const {
    std::string text;
    for (const auto& [key, value] : pairs_)
      text += (text.empty() ? "" : " ") + key + ":" + std::to_string(value);
    return "[" + text + "]";
  }
  Array& array() { return array_; }

 private:
  using Pairs = std::vector<std::pair<std::string, int>>;
  Pairs::iterator locate(Key key) { return std::ranges::find(pairs_, show(key), &Pairs::value_type::first); }

  Array array_;
  Pairs pairs_;
};

void churn(std::mt19937& random, unsigned keys) {
  Mirror mirror;
  Array copy;
  for (int turn = 0; turn < 1500; ++turn) {
    const unsigned number = random() % keys;
    const String name(std::string(number % 40, 'k') + std::to_string(number));
    const Key ways[] = {number, name, name.view()};
    const Key key = ways[random() % 3];
    random() % 5 < 3 ? mirror.set(key, turn) : mirror.erase(key);
    if (random() % 50 == 0) copy = mirror.array();
    if (random() % 200 == 0) mirror.array().compact();
    if (turn % 50 == 0) {
      ASSERT_EQ(show(mirror.array()), mirror.expected()) << "turn " << turn;
    }
  }
}

// The oldest key out and a new one in, for long enough that the holes are closed up many times.
void queue(unsigned length) {
  const auto key = [](unsigned number) { return std::int64_t{number} * 1000; };
  Mirror mirror;
  for (unsigned number = 0; number < 20 * length; ++number) {
    if (number >= length) mirror.erase(key(number - length));
    mirror.set(key(number), 0);
  }
  EXPECT_EQ(show(mirror.array()), mirror.expected());
}

// Keys mostly arrive in step, so the array goes in and out of the stepped form.
TEST_F(Arrays, SteppedOnesMatchAListOfPairs) {
  std::mt19937 random(1);
  int stepped_turns = 0;
  for (int round = 0; round < 20; ++round) {
    Mirror mirror;
    Array copy;
    std::int64_t next = 500;
    for (int turn = 0; turn < 300; ++turn) {
      const auto choice = random() % 100;
      const std::int64_t earlier = next - 6 * static_cast<std::int64_t>(random() % 20);
      if (choice < 1) mirror.set(earlier, turn);
      if (choice < 5) copy = mirror.array();
      if (choice > 84 && turn > 150) mirror.erase(earlier);
      if (choice > 20) mirror.set(next += 6, turn);
      if (choice % 2 == 0 && turn > 30) mirror.erase(present(mirror.array().first()).key);
      ASSERT_STREQ(inspect::check(mirror.array()), nullptr) << "turn " << turn;
      stepped_turns += inspect::layout(mirror.array()).form == Form::Stepped ? 1 : 0;
    }
    ASSERT_EQ(show(mirror.array()), mirror.expected()) << "round " << round;
  }
  EXPECT_GT(stepped_turns, 1000);
}

TEST(RandomArrays, MatchAListOfPairsHoweverKeysCollide) {
  using enum HashMode;
  for (const HashMode mode : {Full, SameGroup, SameTag, AllEqual, TwoGroups}) {
    Request request({.hash_seed = 1, .hash_mode = mode});
    std::mt19937 random(static_cast<unsigned>(mode));
    for (const unsigned keys : {3, 20, 150}) churn(random, keys);
    for (const unsigned length : {8, 15, 60}) queue(length);
    EXPECT_EQ(request.end().leaked_bytes, 0U);
  }
}

}  // namespace
}  // namespace zv::test
