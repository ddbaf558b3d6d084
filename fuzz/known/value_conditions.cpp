// Looks through the operands of comparisons and sorts for the values on which PHP's versions disagree.
#include "fuzz/known/value_conditions.hpp"

#include <cmath>
#include <limits>
#include <set>

#include "fuzz/harness/oracle_machine.hpp"
#include "oracle/numbers.hpp"

namespace zvfuzz {
namespace {

using oracle::Value;

// The kinds of value that a comparison may come to, at any depth.
struct Census {
  bool number = false;
  bool word = false;           // a string that is not numeric
  bool spaced_number = false;  // a numeric string that ends in white space
  bool nan = false;
  bool container = false;
  std::set<const oracle::Counted*> seen;

  void add(const Value& slot) {
    const Value& value = slot.referent();
    number |= value.is_number();
    nan |= value.is(oracle::Type::real) && std::isnan(value.real());
    if (value.is(oracle::Type::string)) add_string(value.string());
    if (!value.is_counted() || !seen.insert(&value.counted()).second) return;
    container = true;
    if (value.is(oracle::Type::array)) {
      for (const auto& [age, entry] : value.array().table) add(entry.value);
    } else if (value.is(oracle::Type::object)) {
      for (const Value& property : value.object().declared) add(property);
      add(value.object().dynamic);
    }
  }

  void add_string(std::string_view text) {
    const bool is_numeric = oracle::parse_numeric(text).is_whole;
    word |= !is_numeric;
    spaced_number |= is_numeric && text.back() <= ' ';
  }

  void report(Holdings& holdings) const {
    if (number && word) holdings.hold("number-compared-with-word");
    if (spaced_number) holdings.hold("spaced-number-compared");
  }
};

void check_comparison(Op op, std::span<const Cell> arguments, Holdings& holdings) {
  Census census;
  for (const Cell argument : arguments) census.add(to_value(argument));
  if (op != Op::identical) census.report(holdings);
  if (census.nan && census.container) holdings.hold("container-with-nan-compared");
}

void check_sort(Op op, oracle::Array& array, Holdings& holdings) {
  Census census;
  for (const auto& [age, entry] : array.table) census.add(op == Op::ksort ? entry.key.value() : entry.value);
  census.report(holdings);
  if (op == Op::ksort && census.number && census.word) holdings.hold("integer-and-word-keys-sorted", &array);
  // Up to this size Zend sorts by insertion, which keeps ties in order.
  constexpr std::size_t insertion_sort_size = 16;
  if (array.table.size() > insertion_sort_size) holdings.hold("long-array-sorted", &array);
}

void check_splice(oracle::Array& array, std::span<const Cell> arguments, Holdings& holdings) {
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  if (arguments.size() > 2 && arguments[2].is(Type::integer) &&
      arguments[2].integer() > largest - static_cast<std::int64_t>(array.table.size())) {
    holdings.hold("splice-length-overflows");
  }
}

}  // namespace

void check_values(Op op, std::span<const Cell> arguments, Holdings& holdings) {
  const Family family = operation(op).family;
  if (family == Family::compare) check_comparison(op, arguments, holdings);
  if (family != Family::sort && op != Op::array_splice) return;
  const Value& changed = arguments[0].block<oracle::Reference>()->value;
  if (!changed.is(oracle::Type::array)) return;
  if (family == Family::sort) check_sort(op, changed.array(), holdings);
  if (op == Op::array_splice) check_splice(changed.array(), arguments, holdings);
}

}  // namespace zvfuzz
