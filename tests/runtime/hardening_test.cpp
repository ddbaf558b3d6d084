// The hardening that release builds promise: misuse stops the process, and hostile data costs no more.
#include <pthread.h>

#include <cstring>
#include <random>
#include <zv/detail/allocator.hpp>

#include "tests/runtime/support.hpp"

namespace zv::test {
namespace {

using MisuseDeathTest = InRequest;
using Sizes = InRequest;
using Scale = InRequest;

void free_twice(std::size_t size) {
  void* block = heap::allocate(size);
  heap::free(block);
  heap::free(block);
}

TEST_F(MisuseDeathTest, DoubleFree) {
  EXPECT_DEATH(free_twice(10), "zv: misuse: double free");
  EXPECT_DEATH(free_twice(100'000), "zv: misuse: double free");
  EXPECT_DEATH(heap::free(heap::allocate(1), heap::Lifetime::Persistent), "not from this heap");
}

TEST_F(MisuseDeathTest, UseOfADeadValue) {
  const Zval string = Value("text").raw();
  const Zval array = Value(list({1})).raw();
  EXPECT_DEATH(string.release(), "zv: misuse: release of a dead value");
  EXPECT_DEATH(array.release(), "zv: misuse: release of a dead value");
  EXPECT_DEATH(string.addref(), "zv: misuse: addref of a dead value");
  EXPECT_DEATH(Value::adopt(array).as_array().erase(0), "zv: misuse: write to a dead array");
}

void write_after_free() {
  void* block = heap::allocate(64);
  heap::free(block);
  std::memset(block, 'A', 64);
  (void)heap::allocate(64);
}

TEST_F(MisuseDeathTest, CorruptedFreeList) {
  if (detail::allocator.fast_classes == 0) GTEST_SKIP() << "this build holds freed blocks back";
  EXPECT_DEATH(write_after_free(), "zv: misuse: corrupted free list");
}

TEST_F(MisuseDeathTest, RefcountOverflow) {
  const Value value("text");
  value.counted()->refcount = Counted::max_refcount - 1;
  value.raw().addref();
  EXPECT_DEATH(value.raw().addref(), "zv: misuse: refcount overflow");
  value.counted()->refcount = 1;
}

TEST_F(MisuseDeathTest, WrongTypeAccess) {
  EXPECT_DEATH(Value(1).as_array(), "zv: misuse: wrong-type access");
  EXPECT_DEATH(Value("1").as_int(), "zv: misuse: wrong-type access");
  EXPECT_DEATH(Key(1).view(), "zv: misuse: wrong-type access");
}

TEST_F(MisuseDeathTest, WriteToSharedOrImmutableData) {
  String string("text");
  const String copy = string;  // NOLINT(performance-unnecessary-copy-initialization)
  EXPECT_DEATH(string.mutable_data(), "zv: misuse: write to a shared or immutable string");
  EXPECT_DEATH(String::intern("text").truncate(1), "zv: misuse: write to a shared or immutable string");
}

TEST_F(MisuseDeathTest, AnOrderThatIsNoPermutation) {
  const std::uint32_t order[] = {0, 0};
  EXPECT_DEATH(list({"a", "b"}).reorder(order, Array::Keys::Keep), "zv: misuse: reorder");
}

void outlive_request() {
  Value value;
  const Request request;
  value = "text";
}

TEST(NoRequestDeathTest, ValuesNeedARequest) {
  EXPECT_DEATH(String("text"), "zv: misuse: allocation outside a request");
  EXPECT_DEATH(outlive_request(), "zv: misuse: release after the request has ended");
}

TEST_F(Sizes, CannotWrap) {
  EXPECT_THROW((void)heap::allocate(SIZE_MAX), OutOfMemory);
  EXPECT_THROW((void)heap::allocate_zeroed(SIZE_MAX / 2 + 2, 2), OutOfMemory);
  EXPECT_THROW(String::uninitialized(SIZE_MAX - 3), OutOfMemory);
  EXPECT_THROW(String("a").set_byte(SIZE_MAX, 'b'), OutOfMemory);
  EXPECT_THROW(list({1}).reserve(SIZE_MAX), OutOfMemory);
  EXPECT_THROW(Array().reserve(SIZE_MAX / 16 + 2, Array::Keys::Keep), OutOfMemory);
}

// The groups read and entries compared in finding every key: the cost, free of the noise of a clock.
std::size_t probe_work(const Array& array) {
  std::size_t work = 0;
  for (const detail::Entry& entry : std::span(array.block()->entries(), array.size())) {
    detail::Lane where;
    const auto is_entry = [&](const detail::Entry& candidate) {
      ++work;
      return &candidate == &entry;
    };
    array.block()->probe(entry.hash(), is_entry, where);
    work += 1 + where.distance / detail::slots_per_group;
  }
  return work;
}

// "Ez" and "FY" have the same DJB hash, and so do all strings of equally many of them.
std::string djb_collision(unsigned number) {
  std::string key;
  for (unsigned bit = 0; bit < 14; ++bit) key += (number >> bit & 1) != 0 ? "Ez" : "FY";
  return key;
}

TEST(Flooding, KeysThatCollideInZendCostNoMoreThanRandomOnes) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Request request({.hash_seed = seed});
    std::mt19937_64 random(seed);
    Array plain, strided, colliding;
    for (unsigned number = 1; number <= 1U << 14; ++number) {
      plain.set(random(), 0);
      // Out of order, or the array would do without an index.
      strided.set(std::int64_t{number ^ 1} << 20, 0);
      colliding.set(djb_collision(number), 0);
    }
    const std::size_t bound = probe_work(plain) * 5 / 4;
    EXPECT_LT(probe_work(strided), bound) << "seed " << seed;
    EXPECT_LT(probe_work(colliding), bound) << "seed " << seed;
  }
}

void on_small_stack(void (*body)()) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{256} * 1024);
  const auto run = [](void* function) -> void* {
    Request request;
    reinterpret_cast<void (*)()>(function)();
    EXPECT_EQ(request.end().leaked_bytes, 0U);
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, run, reinterpret_cast<void*>(body)), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

constexpr std::size_t depth = 1'000'000;

Value nest(Value inner) {
  for (std::size_t level = 0; level < depth; ++level) {
    Array outer;
    outer.append(std::move(inner));
    inner = std::move(outer);
  }
  return inner;
}

TEST(DeepNesting, IsFrozenAndFreedOnASmallStack) {
  on_small_stack([] { EXPECT_TRUE(nest(1).as_array().freeze().is_immutable()); });
}

TEST(DeepNesting, IsCollectedOnASmallStack) {
  on_small_stack([] {
    {
      Value variable;
      variable.assign(nest(variable.make_reference()));
      EXPECT_EQ(gc::collect(), 0U);
    }
    EXPECT_EQ(gc::collect(), depth + 1);
  });
}

TEST(DeepNesting, OfObjectsWithDestructorsIsFreedOnASmallStack) {
  on_small_stack([] {
    std::size_t destructed = 0;
    ClassEntry link("Link");
    link.declare("next");
    link.destructor = [&destructed](const Object&) { ++destructed; };
    Value chain;
    for (std::size_t level = 0; level < depth; ++level) {
      Object outer(link);
      outer.declared()[0] = std::move(chain);
      chain = std::move(outer);
    }
    chain = nullptr;
    EXPECT_EQ(destructed, depth);
  });
}

// Anything quadratic in these would take hours, not a second.
TEST_F(Scale, TenMillionElementsTakeLinearMemory) {
  constexpr std::size_t count = 10'000'000;
  Array array;
  for (std::size_t number = 0; number < count; ++number) array.append(number);
  EXPECT_LT(heap::usage(), count * 2 * 16);
  array.set(-1, 0);
  EXPECT_LT(heap::usage(), count * 2 * 32);
  EXPECT_EQ(array.find(count - 1)->as_int(), count - 1);
}

TEST_F(Scale, QueuesTakeConstantTimeAndMemory) {
  constexpr int length = (1 << 17) - 1;
  Array shifted, erased;
  for (int number = 0; number < 1'000'000; ++number) {
    shifted.append(number);
    erased.append(number);
    if (number < length) continue;
    ASSERT_EQ(shifted.shift().as_int(), number - length);
    ASSERT_TRUE(erased.erase(present(erased.first()).key));
  }
  EXPECT_LE(inspect::layout(shifted).capacity, 2U * (length + 1));
  EXPECT_LE(inspect::layout(erased).capacity, 4U * (length + 1));
}

TEST_F(Scale, MillionsOfRootsLeaveTheBufferInAnyOrder) {
  gc::set_threshold(0);
  constexpr std::size_t count = 2'200'000;  // more than a header can number
  Array array;
  for (std::size_t number = 0; number < count; ++number) array.append_slot().make_reference();
  EXPECT_EQ(gc::buffered_roots(), count);
  array.pop();
  array.clear();
  EXPECT_EQ(gc::buffered_roots(), 0U);
}

}  // namespace
}  // namespace zv::test
