// The rows on integer and string keys, written once over an engine's adapter.
#pragma once

#include "inputs.hpp"
#include "suite.hpp"

namespace bench {

template <class Engine, auto make_keys>
class KeyedWorkload {
  using Keys = decltype(make_keys(0));
  using Map = typename Engine::template Map<std::remove_cvref_t<decltype(std::declval<Keys>()[0])>>;

 public:
  // The last `batch` keys start out absent from every table.
  explicit KeyedWorkload(std::size_t size)
      : size_(size), keys_(make_keys(batch_elements(size) + batch)), table_(make_table(0)) {}

  // From empty, growth and release included.
  Sample build() {
    return timed(batch_elements(size_), [&] {
      std::uint64_t total = 0;
      for (std::size_t run = 0, runs = repeats(size_); run < runs; ++run)
        total += Engine::size(make_table(run));
      return total;
    });
  }

  Sample hit() {
    if (present_.size() == 0) present_ = pick(keys_, random_picks(lookups(size_), size_));
    return look_up(present_);
  }

  Sample miss() {
    if (absent_.size() == 0) {
      std::vector<std::uint32_t> indexes = random_picks(lookups(size_), batch);
      for (std::uint32_t& index : indexes) index += static_cast<std::uint32_t>(batch_elements(size_));
      absent_ = pick(keys_, indexes);
    }
    return look_up(absent_);
  }

  Sample iterate() {
    return timed(4 * batch_elements(size_), [&] {
      std::uint64_t total = 0;
      for (std::size_t run = 0, runs = 4 * repeats(size_); run < runs; ++run) {
        total += Engine::sum(table_);
        forget_memory();
      }
      return total;
    });
  }

  // Every key, in random order.
  Sample erase() {
    if (doomed_.size() == 0) doomed_ = pick(keys_, shuffled_runs(size_));
    std::vector<Map> tables;
    tables.reserve(repeats(size_));
    for (std::size_t run = 0; run < repeats(size_); ++run) tables.push_back(make_table(run));
    return timed(batch_elements(size_), [&] {
      std::uint64_t erased = 0;
      auto key = doomed_.begin();
      for (Map& table : tables) {
        for (const auto end = key + size_; key != end; ++key) erased += Engine::erase(table, *key);
      }
      return erased;
    });
  }

  // The oldest key out, a new one in. It changes the table, so it is the last row.
  Sample churn() {
    return timed(batch_elements(size_), [&] {
      const std::size_t key_count = keys_.size();
      std::size_t oldest = oldest_;
      std::size_t newest = (oldest + size_) % key_count;
      std::uint64_t erased = 0;
      for (std::size_t left = batch_elements(size_); left > 0; --left) {
        erased += Engine::erase(table_, keys_[oldest]);
        Engine::add(table_, keys_[newest], 1);
        if (++oldest == key_count) oldest = 0;
        if (++newest == key_count) newest = 0;
      }
      oldest_ = oldest;
      return erased;
    });
  }

 private:
  Map make_table(std::size_t run) const {
    Map table;
    std::int64_t value = 0;
    const auto first = keys_.begin() + run * size_;
    for (auto key = first, end = first + size_; key != end; ++key) Engine::add(table, *key, ++value);
    return table;
  }

  Sample look_up(const Keys& wanted) const {
    return timed(wanted.size(), [&] {
      std::uint64_t total = 0;
      for (const auto& key : wanted) total += Engine::get(table_, key);
      return total;
    });
  }

  const std::size_t size_;
  const Keys keys_;
  Map table_;
  Keys present_;
  Keys absent_;
  Keys doomed_;
  std::size_t oldest_ = 0;
};

template <class Engine, auto make_texts>
auto interned(std::size_t count) {
  return intern_all<Engine>(make_texts(count));
}

template <class Engine, auto make_keys>
void add_key_kind(Suite& suite, const char* group) {
  using W = KeyedWorkload<Engine, make_keys>;
  if constexpr (requires { Engine::erase_is_linear; }) {
    suite.add<W>(Engine::name, group,
                 {{"build", &W::build}, {"hit", &W::hit}, {"miss", &W::miss}, {"iterate", &W::iterate}});
  } else {
    suite.add<W>(Engine::name, group,
                 {{"build", &W::build},
                  {"hit", &W::hit},
                  {"miss", &W::miss},
                  {"iterate", &W::iterate},
                  {"erase", &W::erase},
                  {"churn", &W::churn}});
  }
}

template <class Engine>
void add_keyed_rows(Suite& suite) {
  add_key_kind<Engine, random_integers>(suite, "int-random");
  add_key_kind<Engine, strided_integers>(suite, "int-strided");
  add_key_kind<Engine, interned<Engine, Texts::short_words>>(suite, "interned-short");
  add_key_kind<Engine, interned<Engine, Texts::long_words>>(suite, "interned-long");
  add_key_kind<Engine, Texts::short_words>(suite, "bytes-short");
  add_key_kind<Engine, Texts::long_words>(suite, "bytes-long");
}

}  // namespace bench
