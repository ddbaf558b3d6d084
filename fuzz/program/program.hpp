// A Program: straight-line PHP, one operation a statement.
//
// Nodes are immutable, trivially copyable views into the program's Arena. A change builds new nodes and
// shares the rest, so decoding, mutating and shrinking never call malloc, which is slow under ASan.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/program/operations.hpp"

namespace zvfuzz {

inline constexpr std::size_t max_operands = 8;
inline constexpr std::size_t max_path_steps = 16;
inline constexpr std::size_t max_script_statements = 16;
// Of array literals and `${...}` within each other. It bounds the recursion of all that walks a statement.
inline constexpr std::size_t max_nesting = 32;

struct Statement;
struct Operand;
struct Element;

struct Scalar {
  enum class Kind : std::uint8_t { null, boolean, integer, real, string };
  Kind kind = Kind::null;
  union {
    std::int64_t integer = 0;  // 0 or 1 for a boolean
    double real;
  };
  std::string_view text{};

  static constexpr Scalar of_bool(bool value) { return {Kind::boolean, {value ? 1 : 0}}; }
  static constexpr Scalar of_integer(std::int64_t value) { return {Kind::integer, {value}}; }
  static constexpr Scalar of_real(double value) { return {Kind::real, {.real = value}}; }
  static constexpr Scalar of_string(std::string_view value) { return {Kind::string, {0}, value}; }
};

// One `[...]` or `->...` of a place.
struct Step {
  enum class Kind : std::uint8_t {
    append,             // []
    key,                // [scalar]
    variable_key,       // [$name]
    property,           // ->name
    variable_property,  // ->$name
  };
  Kind kind = Kind::append;
  Scalar scalar{};  // the key, or the name as a string

  [[nodiscard]] bool is_property() const { return kind >= Kind::property; }
};

// `$name` or, with `name_source`, `${place}` (printed `$$name` where it can be), then the steps.
// Names are PHP identifiers other than the superglobals. `this` occurs only in a script.
struct Place {
  std::string_view name{};
  const Place* name_source = nullptr;
  std::span<const Step> steps{};
};

struct Operand {
  enum class Kind : std::uint8_t { scalar, array, place, script };
  Kind kind = Kind::scalar;
  Scalar scalar{};
  Place place{};
  std::span<const Element> elements{};
  std::span<const Statement> script{};

  static Operand of(const Scalar& value) { return {.scalar = value}; }
  static Operand of(const Place& value) { return {.kind = Kind::place, .place = value}; }
};

// One `[key =>] value` of an array literal. The value is a scalar, an array literal or a place without `[]`.
struct Element {
  bool has_key = false;
  Scalar key{};
  Operand value{};
};

// What becomes of the operation's result.
enum class Store : std::uint8_t { discard, assign, concat };

enum class CallKind : std::uint8_t {
  function,       // name(...)
  construct,      // new name(...)
  static_method,  // name(...), where the name is `Class::method`
  method,         // operands[0]->name(...), where operands[0] is a place without `[]`
};

struct Statement {
  Op op = Op::value;
  Store store = Store::discard;
  CallKind call_kind = CallKind::function;
  Place target{};  // unless discarded; never a bare `$this`; may hold `[]`
  std::string_view callee{};
  std::span<const Operand> operands{};
};

// Where both sides of `=&` are more than a plain variable, PHP holds the reference until the statement ends.
// So it outlives the destructor of the value that it replaces.
inline bool holds_bound_reference(const Statement& statement) {
  const auto is_variable = [](const Place& place) {
    return place.name_source == nullptr && place.steps.empty();
  };
  return statement.op == Op::reference && !is_variable(statement.target) &&
         !is_variable(statement.operands[0].place);
}

// Owns the nodes and text of any number of programs, until it is cleared or destroyed.
class Arena {
 public:
  template <class Node>
  std::span<Node> make(std::size_t count) {
    auto* nodes = static_cast<Node*>(memory_.allocate(count * sizeof(Node), alignof(Node)));
    std::uninitialized_default_construct_n(nodes, count);
    return {nodes, count};
  }
  template <class Node>
  std::span<Node> copy(std::span<const Node> source) {
    const std::span<Node> nodes = make<Node>(source.size());
    std::ranges::copy(source, nodes.begin());
    return nodes;
  }
  std::string_view copy(std::string_view text) { return {copy<char>(text).data(), text.size()}; }
  void clear() { memory_.release(); }

 private:
  // Enough for a typical input, so that a reused arena stays off the heap.
  static constexpr std::size_t first_block_size = std::size_t{256} << 10;
  std::unique_ptr<std::byte[]> first_block_ = std::make_unique_for_overwrite<std::byte[]>(first_block_size);
  std::pmr::monotonic_buffer_resource memory_{first_block_.get(), first_block_size};
};

// Copies share the arena.
struct Program {
  std::vector<Statement> statements;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();
};

}  // namespace zvfuzz
