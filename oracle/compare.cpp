// PHP 8's table of loose comparisons, strict identity, and the sorts built on them.
#include "oracle/compare.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "oracle/arrays.hpp"
#include "oracle/convert.hpp"
#include "oracle/numbers.hpp"
#include "oracle/world.hpp"

namespace oracle {
namespace {

constexpr int uncomparable = 1;

template <class T>
int order(const T& left, const T& right) {
  if (left == right) return 0;
  return left < right ? -1 : 1;
}

int compare_numbers(const Value& left, const Value& right) {
  if (left.is(Type::integer) && right.is(Type::integer)) return order(left.integer(), right.integer());
  return order(to_real(left), to_real(right));
}

int compare_strings(std::string_view left, std::string_view right) {
  const Numeric a = parse_numeric(left);
  const Numeric b = a.is_whole ? parse_numeric(right) : Numeric{};
  if (!b.is_whole) return order(left, right);
  // Two numbers too large to tell apart as floats compare as text. An exponent can make either a signed zero.
  const auto sign = [](const Numeric& number) { return std::signbit(number.as_real) ? -1 : 1; };
  if (a.as_real == b.as_real && sign(a) == sign(b) &&
      ((a.overflowed && b.overflowed) || std::isinf(a.as_real)))
    return order(left, right);
  if (a.overflowed && b.number.is(Type::integer)) return sign(a);
  if (b.overflowed && a.number.is(Type::integer)) return -sign(b);
  return compare_numbers(a.number, b.number);
}

int compare_number_with_string(const Value& number, std::string_view text) {
  const Numeric numeric = parse_numeric(text);
  return numeric.is_whole ? compare_numbers(number, numeric.number) : order(to_string(number).string(), text);
}

bool is_nan(const Value& value) { return value.is(Type::real) && std::isnan(value.real()); }
bool is_container(const Value& value) { return value.is(Type::array) || value.is(Type::object); }

// A resource counts as its id, and a string beside it as the number that it starts with.
Value as_number(const Value& value) {
  if (value.is_number()) return value;
  const Value leading = value.is(Type::string) ? parse_numeric(value.string()).number : Value{};
  return leading.is_number() ? leading : Value::of_integer(to_integer(value));
}

// Anything but two arrays or two objects.
int compare_flat(const Value& left, const Value& right) {
  if (left.is(Type::null) && right.is(Type::string)) return right.string().empty() ? 0 : -1;
  if (left.is(Type::string) && right.is(Type::null)) return left.string().empty() ? 0 : 1;
  if (left.type() <= Type::boolean || right.type() <= Type::boolean)
    return order(to_bool(left), to_bool(right));
  if (left.is(Type::object)) return right.is_number() ? compare_numbers(Value::of_integer(1), right) : 1;
  if (right.is(Type::object)) return left.is_number() ? compare_numbers(left, Value::of_integer(1)) : -1;
  if (left.is(Type::array)) return 1;
  if (right.is(Type::array)) return -1;
  if (is_nan(left) || is_nan(right)) return uncomparable;
  if (left.is(Type::string) && right.is(Type::string)) return compare_strings(left.string(), right.string());
  if (left.is_number() && right.is(Type::string)) return compare_number_with_string(left, right.string());
  if (left.is(Type::string) && right.is_number()) return -compare_number_with_string(right, left.string());
  return compare_numbers(as_number(left), as_number(right));
}

class Comparison {
 public:
  explicit Comparison(bool strict) : strict_(strict) {}

  // A strict comparison gives 0 or 1.
  std::optional<int> of(const Value& left_slot, const Value& right_slot) {
    const Value& left = left_slot.referent();
    const Value& right = right_slot.referent();
    if (left.type() != right.type()) return strict_ ? 1 : compare_flat(left, right);
    if (left.is_counted() && &left.counted() == &right.counted()) return 0;
    if (strict_ && !left.is(Type::array)) return same_scalar(left, right) ? 0 : 1;
    if (!is_container(left)) return compare_flat(left, right);
    if (left.is(Type::object) && left.object().type_of != right.object().type_of) return uncomparable;

    if (std::ranges::contains(path_, &left.counted())) return std::nullopt;
    path_.push_back(&left.counted());
    const std::optional<int> result = left.is(Type::array)
                                          ? of_tables(left.array().table, right.array().table)
                                          : of_objects(left.object(), right.object());
    path_.pop_back();
    return result;
  }

 private:
  static bool same_scalar(const Value& left, const Value& right) {
    if (left.is(Type::real)) return left.real() == right.real();
    if (left.is(Type::string)) return left.string() == right.string();
    return !left.is_counted() && to_integer(left) == to_integer(right);
  }

  std::optional<int> of_tables(Table& left, Table& right) {
    if (left.size() != right.size()) return strict_ ? 1 : order(left.size(), right.size());
    auto in_step = right.begin();
    for (const auto& [age, entry] : left) {
      if (strict_ && entry.key != (in_step++)->second.key) return 1;
      const Value* const other = right.find(entry.key);
      if (other == nullptr) return uncomparable;
      if (const std::optional<int> result = of(entry.value, *other); result != 0) return result;
    }
    return 0;
  }

  std::optional<int> of_objects(Object& left, Object& right) {
    const auto dynamic_count = [](const Object& object) {
      return object.dynamic.is(Type::array) ? object.dynamic.array().table.size() : 0;
    };
    if (dynamic_count(left) != dynamic_count(right)) return order(dynamic_count(left), dynamic_count(right));
    for (std::size_t i = 0; i < left.declared.size(); ++i) {
      const bool is_unset = left.declared[i].is(Type::undefined);
      if (is_unset != right.declared[i].is(Type::undefined)) return uncomparable;
      if (is_unset) continue;
      if (const std::optional<int> result = of(left.declared[i], right.declared[i]); result != 0)
        return result;
    }
    return dynamic_count(left) == 0 ? 0 : of(left.dynamic, right.dynamic);
  }

  bool strict_;
  Vector<const Counted*> path_;
};

// Whether all of these fall in one class of values that PHP orders totally.
bool plainly_ordered(const Vector<Value>& items) {
  const auto all = [&](auto predicate) { return std::ranges::all_of(items, predicate); };
  const auto is_exact_number = [](const Value& item) {
    const Numeric numeric = item.is(Type::string) ? parse_numeric(item.string()) : Numeric{item, true};
    return numeric.is_whole && !numeric.overflowed && numeric.number.is_number() &&
           std::fabs(to_real(numeric.number)) < 0x1p53;
  };
  // Numbers print with a sign or a digit first, and so come before all of these.
  const auto is_word = [](const Value& item) { return item.is(Type::string) && item.string() >= ":"; };
  return all([](const Value& item) { return item.is(Type::integer); }) || all([](const Value& item) {
           return item.is(Type::string) && !parse_numeric(item.string()).is_whole;
         }) ||
         all([&](const Value& item) { return is_word(item) || is_exact_number(item); });
}

// Each item's rank is how many come before it. The order is total if the ranks explain every pair.
std::optional<Vector<std::size_t>> order_by_all_pairs(const Vector<Value>& items) {
  const std::size_t count = items.size();
  Vector<std::optional<int>> results(count * count);
  Vector<std::size_t> smaller(count);
  for (std::size_t i = 0; i < count * count; ++i) {
    results[i] = i / count == i % count ? 0 : compare(items[i / count], items[i % count]);
    if (results[i] == 1) ++smaller[i / count];
  }
  for (std::size_t i = 0; i < count * count; ++i) {
    if (results[i] != order(smaller[i / count], smaller[i % count])) return std::nullopt;
  }
  return smaller;
}

}  // namespace

std::optional<int> compare(const Value& left, const Value& right) {
  return Comparison(false).of(left, right);
}

std::optional<bool> identical(const Value& left, const Value& right) {
  const std::optional<int> result = Comparison(true).of(left, right);
  return result ? std::optional(*result == 0) : std::nullopt;
}

void sort(Array& array, bool by_key, bool renumber) {
  Vector<Value> items;
  for (const auto& [age, entry] : array.table)
    items.push_back(by_key ? entry.key.value() : entry.value.referent());
  Vector<std::size_t> ranks(items.size());
  std::iota(ranks.begin(), ranks.end(), 0);

  // Past this size the check of every pair would cost more than the rest of the input.
  constexpr std::size_t most_for_all_pairs = 100;
  if (plainly_ordered(items)) {
    std::ranges::sort(ranks, [&](std::size_t a, std::size_t b) {
      const std::optional<int> result = compare(items[a], items[b]);
      return result == 0 ? a < b : result == -1;
    });
  } else if (const auto smaller =
                 items.size() <= most_for_all_pairs ? order_by_all_pairs(items) : std::nullopt) {
    std::ranges::sort(ranks, {}, [&](std::size_t rank) { return std::pair((*smaller)[rank], rank); });
  } else {
    array.world.order_is_open = true;
    return;
  }
  reorder(array, {ranks.data(), ranks.size()}, renumber);
}

}  // namespace oracle
