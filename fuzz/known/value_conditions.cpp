// Looks through the operands of comparisons and sorts for the values on which PHP's versions disagree.
#include "fuzz/known/value_conditions.hpp"

#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "fuzz/harness/oracle_machine.hpp"
#include "oracle/compare.hpp"
#include "oracle/numbers.hpp"

namespace zvfuzz {
namespace {

using oracle::Value;

std::string_view text_of(Cell string) { return *string.block<const std::string_view>(); }

// A string that starts with PHP_INT_MIN and goes on.
bool is_minimum_with_tail(Cell value) {
  if (!value.is(Type::string)) return false;
  constexpr std::string_view digits = "9223372036854775808";
  const std::size_t start = text_of(value).find(digits);
  if (start == std::string_view::npos || start + digits.size() == text_of(value).size()) return false;
  const Value number = oracle::parse_numeric(text_of(value)).number;
  return number.is(oracle::Type::integer) && number.integer() == std::numeric_limits<std::int64_t>::min();
}

bool inherits_properties(const oracle::Object& object) {
  return std::ranges::any_of(object.type_of->properties, [&](const oracle::Property& property) {
    return !property.owner.empty() && property.owner != object.type_of->name;
  });
}

// The kinds of value that a comparison may come to, at any depth.
struct Census {
  bool number = false;
  bool word = false;  // a string that is not numeric
  bool spaced_number = false;
  bool minimum_with_tail = false;
  bool unset_property = false;
  bool subclass = false;
  bool nan = false;
  bool huge_number = false;  // so large that subtracting it may overflow
  bool has_cycle = false;
  bool shared_in_php = false;                   // an array that is two in the oracle
  std::size_t destructors = 0;                  // that have yet to run
  std::map<const oracle::Counted*, bool> seen;  // and whether it is still being looked through

  void add(const Value& slot) {
    const Value& value = slot.referent();
    number |= value.is_number();
    nan |= value.is(oracle::Type::real) && std::isnan(value.real());
    word |= value.is(oracle::Type::string) && !oracle::parse_numeric(value.string()).is_whole;
    spaced_number |= is_spaced_number(to_cell(value));
    minimum_with_tail |= is_minimum_with_tail(to_cell(value));
    const Value leading =
        value.is(oracle::Type::string) ? oracle::parse_numeric(value.string()).number : value;
    huge_number |=
        leading.is(oracle::Type::integer) && std::fabs(static_cast<double>(leading.integer())) >= 0x1p62;
    if (!value.is_counted()) return;
    const auto [visit, is_first] = seen.emplace(&value.counted(), true);
    if (!is_first) {
      has_cycle |= visit->second;
      return;
    }
    if (value.is(oracle::Type::array)) {
      shared_in_php |= has(value.array(), history::copied_early);
      for (const auto& [age, entry] : value.array().table) add(entry.value);
    } else if (value.is(oracle::Type::object)) {
      for (const Value& property : value.object().declared) {
        unset_property |= property.is(oracle::Type::undefined);
        add(property);
      }
      destructors += value.object().destructor_pending ? 1 : 0;
      subclass |= inherits_properties(value.object());
      add(value.object().dynamic);
    }
    visit->second = false;
  }

  void report(Holdings& holdings) const {
    const auto hold_if = [&](bool holds, Condition condition) {
      if (!holds || !holdings.matters(condition)) return;
      holdings.hold(condition);
      // Where the oracle stopped at a difference, PHP may go on into the cycle.
      if (has_cycle) holdings.hold("recursive-values-compared");
    };
    hold_if(unset_property, "object-with-unset-property-compared");
    hold_if(subclass, "subclass-properties-listed");
    hold_if(number && word, "number-compared-with-word");
    hold_if(spaced_number, "spaced-number-used");
    hold_if(minimum_with_tail, "minimum-integer-with-tail-used");
  }
};

void check_comparison(Op op, std::span<const Cell> arguments, Holdings& holdings) {
  Census census;
  for (const Cell argument : arguments) census.add(to_value(argument));
  if (census.nan && census.shared_in_php) holdings.hold("nan-compared-in-shared-array");
  if (op != Op::identical) census.report(holdings);
}

// Two containers count as a tie, since comparing them could take without end.
bool may_have_ties(oracle::Array& array, bool by_key) {
  const auto is_less = [](const Value& left, const Value& right) {
    return !(left.is_counted() && left.type() == right.type()) && oracle::compare(left, right) == -1;
  };
  std::set<Value, decltype(is_less)> distinct;
  for (const auto& [age, entry] : array.table)
    distinct.insert(by_key ? entry.key.value() : entry.value.referent());
  return distinct.size() < array.table.size();
}

void check_sort(Op op, oracle::Array& array, Holdings& holdings) {
  Census census;
  for (const auto& [age, entry] : array.table) census.add(op == Op::ksort ? entry.key.value() : entry.value);
  if (op == Op::ksort && census.number && census.word) holdings.hold("integer-and-word-keys-sorted", &array);
  const auto is_string_key = [](const auto& element) { return element.second.key.string != nullptr; };
  if (op == Op::ksort && census.number && census.huge_number &&
      std::any_of(array.table.begin(), array.table.end(), is_string_key)) {
    holdings.hold("huge-and-string-keys-sorted", &array);
  }
  census.report(holdings);
  if (census.seen.contains(&array)) holdings.hold("array-holding-itself-sorted", &array);
  if (!holdings.matters("ties-sorted") || !may_have_ties(array, op == Op::ksort)) return;
  holdings.hold("ties-sorted", &array);
  if (census.destructors > 1) holdings.hold("tied-objects-sorted", &array);
}

void check_splice(oracle::Array& array, std::int64_t length, oracle::Array& removed, Holdings& holdings) {
  constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();
  if (length > largest - static_cast<std::int64_t>(array.table.size() + removed.table.size()))
    holdings.hold("splice-length-overflows");
  // Zend sizes the new table by the low half of the length. Only one of the smallest size keeps its loops.
  constexpr std::size_t smallest_table = 8;
  const std::size_t low_half = static_cast<std::uint32_t>(length);
  if (length > 0 && array.table.empty() && !array.marks.empty() &&
      removed.table.size() > low_half + smallest_table)
    holdings.hold("huge-splice-empties-array-under-loop");
}

bool has_lone_reference_property(Cell value) {
  return value.is(Type::object) &&
         std::ranges::any_of(value.block<oracle::Object>()->declared, [](const Value& property) {
           return property.is(oracle::Type::reference) && property.counted().holders == 1;
         });
}

bool is_converted_key(Cell key) {
  return key.is(Type::real) || key.is(Type::boolean) || key.is(Type::resource);
}

bool is_full_array(Cell value) {
  const oracle::Key last = oracle::Key::of_integer(std::numeric_limits<std::int64_t>::max());
  return value.is(Type::array) && value.block<oracle::Array>()->table.find(last) != nullptr;
}

bool only_starts_with_number(Cell value) {
  if (!value.is(Type::string)) return false;
  const oracle::Numeric numeric = oracle::parse_numeric(text_of(value));
  return numeric.number.is_number() && !numeric.is_whole;
}

bool is_long_integer_with_empty_exponent(Cell value) {
  if (!only_starts_with_number(value)) return false;
  std::string_view text = text_of(value);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\n\r\v\f+-0")));
  constexpr std::size_t digits = 19;
  return text.find_first_not_of("0123456789") == digits && text.size() > digits + 1 &&
         (text[digits] == 'e' || text[digits] == 'E') && (text[digits + 1] == '+' || text[digits + 1] == '-');
}

}  // namespace

void check_read_as_number(Cell value, Holdings& holdings) {
  if (is_minimum_with_tail(value)) holdings.hold("minimum-integer-with-tail-used");
  if (is_long_integer_with_empty_exponent(value)) holdings.hold("long-integer-with-empty-exponent-used");
}

bool is_spaced_number(Cell value) {
  return value.is(Type::string) && oracle::parse_numeric(text_of(value)).is_whole &&
         text_of(value).back() <= ' ';
}

void check_values(Op op, std::span<const Cell> arguments, Holdings& holdings) {
  const Family family = operation(op).family;
  if (family == Family::compare) check_comparison(op, arguments, holdings);
  if (op == Op::array_key_exists && is_converted_key(arguments[0])) holdings.hold("converted-key-looked-up");
  const bool casts_last = op == Op::to_array || op == Op::array_splice;
  if (casts_last && arguments.back().is(Type::object) &&
      inherits_properties(*arguments.back().block<oracle::Object>())) {
    holdings.hold("subclass-properties-listed");
  }
  if (op == Op::add || op == Op::to_int || op == Op::call || family == Family::compare) {
    for (const Cell argument : arguments) check_read_as_number(argument, holdings);
  }
  if (casts_last && has_lone_reference_property(arguments.back()))
    holdings.hold("object-with-lone-reference-cast");
  const bool takes_length = op == Op::substr || op == Op::array_splice;
  if (takes_length && arguments.size() > 2 && arguments[2].is(Type::null)) holdings.hold("length-is-null");
  if (family != Family::sort) return;
  const Value& sorted = arguments[0].block<oracle::Reference>()->value;
  if (sorted.is(oracle::Type::array)) check_sort(op, sorted.array(), holdings);
}

void check_swapped(Op op, std::span<const Cell> arguments, bool was_recursive, Holdings& holdings) {
  if (op != Op::equal && op != Op::identical) return;
  const Value left = to_value(arguments[0]);
  const Value right = to_value(arguments[1]);
  const bool is_recursive = op == Op::equal ? !oracle::compare(right, left) : !oracle::identical(right, left);
  if (is_recursive != was_recursive) holdings.hold("recursion-depends-on-operand-order");
}

void check_open_sort(Cell array, Holdings& holdings) {
  Census census;
  census.add(array.block<oracle::Reference>()->value);
  if (census.has_cycle) holdings.hold("recursive-values-compared");
}

void check_result(Op op, std::span<const Cell> arguments, Cell result, Holdings& holdings) {
  if (op == Op::array_splice && result.is(Type::array) && arguments.size() > 2 &&
      arguments[2].is(Type::integer)) {
    check_splice(arguments[0].block<oracle::Reference>()->value.array(), arguments[2].integer(),
                 *result.block<oracle::Array>(), holdings);
  }
  if (op == Op::substr && result.is(Type::string) && text_of(result).empty())
    holdings.hold("empty-substring");
  if (op == Op::call && result.is(Type::undefined) && std::ranges::any_of(arguments, is_full_array)) {
    holdings.hold("next-key-taken");
  }
  if (op == Op::call && result.is(Type::undefined) &&
      std::ranges::any_of(arguments, only_starts_with_number)) {
    holdings.hold("leading-number-refused");
  }
}

}  // namespace zvfuzz
