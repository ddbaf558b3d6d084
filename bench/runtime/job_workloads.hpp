// The three mixed jobs, and the flooding and memory rows that are reported apart.
#pragma once

#include "keyed_workloads.hpp"
#include "value_workloads.hpp"

namespace bench {

// Counts `size` words, read as bytes, from a vocabulary half as large.
template <class Engine>
class WordCount {
 public:
  explicit WordCount(std::size_t size)
      : size_(size), text_(Texts::short_words(size / 2).pick(skewed_picks(batch_elements(size), size / 2))) {}

  Sample run() {
    return timed_batch(size_, [&](std::size_t run) {
      typename Engine::Array counts;
      for (std::size_t i = run * size_, end = i + size_; i < end; ++i) Engine::increment(counts, text_[i]);
      return Engine::size(counts);
    });
  }

 private:
  const std::size_t size_;
  const Texts text_;
};

// The interned keys of a record.
template <class Engine>
struct Fields {
  typename Engine::Interned id = Engine::intern("id");
  typename Engine::Interned name = Engine::intern("name");
  typename Engine::Interned score = Engine::intern("score");
  typename Engine::Interned children = Engine::intern("children");

  typename Engine::Array record(std::size_t number, std::string_view text) const {
    typename Engine::Array fields;
    Engine::add(fields, id, static_cast<std::int64_t>(number));
    Engine::add(fields, name, Engine::string(text));
    Engine::add(fields, score, static_cast<std::int64_t>(number % 100));
    return fields;
  }
};

// `$groups[$record['name']][] = $record` for `size` records, about 16 to a group.
template <class Engine>
class GroupBy {
  using Array = typename Engine::Array;

 public:
  explicit GroupBy(std::size_t size) : size_(size), records_(with_capacity<Array>(batch_elements(size))) {
    const Texts names = Texts::short_words(size / 16 + 2);
    for (const std::uint32_t name : random_picks(batch_elements(size), names.size())) {
      records_.push_back(fields_.record(records_.size(), names[name]));
    }
  }

  Sample run() {
    return timed_batch(size_, [&](std::size_t run) {
      Array groups;
      for (const Array& record : std::span(records_).subspan(run * size_, size_)) {
        Engine::add_to_group(groups, record, fields_.name);
      }
      return Engine::size(groups);
    });
  }

 private:
  const std::size_t size_;
  const Fields<Engine> fields_;
  std::vector<Array> records_;
};

// Builds and drops `size` records, each with a list of up to four others.
template <class Engine>
class Tree {
  using Array = typename Engine::Array;

 public:
  explicit Tree(std::size_t size) : size_(size), names_(Texts::short_words(batch)) {}

  Sample run() {
    return timed_batch(size_, [&](std::size_t run) { return Engine::size(node(0, run * size_)); });
  }

 private:
  static constexpr std::size_t fan_out = 4;

  Array node(std::size_t number, std::size_t first_name) const {
    Array record = fields_.record(number, names_[(first_name + number) % batch]);
    const std::size_t first = number * fan_out + 1;
    if (first >= size_) return record;
    Array children;
    for (std::size_t child = first; child < std::min(first + fan_out, size_); ++child) {
      Engine::append(children, node(child, first_name));
    }
    Engine::add(record, fields_.children, std::move(children));
    return record;
  }

  const std::size_t size_;
  const Fields<Engine> fields_;
  const Texts names_;
};

// Stores keys as a request parser must, without knowing that they are new.
template <class Engine, auto make_keys>
class Flood {
 public:
  explicit Flood(std::size_t size) : keys_(make_keys(size)) {}

  Sample run() {
    return timed(keys_.size(), [&] {
      typename Engine::Array table;
      for (const auto key : keys_) Engine::set(table, key, 1);
      return Engine::size(table);
    });
  }

 private:
  const decltype(make_keys(0)) keys_;
};

// The heap bytes of one array of integers, grown an element at a time.
template <class Engine>
class Footprint {
  using Array = typename Engine::Array;

 public:
  explicit Footprint(std::size_t size) : keys_(random_integers(size)) {}

  Sample list() {
    return bytes([](Array& array, std::int64_t key) { Engine::append(array, key); });
  }
  Sample map() {
    return bytes([](Array& array, std::int64_t key) { Engine::add(array, key, 1); });
  }

 private:
  Sample bytes(void (*add)(Array&, std::int64_t)) const {
    const std::size_t before = Engine::memory_in_use();
    Array array;
    for (const std::int64_t key : keys_) add(array, key);
    return {static_cast<double>(Engine::memory_in_use() - before), Engine::size(array)};
  }

  const std::vector<std::int64_t> keys_;
};

template <class Engine, class Job>
void add_job(Suite& suite, const char* group, const char* name,
             std::span<const std::size_t> sizes = standard_sizes) {
  suite.add<Job>(Engine::name, group, {{name, &Job::run}}, sizes);
}

template <class Engine>
void add_all_rows(Suite& suite) {
  add_list_rows<Engine>(suite);
  add_keyed_rows<Engine>(suite);
  add_value_rows<Engine>(suite);
  add_job<Engine, WordCount<Engine>>(suite, "job-words", "count");
  add_job<Engine, GroupBy<Engine>>(suite, "job-records", "group");
  add_job<Engine, Tree<Engine>>(suite, "job-tree", "build-drop");

  // Zend's time grows with the square of this.
  constexpr std::size_t flood_size[] = {8'192};
  add_job<Engine, Flood<Engine, random_integers>>(suite, "flood/int-random", "set", flood_size);
  add_job<Engine, Flood<Engine, colliding_integers>>(suite, "flood/int-colliding", "set", flood_size);
  add_job<Engine, Flood<Engine, Texts::long_words>>(suite, "flood/bytes-random", "set", flood_size);
  add_job<Engine, Flood<Engine, Texts::colliding_words>>(suite, "flood/bytes-colliding", "set", flood_size);

  // Zend's tables are exactly full at a power of two, so these are its best sizes.
  std::vector<std::size_t> powers_of_two;
  for (std::size_t size = 1; size <= std::size_t{1} << 20; size *= 2) powers_of_two.push_back(size);
  using F = Footprint<Engine>;
  suite.add<F>(Engine::name, "memory", {{"list", &F::list}, {"map", &F::map}}, powers_of_two);
}

}  // namespace bench
