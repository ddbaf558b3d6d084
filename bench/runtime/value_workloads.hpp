// The rows on lists, whole arrays, strings, the heap and objects, written once over an engine's adapter.
#pragma once

#include "inputs.hpp"
#include "suite.hpp"

namespace bench {

// Times `work` once for each array of `size` elements in a batch, and adds up what it returns.
template <class Work>
Sample timed_batch(std::size_t size, Work work) {
  return timed(batch_elements(size), [&] {
    std::uint64_t total = 0;
    for (std::size_t run = 0, runs = repeats(size); run < runs; ++run) {
      total += work(run);
      forget_memory();
    }
    return total;
  });
}

template <class T>
std::vector<T> with_capacity(std::size_t capacity) {
  std::vector<T> items;
  items.reserve(capacity);
  return items;
}

template <class Engine>
class ListWorkload {
  using Array = typename Engine::Array;

 public:
  explicit ListWorkload(std::size_t size)
      : size_(size), list_(make_list()), indexes_(random_picks(lookups(size), size)) {}

  // From empty, growth and release included.
  Sample append() {
    return timed_batch(size_, [&](std::size_t) { return Engine::size(make_list()); });
  }

  Sample read() {
    return timed(indexes_.size(), [&] {
      std::uint64_t total = 0;
      for (const std::int64_t index : indexes_) total += Engine::get_index(list_, index);
      return total;
    });
  }

  Sample iterate() {
    return timed_batch(size_, [&](std::size_t) { return Engine::sum(list_); });
  }

  // One in at the back, one out at the front. It changes the list, so it is the last row.
  Sample queue() {
    return timed(batch_elements(size_), [&] {
      std::uint64_t total = 0;
      for (auto left = static_cast<std::int64_t>(batch_elements(size_)); left > 0; --left) {
        Engine::append(list_, left);
        total += Engine::take_first(list_);
      }
      return total;
    });
  }

 private:
  Array make_list() const {
    Array list;
    for (std::int64_t i = 0, end = static_cast<std::int64_t>(size_); i < end; ++i) Engine::append(list, i);
    return list;
  }

  const std::size_t size_;
  Array list_;
  const std::vector<std::uint32_t> indexes_;
};

// A list of random integers.
template <class Engine>
class ListContents {
 public:
  explicit ListContents(std::size_t count) : numbers_(random_integers(count)) {}
  void add(typename Engine::Array& array, std::size_t index) const { Engine::append(array, numbers_[index]); }
  static std::uint64_t sort(typename Engine::Array& array) {
    Engine::sort(array);
    return Engine::get_index(array, 1);
  }

 private:
  std::vector<std::int64_t> numbers_;
};

// A map from interned keys to strings that it alone holds.
template <class Engine>
class MapContents {
 public:
  explicit MapContents(std::size_t count)
      : words_(Texts::short_words(count)), keys_(intern_all<Engine>(words_)) {}
  void add(typename Engine::Array& array, std::size_t index) const {
    Engine::add(array, keys_[index], Engine::string(words_[index]));
  }
  static std::uint64_t sort(typename Engine::Array& array) {
    Engine::asort(array);
    return Engine::first_string(array).back();
  }

 private:
  Texts words_;
  decltype(intern_all<Engine>(words_)) keys_;
};

// Costs are per element.
template <class Engine, class Contents>
class WholeArrayWorkload {
  using Array = typename Engine::Array;

 public:
  explicit WholeArrayWorkload(std::size_t size)
      : size_(size), contents_(batch_elements(size)), array_(make(0, size)) {}

  Sample separate() {
    auto copies = with_capacity<Array>(repeats(size_));
    return timed_batch(size_, [&](std::size_t) {
      return Engine::size(copies.emplace_back(Engine::separated_copy(array_)));
    });
  }

  Sample destroy() {
    std::vector<Array> arrays = make_batch();
    return timed_batch(size_, [&](std::size_t) {
      arrays.pop_back();
      return arrays.size();
    });
  }

  Sample sort() {
    std::vector<Array> arrays = make_batch();
    return timed_batch(size_, [&](std::size_t run) { return Contents::sort(arrays[run]); });
  }

  // Two halves into a new array, which is then released.
  Sample merge() {
    const Array front = make(0, size_ / 2);
    const Array back = make(size_ / 2, size_);
    return timed_batch(size_, [&](std::size_t) { return Engine::size(Engine::merge(front, back)); });
  }

  // `==` on equal arrays that were built apart.
  Sample compare() {
    const Array twin = make(0, size_);
    return timed_batch(size_, [&](std::size_t) { return Engine::equal(array_, twin); });
  }

 private:
  Array make(std::size_t first, std::size_t end) const {
    Array array;
    for (std::size_t index = first; index < end; ++index) contents_.add(array, index);
    return array;
  }

  std::vector<Array> make_batch() const {
    auto arrays = with_capacity<Array>(repeats(size_));
    for (std::size_t run = 0; run < repeats(size_); ++run)
      arrays.push_back(make(run * size_, (run + 1) * size_));
    return arrays;
  }

  const std::size_t size_;
  const Contents contents_;
  const Array array_;
};

// The size is how many strings are alive at once, or how many pieces one string is made of.
template <class Engine>
class StringWorkload {
  using String = typename Engine::String;

 public:
  explicit StringWorkload(std::size_t size)
      : size_(size), words_(Texts::short_words(batch_elements(size))), alive_(with_capacity<String>(size)) {}

  Sample make_and_release() {
    return timed_batch(size_, [&](std::size_t run) {
      for (const std::string_view word : words_of(run)) alive_.push_back(Engine::string(word));
      const std::size_t last = Engine::view(alive_.back()).size();
      alive_.clear();
      return last;
    });
  }

  Sample append() {
    return timed_batch(size_,
                       [&](std::size_t run) { return Engine::view(Engine::join(words_of(run))).size(); });
  }

 private:
  std::span<const std::string_view> words_of(std::size_t run) const {
    return std::span(words_.begin(), words_.end()).subspan(run * size_, size_);
  }

  const std::size_t size_;
  const Texts words_;
  std::vector<String> alive_;
};

// The size is how many blocks, of 8 to 135 bytes, are alive at once.
template <class Engine>
class HeapWorkload {
 public:
  explicit HeapWorkload(std::size_t size) : sizes_(random_picks(batch_elements(size), 128)), blocks_(size) {}

  Sample allocate_and_free() {
    return timed_batch(blocks_.size(), [&](std::size_t run) {
      const std::uint32_t* size = &sizes_[run * blocks_.size()];
      for (void*& block : blocks_) {
        block = Engine::allocate(8 + *size++);
        *static_cast<char*>(block) = 1;
      }
      for (void* block : blocks_) Engine::free(block);
      return blocks_.size();
    });
  }

 private:
  const std::vector<std::uint32_t> sizes_;
  std::vector<void*> blocks_;
};

// Objects of a class that declares three properties.
template <class Engine>
class ObjectWorkload {
  using Object = typename Engine::Object;

 public:
  explicit ObjectWorkload(std::size_t size) : size_(size), alive_(with_capacity<Object>(size)) {}

  Sample make_and_free() {
    return timed_batch(size_, [&](std::size_t) {
      make_objects();
      alive_.clear();
      return size_;
    });
  }

  // Makes pairs that hold each other, drops them and collects; a threshold collection may come first.
  Sample collect_cycles() {
    return timed_batch(size_, [&](std::size_t) {
      make_objects();
      for (std::size_t i = 0; i < size_; ++i) Engine::link(alive_[i], alive_[i ^ 1]);
      const std::size_t in_use = Engine::memory_in_use();
      alive_.clear();
      Engine::collect_cycles();
      return Engine::memory_in_use() < in_use;
    });
  }

 private:
  void make_objects() {
    for (std::size_t left = size_; left > 0; --left) alive_.push_back(Engine::object());
  }

  const std::size_t size_;
  std::vector<Object> alive_;
};

template <class Engine>
void add_list_rows(Suite& suite) {
  using W = ListWorkload<Engine>;
  suite.add<W>(Engine::name, "list",
               {{"append", &W::append}, {"read", &W::read}, {"iterate", &W::iterate}, {"queue", &W::queue}});
}

template <class Engine, class Contents>
void add_whole_array_rows(Suite& suite, const char* group) {
  using W = WholeArrayWorkload<Engine, Contents>;
  suite.add<W>(Engine::name, group,
               {{"separate", &W::separate},
                {"destroy", &W::destroy},
                {"sort", &W::sort},
                {"merge", &W::merge},
                {"compare", &W::compare}});
}

template <class Engine>
void add_value_rows(Suite& suite) {
  add_whole_array_rows<Engine, ListContents<Engine>>(suite, "whole-list");
  add_whole_array_rows<Engine, MapContents<Engine>>(suite, "whole-map");
  using S = StringWorkload<Engine>;
  suite.add<S>(Engine::name, "string", {{"make-release", &S::make_and_release}, {"append", &S::append}});
  using H = HeapWorkload<Engine>;
  suite.add<H>(Engine::name, "heap", {{"allocate-free", &H::allocate_and_free}});
  using O = ObjectWorkload<Engine>;
  suite.add<O>(Engine::name, "object", {{"make-free", &O::make_and_free}, {"cycles", &O::collect_cycles}});
}

}  // namespace bench
