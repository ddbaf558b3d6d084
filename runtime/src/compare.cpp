// Loose and strict comparison: the rules for two plain values, then the walk through nested ones.
#include <cmath>
#include <zv/compare.hpp>
#include <zv/convert.hpp>

#include "number.hpp"
#include "scratch.hpp"
#include "throw_error.hpp"

namespace zv {
namespace {

using detail::ArrayData;
using Form = NumericString::Form;

constexpr int unordered = 1;

template <class T>
int three_way(T left, T right) noexcept {
  if (left == right) return 0;
  return left < right ? -1 : 1;
}

int compare_bytes(std::string_view left, std::string_view right) noexcept {
  return three_way(left.compare(right), 0);
}

int compare_numbers(const Value& left, const Value& right) noexcept {
  if (left.is_int() && right.is_int()) return three_way(left.as_int(), right.as_int());
  return three_way(to_float(left), to_float(right));
}

int compare_strings(std::string_view left, std::string_view right) noexcept {
  const NumericString first = parse_numeric(left);
  if (first.form != Form::whole) return compare_bytes(left, right);
  const NumericString second = parse_numeric(right);
  if (second.form != Form::whole) return compare_bytes(left, right);

  // Digits that were lost on the way to a float must not make two different numbers equal.
  if (first.is_int && second.overflowed) return std::signbit(second.float_value) ? 1 : -1;
  if (first.overflowed && second.is_int) return std::signbit(first.float_value) ? -1 : 1;
  const int order = compare_numbers(detail::number_of(first), detail::number_of(second));
  const bool same_side = std::signbit(first.float_value) == std::signbit(second.float_value);
  const bool imprecise =
      (first.overflowed && second.overflowed && same_side) || std::isinf(first.float_value);
  return order == 0 && imprecise ? compare_bytes(left, right) : order;
}

// `sign` is -1 when the string is the left operand.
int compare_number_with_string(const Value& number, std::string_view text, int sign) noexcept {
  if (std::isnan(to_float(number))) return unordered;
  const NumericString numeric = parse_numeric(text);
  if (numeric.form == Form::whole) return sign * compare_numbers(number, detail::number_of(numeric));
  const NumberText digits =
      number.is_int() ? NumberText::of_int(number.as_int()) : NumberText::rounded(number.as_double());
  return sign * compare_bytes(digits.view(), text);
}

bool is_number(const Value& value) noexcept { return value.is_int() || value.is_double(); }

Value to_number(const Value& value) noexcept {
  if (value.is_string()) return detail::number_of(parse_numeric(value.as_string()));
  return value.is_double() ? value : Value(to_int(value));
}

// Beside a string, null is the empty string, so "0" is not false.
bool truth_beside(const Value& value, const Value& other) noexcept {
  return value.is_string() && other.is_null() ? !value.as_string().empty() : to_bool(value);
}

// An object is above everything but a number, beside which it is 1. An array is above the rest.
int rank_beside(const Value& value, const Value& other) noexcept {
  if (value.is_object()) return is_number(other) ? 0 : 2;
  return value.is_array() ? 1 : 0;
}

// Not for two arrays or two objects.
int compare_plain(const Value& left, const Value& right) noexcept {
  if (left.is_string() && right.is_string()) return compare_strings(left.as_string(), right.as_string());
  if (left.type() <= Type::True || right.type() <= Type::True) {
    return three_way(truth_beside(left, right), truth_beside(right, left));
  }
  if (const int order = three_way(rank_beside(left, right), rank_beside(right, left))) return order;
  if (is_number(left) && right.is_string()) return compare_number_with_string(left, right.as_string(), 1);
  if (left.is_string() && is_number(right)) return compare_number_with_string(right, left.as_string(), -1);
  return compare_numbers(to_number(left), to_number(right));
}

// Not for two arrays.
bool identical_plain(const Value& left, const Value& right) noexcept {
  if (left.type() != right.type()) return false;
  if (is_number(left)) return compare_numbers(left, right) == 0;
  if (left.is_string()) return left.as_string() == right.as_string();
  return !left.is_counted() || left.counted() == right.counted();
}

// The commonest ways for two elements to be equal under either comparison.
[[gnu::always_inline]] inline bool plainly_same(const Value& left, const Value& right) noexcept {
  if (left.type() != right.type()) return false;
  if (left.is_int()) return left.as_int() == right.as_int();
  return left.is_string() && detail::equal_bytes(left.as_string(), right.as_string());
}

bool same_key(Key left, Key right) noexcept {
  if (left.is_int()) return right.is_int() && left.integer() == right.integer();
  return right.is_string() && (left.block() == right.block() || left.view() == right.view());
}

class Comparison {
 public:
  explicit Comparison(bool strict) noexcept : strict_(strict) {}

  int run(const Value& left, const Value& right) {
    int order = visit(left, right);
    while (order == 0 && path_.depth() > 0) order = step(path_.top());
    return order;
  }

 private:
  // Two arrays, or two objects of one class: first their declared properties, then their tables.
  struct Frame {
    Counted* container;  // the left one
    const ArrayData* left;
    const ArrayData* right;
    std::uint32_t left_slot;
    std::uint32_t right_slot;
    const Value* left_declared;
    const Value* right_declared;
    std::size_t declared_to_go;
  };

  // Orders two values, or leaves them to later steps and returns 0.
  int visit(const Value& left_cell, const Value& right_cell) {
    const Value& left = left_cell.deref();
    const Value& right = right_cell.deref();
    if (left.is_array() && right.is_array()) return enter_arrays(left.as_array(), right.as_array());
    if (strict_) return identical_plain(left, right) ? 0 : unordered;
    if (left.is_object() && right.is_object()) return enter_objects(left.as_object(), right.as_object());
    return compare_plain(left, right);
  }

  int enter_arrays(const Array& left, const Array& right) {
    if (left.block() == right.block()) return 0;
    Frame frame{left.block(), left.block(), right.block(), 0, 0, nullptr, nullptr, 0};
    if (left.size() != right.size()) return enter(frame);
    // Equal flat arrays never join the path.
    skip_same_elements(frame);
    return frame.left_slot == frame.left->used ? 0 : enter(frame);
  }

  int enter_objects(const Object& left, const Object& right) {
    if (left.block() == right.block()) return 0;
    if (&left.class_entry() != &right.class_entry()) return unordered;
    const std::span<Value> declared = left.declared();
    if (declared.empty()) return enter_arrays(left.dynamic(), right.dynamic());
    return enter({left.block(), left.dynamic().block(), right.dynamic().block(), 0, 0, declared.data(),
                  right.declared().data(), declared.size()});
  }

  int enter(const Frame& frame) {
    if (path_.contains(frame.container)) {
      detail::throw_error(ErrorKind::Error, {"Nesting level too deep - recursive dependency?"});
    }
    path_.push(frame);
    return three_way(frame.left->count, frame.right->count);
  }

  // Compares the next pair of members. That may push a frame, which moves `frame`.
  int step(Frame& frame) {
    if (frame.declared_to_go > 0) return step_declared(frame);
    skip_same_elements(frame);
    const std::uint32_t left_slot = frame.left->skip_holes(frame.left_slot);
    if (left_slot == frame.left->used) {
      path_.pop();
      return 0;
    }
    // The counts are equal, so the right has an element too; in most arrays it has the same key.
    const std::uint32_t right_slot = frame.right->skip_holes(frame.right_slot);
    frame.left_slot = left_slot + 1;
    frame.right_slot = right_slot + 1;
    const Key key = frame.left->key_at(left_slot);
    const Value* counterpart = &frame.right->value_at(right_slot);
    if (!same_key(key, frame.right->key_at(right_slot)))
      counterpart = strict_ ? nullptr : frame.right->find(key);
    return counterpart == nullptr ? unordered : visit(frame.left->value_at(left_slot), *counterpart);
  }

  int step_declared(Frame& frame) {
    --frame.declared_to_go;
    const Value& left = *frame.left_declared++;
    const Value& right = *frame.right_declared++;
    if (left.is_undef() || right.is_undef()) return left.type() == right.type() ? 0 : unordered;
    return visit(left, right);
  }

  // The fast path, for two tables that are laid out alike.
  static void skip_same_elements(Frame& frame) noexcept {
    const ArrayData left = *frame.left;
    const ArrayData right = *frame.right;
    if (frame.left_slot != frame.right_slot || left.is_packed() != right.is_packed()) return;
    const std::uint32_t end = left.used < right.used ? left.used : right.used;
    std::uint32_t slot = frame.left_slot;
    if (left.is_packed()) {
      while (slot < end && plainly_same(left.values()[slot], right.values()[slot])) ++slot;
    } else {
      while (slot < end && same_entry(left.entries()[slot], right.entries()[slot])) ++slot;
    }
    frame.left_slot = frame.right_slot = slot;
  }

  // The values come first, since a hole has no key.
  static bool same_entry(const detail::Entry& left, const detail::Entry& right) noexcept {
    return plainly_same(left.value, right.value) && left.hash() == right.hash() &&
           (left.integer == right.integer || same_key(left.key(), right.key()));
  }

  const bool strict_;
  detail::Path<Frame> path_;
};

}  // namespace

int compare(const Value& left, const Value& right) { return Comparison(false).run(left, right); }

bool identical(const Value& left, const Value& right) { return Comparison(true).run(left, right) == 0; }

}  // namespace zv
