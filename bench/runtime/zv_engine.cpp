// The benchmark's adapters for zv: the handles that users write with, and raw zvals as a check on them.
#include <zv/array_functions.hpp>
#include <zv/compare.hpp>
#include <zv/zv.hpp>

#include "job_workloads.hpp"

namespace bench {
namespace {

struct NodeClass : zv::ClassEntry {
  NodeClass() : ClassEntry("BenchmarkNode") {
    for (const std::string_view property : {"other", "id", "name"}) declare(property);
  }
};

const NodeClass node_class;

// An adapter must add no call of its own.
#pragma clang attribute push([[gnu::always_inline]], apply_to = function)

struct Zv {
  static constexpr const char* name = "zv";

  using Array = zv::Array;
  template <class Key>
  using Map = Array;
  using String = zv::String;
  using Interned = zv::String;
  using Object = zv::Object;

  static String string(std::string_view text) { return String(text); }
  static Interned intern(std::string_view text) { return String::intern(text); }
  static std::string_view view(const String& text) { return text; }
  static String join(std::span<const std::string_view> pieces) {
    String joined;
    for (const std::string_view piece : pieces) joined.append(piece);
    return joined;
  }

  static std::size_t size(const Array& array) { return array.size(); }
  static std::uint64_t sum(const Array& array) {
    std::uint64_t total = 0;
    for (const auto [key, value] : array) total += value.as_int();
    return total;
  }

  static void append(Array& list, auto item) { list.append(std::move(item)); }
  static std::int64_t get_index(const Array& list, std::int64_t index) { return get(list, index); }
  static std::int64_t take_first(Array& list) { return list.shift().as_int(); }

  static void add(Array& map, const auto& key, auto item) { map.add(key, std::move(item)); }
  static void set(Array& map, auto key, std::int64_t number) { map.set(key, number); }
  static std::int64_t get(const Array& map, const auto& key) {
    const zv::Value* value = map.find(key);
    return value != nullptr ? value->as_int() : 0;
  }
  static bool erase(Array& map, const auto& key) { return map.erase(key); }

  static Array separated_copy(const Array& array) {
    Array copy = array;
    copy.separate();
    return copy;
  }
  static void sort(Array& array) { zv::sort(array); }
  static void asort(Array& array) { zv::asort(array); }
  static std::string_view first_string(const Array& map) { return (*map.begin()).value.as_string(); }
  static bool equal(const Array& left, const Array& right) { return zv::equal(left, right); }
  static Array merge(const Array& left, const Array& right) {
    const Array both[] = {left, right};
    return zv::array_merge(both);
  }

  static void increment(Array& counts, std::string_view word) {
    zv::Value& count = counts.find_or_insert(word);
    count = count.is_null() ? 1 : count.as_int() + 1;
  }
  static void add_to_group(Array& groups, const Array& record, const Interned& field) {
    zv::Value& group = groups.find_or_insert(record.find(field)->as_string());
    if (group.is_null()) group = Array();
    group.as_array().append(record);
  }

  static void* allocate(std::size_t size) { return zv::heap::allocate(size); }
  static void free(void* block) { zv::heap::free(block); }
  static std::size_t memory_in_use() { return zv::heap::usage(); }

  static Object object() { return Object(node_class); }
  static void link(Object& from, const Object& to) { from.declared()[0] = to; }
  static void collect_cycles() { zv::gc::collect(); }
};

// Reads cells straight from the table, without the handles' keys, iterators and type checks.
struct Raw : Zv {
  static constexpr const char* name = "raw";

  static std::int64_t get(const Array& map, std::int64_t key) {
    const zv::Value* value = map.block()->find_int(key);
    return value != nullptr ? value->raw().payload.integer : 0;
  }
  static std::int64_t get_index(const Array& list, std::int64_t index) { return get(list, index); }
  static std::uint64_t sum(const Array& array) {
    const zv::detail::ArrayData& table = *array.block();
    std::uint64_t total = 0;
    const auto add = [&total](const zv::Zval& cell) {
      if (cell.is_int()) [[likely]]
        total += cell.payload.integer;
    };
    if (table.is_packed()) {
      for (const zv::Value& value : std::span(table.values(), table.used)) add(value.raw());
    } else {
      for (const auto& entry : std::span(table.entries(), table.used)) add(entry.value.raw());
    }
    return total;
  }
};

#pragma clang attribute pop

void add_raw_rows(Suite& suite) {
  using L = ListWorkload<Raw>;
  suite.add<L>(Raw::name, "list", {{"read", &L::read}, {"iterate", &L::iterate}});
  using K = KeyedWorkload<Raw, random_integers>;
  suite.add<K>(Raw::name, "int-random", {{"hit", &K::hit}, {"miss", &K::miss}, {"iterate", &K::iterate}});
}

}  // namespace

void run_beside_zv(void (*add_zend)(Suite&), std::vector<std::string> arguments) {
  const zv::Request request;
  Suite suite;
  add_all_rows<Zv>(suite);
  add_zend(suite);
  if (std::erase(arguments, "--two-engines") == 0) {
    add_raw_rows(suite);
    add_plain_maps(suite);
  }
  suite.run_and_exit(std::move(arguments));
}

}  // namespace bench
