// The operation table: the one declaration that the codec, printer, parser, mutator and manual all read.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace zvfuzz {

// An enumerator's value is its opcode, which never changes. A gap is an unassigned opcode.
enum class Op : std::uint8_t {
  value = 1,
  reference = 2,
  to_bool = 3,
  to_int = 4,
  to_float = 5,
  to_string = 6,
  to_array = 7,
  to_object = 8,
  concat = 9,
  add = 10,
  equal = 11,
  identical = 12,
  compare = 13,
  clone = 14,
  call = 15,
  unset = 16,
  isset = 17,
  count = 18,
  array_key_exists = 19,
  reset = 20,
  end = 21,
  next = 22,
  prev = 23,
  current = 24,
  key = 25,
  array_pop = 26,
  array_shift = 27,
  array_unshift = 28,
  array_splice = 29,
  array_slice = 30,
  array_merge = 31,
  array_keys = 32,
  array_values = 33,
  sort = 34,
  asort = 35,
  ksort = 36,
  strlen = 37,
  substr = 38,
  gc_collect_cycles = 39,
  var_dump = 40,
  zv_hash = 41,
  zv_add = 42,
  zv_clear = 43,
  zv_reserve = 44,
  zv_compact = 45,
  zv_fill = 46,
  zv_drain = 47,
  zv_iterate = 48,
  zv_nest = 49,
  zv_intern = 50,
  zv_addref = 51,
  zv_release = 52,
  zv_cursor_open = 53,
  zv_cursor_next = 54,
  zv_cursor_get = 55,
  zv_cursor_set = 56,
  zv_cursor_close = 57,
  zv_alloc = 58,
  zv_calloc = 59,
  zv_realloc = 60,
  zv_strdup = 61,
  zv_free = 62,
  zv_memory_limit = 63,
  zv_fail_allocation = 64,
  zv_end_request = 65,
  zv_on_destruct = 66,
  zv_resource = 67,
  zv_close = 68,
  zv_gc_threshold = 69,
  zv_enter = 70,
  zv_leave = 71,
  zv_global = 72,
  zv_debug_dump = 73,
};

// How an operation is written. `Operation::spelling` holds the function name, type name or operator.
enum class Syntax : std::uint8_t {
  operand,    // $x
  reference,  // $target = &$x; always with Store::assign
  cast,       // (int) $x
  infix,      // $x . $y
  prefix,     // clone $x
  function,   // count($x)
  call,       // the generic call: see CallKind
};

// What an operand must be. A valid Program honours every role.
enum class Role : std::uint8_t {
  value,        // any scalar literal, array literal or place without `[]`
  place,        // a place without `[]` that is only looked at
  unset_place,  // a place without `[]`, other than a bare `$this`
  write_place,  // a place that is created if missing, other than a bare `$this`; `[]` only for Op::reference
  number,       // an integer literal from `Parameter::min` to `max`
  script,       // statements, printed as a string literal
};

// The type that an operand is meant to have or that a result has. It only guides the mutator.
enum class Hint : std::uint8_t { none, any, boolean, integer, real, string, key, array, object, resource };

// Operations that tend to fail for the same reasons. Targets weigh families, and signatures name them.
enum class Family : std::uint8_t {
  assign,
  reference,
  erase,
  find,
  convert,
  compare,
  string,
  pointer,
  cursor,
  reshape,
  derive,
  sort,
  capacity,
  bulk,
  dump,
  refcount,
  collect,
  object,
  call,
  resource,
  heap,
  failure,
  request,
};

struct Parameter {
  std::string_view name;
  Role role = Role::value;
  Hint hint = Hint::any;
  std::int64_t min = 0;
  std::int64_t max = 0;
};

struct Operation {
  Op op;
  std::string_view spelling;
  Syntax syntax;
  Family family;
  Hint result;  // Hint::none: the statement cannot store a result
  std::span<const Parameter> parameters;
  std::uint8_t min_operands;
  std::uint8_t max_operands;  // operands past the last parameter repeat it
  bool separates;             // whether a shared array in its write or unset place is always copied first
  bool in_script;             // whether a destructor's script may use it
  std::string_view summary;

  [[nodiscard]] const Parameter& parameter(std::size_t operand) const {
    return parameters[operand < parameters.size() ? operand : parameters.size() - 1];
  }
};

// Cursors, raw counts and heap blocks are each named by a number below this.
inline constexpr std::int64_t handle_count = 4;

// In opcode order.
std::span<const Operation> operations();
const Operation& operation(Op op);
// Null for an unassigned opcode.
const Operation* find_operation(std::uint8_t opcode);
std::string_view name(Family family);

}  // namespace zvfuzz
