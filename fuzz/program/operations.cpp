// The rows of the operation table.
#include "fuzz/program/operations.hpp"

#include <array>
#include <limits>

#include "fuzz/program/program.hpp"

namespace zvfuzz {
namespace {

constexpr Parameter operand(std::string_view name, Hint hint = Hint::any) {
  return {name, Role::value, hint};
}
constexpr Parameter number(std::string_view name, std::int64_t min, std::int64_t max) {
  return {name, Role::number, Hint::integer, min, max};
}

// Past 2^16 elements, so that 16-bit slot numbers overflow.
constexpr std::int64_t max_bulk = 100'000;
// Reaches keys that agree in their low 32 bits.
constexpr std::int64_t max_stride = std::int64_t{1} << 40;
// Past the largest block that an allocator is likely to take from a size class or a chunk.
constexpr std::int64_t max_block = std::int64_t{3} << 20;
constexpr std::int64_t max_integer = std::numeric_limits<std::int64_t>::max();

constexpr Parameter value = operand("value");
constexpr Parameter array = operand("array", Hint::array);
constexpr Parameter string = operand("string", Hint::string);
constexpr Parameter key = operand("key", Hint::key);
constexpr Parameter offset = operand("offset", Hint::integer);
constexpr Parameter length = operand("length", Hint::integer);
constexpr Parameter changed{"array", Role::write_place, Hint::array};
constexpr Parameter cursor = number("cursor", 0, handle_count - 1);
constexpr Parameter holder = number("holder", 0, handle_count - 1);
constexpr Parameter block = number("block", 0, handle_count - 1);
constexpr Parameter size = number("size", 0, max_block);
constexpr Parameter persistent = number("persistent", 0, 1);
constexpr Parameter bulk = number("count", 0, max_bulk);
constexpr Parameter first = operand("first", Hint::key);
constexpr Parameter stride = number("stride", -max_stride, max_stride);

// Parameter lists, named for the first operation that uses each.
namespace of {
constexpr std::span<const Parameter> nothing;
constexpr std::array one_value{value};
constexpr std::array one_array{array};
constexpr std::array one_string{string};
constexpr std::array changed_array{changed};
constexpr std::array reference{Parameter{"source", Role::write_place}};
constexpr std::array concat{operand("left", Hint::string), operand("right", Hint::string)};
constexpr std::array infix{operand("left"), operand("right")};
constexpr std::array clone{operand("object", Hint::object)};
constexpr std::array unset{Parameter{"place", Role::unset_place}};
constexpr std::array isset{Parameter{"place", Role::place}};
constexpr std::array key_exists{key, array};
constexpr std::array unshift{changed, value};
constexpr std::array splice{changed, offset, length, operand("replacement", Hint::array)};
constexpr std::array slice{array, offset, length, operand("preserve_keys", Hint::boolean)};
constexpr std::array substr{string, offset, length};
constexpr std::array hash{number("seed", 0, max_integer), number("mode", 0, 7)};
constexpr std::array add{changed, key, value};
constexpr std::array reserve{changed, bulk};
constexpr std::array fill{changed, bulk, first, stride, value};
constexpr std::array drain{changed, bulk, first, stride};
constexpr std::array nest{value, number("depth", 1, 200)};
constexpr std::array addref{holder, value};
constexpr std::array release{holder};
constexpr std::array cursor_open{cursor, changed};
constexpr std::array cursor_next{cursor};
constexpr std::array cursor_set{cursor, value};
constexpr std::array alloc{block, size, persistent};
constexpr std::array calloc{block, number("count", 0, max_integer), size, persistent};
constexpr std::array realloc{block, size};
constexpr std::array strdup{block, string, persistent};
constexpr std::array free{block};
constexpr std::array memory_limit{number("bytes", 0, std::int64_t{1} << 30)};
constexpr std::array fail{number("nth", 0, 1000), number("from_then_on", 0, 1)};
constexpr std::array on_destruct{operand("node", Hint::object), Parameter{"script", Role::script}};
constexpr std::array close{operand("resource", Hint::resource)};
constexpr std::array threshold{number("roots", 1, 16)};
constexpr std::array global{operand("name", Hint::string)};
}  // namespace of

enum Trait : unsigned { plain = 0, separates = 1, variadic = 2, top_level = 4 };

constexpr Operation row(Op op, std::string_view spelling, Syntax syntax, Family family, Hint result,
                        std::span<const Parameter> parameters, std::uint8_t required, unsigned traits,
                        std::string_view summary) {
  const auto most = static_cast<std::uint8_t>((traits & variadic) != 0 ? max_operands : parameters.size());
  return {op,
          spelling,
          syntax,
          family,
          result,
          parameters,
          required,
          most,
          (traits & separates) != 0,
          (traits & top_level) == 0,
          summary};
}

using F = Family;
using H = Hint;
using S = Syntax;

// clang-format off
#define FUNCTION(name) Op::name, #name, S::function
constexpr std::array table{
  row(Op::value, "", S::operand, F::assign, H::any, of::one_value, 1, plain, "Reads a value."),
  row(Op::reference, "&", S::reference, F::reference, H::any, of::reference, 1, plain, "Binds the target to the source."),
  row(Op::to_bool, "bool", S::cast, F::convert, H::boolean, of::one_value, 1, plain, "Converts to a boolean."),
  row(Op::to_int, "int", S::cast, F::convert, H::integer, of::one_value, 1, plain, "Converts to an integer."),
  row(Op::to_float, "float", S::cast, F::convert, H::real, of::one_value, 1, plain, "Converts to a float."),
  row(Op::to_string, "string", S::cast, F::convert, H::string, of::one_value, 1, plain, "Converts to a string."),
  row(Op::to_array, "array", S::cast, F::convert, H::array, of::one_value, 1, plain, "Converts to an array."),
  row(Op::to_object, "object", S::cast, F::convert, H::object, of::one_value, 1, plain, "Converts to an object."),
  row(Op::concat, ".", S::infix, F::string, H::string, of::concat, 2, plain, "Joins two strings."),
  row(Op::add, "+", S::infix, F::derive, H::any, of::infix, 2, plain, "Adds numbers, or unites arrays."),
  row(Op::equal, "==", S::infix, F::compare, H::boolean, of::infix, 2, plain, "Compares loosely."),
  row(Op::identical, "===", S::infix, F::compare, H::boolean, of::infix, 2, plain, "Compares types, values and order."),
  row(Op::compare, "<=>", S::infix, F::compare, H::integer, of::infix, 2, plain, "Orders two values."),
  row(Op::clone, "clone", S::prefix, F::object, H::object, of::clone, 1, plain, "Copies an object."),
  row(Op::call, "", S::call, F::call, H::any, of::one_value, 0, variadic, "Calls a function, method or constructor."),
  row(FUNCTION(unset), F::erase, H::none, of::unset, 1, separates, "Removes a variable, element or property."),
  row(FUNCTION(isset), F::find, H::boolean, of::isset, 1, plain, "Whether a place exists and is not null."),
  row(FUNCTION(count), F::find, H::integer, of::one_array, 1, plain, "The number of elements."),
  row(FUNCTION(array_key_exists), F::find, H::boolean, of::key_exists, 2, plain, "Whether the key exists."),
  row(FUNCTION(reset), F::pointer, H::any, of::changed_array, 1, separates, "Moves the internal pointer to the first element."),
  row(FUNCTION(end), F::pointer, H::any, of::changed_array, 1, separates, "Moves the internal pointer to the last element."),
  row(FUNCTION(next), F::pointer, H::any, of::changed_array, 1, separates, "Moves the internal pointer forward."),
  row(FUNCTION(prev), F::pointer, H::any, of::changed_array, 1, separates, "Moves the internal pointer back."),
  row(FUNCTION(current), F::pointer, H::any, of::one_array, 1, plain, "The value at the internal pointer."),
  row(FUNCTION(key), F::pointer, H::key, of::one_array, 1, plain, "The key at the internal pointer."),
  row(FUNCTION(array_pop), F::reshape, H::any, of::changed_array, 1, separates, "Removes the last element."),
  row(FUNCTION(array_shift), F::reshape, H::any, of::changed_array, 1, separates, "Removes the first element and renumbers."),
  row(FUNCTION(array_unshift), F::reshape, H::integer, of::unshift, 1, separates | variadic, "Prepends values and renumbers."),
  row(FUNCTION(array_splice), F::reshape, H::array, of::splice, 2, separates, "Replaces a range and renumbers."),
  row(FUNCTION(array_slice), F::derive, H::array, of::slice, 2, plain, "Copies a range."),
  row(FUNCTION(array_merge), F::derive, H::array, of::one_array, 0, variadic, "Joins arrays and renumbers."),
  row(FUNCTION(array_keys), F::derive, H::array, of::one_array, 1, plain, "Lists the keys."),
  row(FUNCTION(array_values), F::derive, H::array, of::one_array, 1, plain, "Lists the values."),
  row(FUNCTION(sort), F::sort, H::boolean, of::changed_array, 1, separates, "Sorts by value and renumbers."),
  row(FUNCTION(asort), F::sort, H::boolean, of::changed_array, 1, separates, "Sorts by value and keeps the keys."),
  row(FUNCTION(ksort), F::sort, H::boolean, of::changed_array, 1, separates, "Sorts by key."),
  row(FUNCTION(strlen), F::string, H::integer, of::one_string, 1, plain, "The number of bytes."),
  row(FUNCTION(substr), F::string, H::string, of::substr, 2, plain, "Copies a range of bytes."),
  row(FUNCTION(gc_collect_cycles), F::collect, H::none, of::nothing, 0, plain, "Collects cycles. PHP's count differs by version, so there is no result."),
  row(FUNCTION(var_dump), F::dump, H::none, of::one_value, 1, variadic, "Prints values."),
  row(FUNCTION(zv_hash), F::capacity, H::none, of::hash, 2, top_level, "As the first statement, sets the hash key. A mode above 0 makes keys collide."),
  row(FUNCTION(zv_add), F::assign, H::boolean, of::add, 3, separates, "Inserts unless the key exists, and says whether it did."),
  row(FUNCTION(zv_clear), F::erase, H::none, of::changed_array, 1, separates, "Removes every element and forgets the next key."),
  row(FUNCTION(zv_reserve), F::capacity, H::none, of::reserve, 2, separates, "Makes room for that many elements."),
  row(FUNCTION(zv_compact), F::capacity, H::none, of::changed_array, 1, separates, "Closes the holes that erased elements left."),
  row(FUNCTION(zv_fill), F::bulk, H::none, of::fill, 4, separates, "For each i below count, assigns value (default i) to the key first + i * stride, or first . (i * stride) if first is a string."),
  row(FUNCTION(zv_drain), F::bulk, H::none, of::drain, 4, separates, "Unsets the keys that zv_fill would assign."),
  row(FUNCTION(zv_iterate), F::find, H::none, of::one_array, 1, plain, "Visits every element forwards, then backwards."),
  row(FUNCTION(zv_nest), F::bulk, H::array, of::nest, 2, plain, "Wraps a value in that many one-element lists."),
  row(FUNCTION(zv_intern), F::string, H::any, of::one_string, 1, plain, "The same value, interned if a string, or immutable if an array of plain data."),
  row(FUNCTION(zv_addref), F::refcount, H::none, of::addref, 2, plain, "Takes a raw count on a value, then drops the holder's earlier one."),
  row(FUNCTION(zv_release), F::refcount, H::any, of::release, 1, plain, "Drops the holder's raw count, and yields its value."),
  row(FUNCTION(zv_cursor_open), F::cursor, H::key, of::cursor_open, 2, separates, "Starts a foreach by reference and yields the first key, or null. It replaces the cursor's earlier loop."),
  row(FUNCTION(zv_cursor_next), F::cursor, H::key, of::cursor_next, 1, plain, "Steps the loop and yields the key, or null once it has ended."),
  row(FUNCTION(zv_cursor_get), F::cursor, H::any, of::cursor_next, 1, plain, "Reads the loop variable."),
  row(FUNCTION(zv_cursor_set), F::cursor, H::none, of::cursor_set, 2, plain, "Assigns to the loop variable."),
  row(FUNCTION(zv_cursor_close), F::cursor, H::none, of::cursor_next, 1, plain, "Breaks out of the loop."),
  row(FUNCTION(zv_alloc), F::heap, H::none, of::alloc, 2, plain, "Allocates and fills a heap block, freeing the handle's earlier one."),
  row(FUNCTION(zv_calloc), F::heap, H::none, of::calloc, 3, plain, "The same, with count times size zeroed bytes."),
  row(FUNCTION(zv_realloc), F::heap, H::none, of::realloc, 2, plain, "Resizes a block."),
  row(FUNCTION(zv_strdup), F::heap, H::none, of::strdup, 2, plain, "Copies a string into a block."),
  row(FUNCTION(zv_free), F::heap, H::none, of::free, 1, plain, "Checks a block's contents and frees it."),
  row(FUNCTION(zv_memory_limit), F::failure, H::none, of::memory_limit, 1, top_level, "Limits the request's heap; 0 lifts the limit."),
  row(FUNCTION(zv_fail_allocation), F::failure, H::none, of::fail, 1, top_level, "Fails the nth allocation from now, once or from then on; 0 fails none."),
  row(FUNCTION(zv_end_request), F::request, H::none, of::nothing, 0, top_level, "Ends the request and starts another. Only persistent blocks live on."),
  row(FUNCTION(zv_on_destruct), F::object, H::none, of::on_destruct, 2, top_level, "Sets what a Node's destructor does. The script sees $this and the program's variables."),
  row(FUNCTION(zv_resource), F::resource, H::resource, of::nothing, 0, plain, "Opens a resource."),
  row(FUNCTION(zv_close), F::resource, H::none, of::close, 1, plain, "Closes a resource that may still be held."),
  row(FUNCTION(zv_gc_threshold), F::collect, H::none, of::threshold, 1, top_level, "Collects whenever that many roots wait. Comparison stops here; the audits go on."),
  row(FUNCTION(zv_enter), F::request, H::none, of::nothing, 0, top_level, "Enters a call, with an empty symbol table."),
  row(FUNCTION(zv_leave), F::request, H::none, of::nothing, 0, top_level, "Leaves the innermost call and releases its variables."),
  row(FUNCTION(zv_global), F::request, H::none, of::global, 1, plain, "Binds a variable of the call to the global of that name."),
  row(FUNCTION(zv_debug_dump), F::dump, H::none, of::one_value, 1, plain, "Runs the dump that shows refcounts. Its text is not compared."),
};
#undef FUNCTION
// clang-format on

constexpr auto by_opcode = [] {
  std::array<const Operation*, 256> index{};
  for (const Operation& entry : table) index[static_cast<std::uint8_t>(entry.op)] = &entry;
  return index;
}();

}  // namespace

std::span<const Operation> operations() { return table; }
const Operation& operation(Op op) { return *by_opcode[static_cast<std::uint8_t>(op)]; }
const Operation* find_operation(std::uint8_t opcode) { return by_opcode[opcode]; }

std::string_view name(Family family) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Family::request) + 1> names{
      "assign",  "reference", "erase",  "find",     "convert",  "compare", "string", "pointer",
      "cursor",  "reshape",   "derive", "sort",     "capacity", "bulk",    "dump",   "refcount",
      "collect", "object",    "call",   "resource", "heap",     "failure", "request"};
  return names[static_cast<std::size_t>(family)];
}

}  // namespace zvfuzz
