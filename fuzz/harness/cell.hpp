// Cell: a view of one value on any machine.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace zvfuzz {

enum class Type : std::uint8_t {
  undefined,
  null,
  boolean,
  integer,
  real,
  string,
  array,
  object,
  resource,
  reference,
  memory,  // a heap block that is not a value: a table's storage, or one from zv_alloc
};

std::string_view name(Type type);

// Owns nothing unless a signature says so.
struct Cell {
  std::uint64_t bits = 0;  // the scalar, or the address that identifies the block
  Type type = Type::undefined;

  static Cell null() { return {0, Type::null}; }
  static Cell of_bool(bool value) { return {value ? 1U : 0U, Type::boolean}; }
  static Cell of_integer(std::int64_t value) { return {static_cast<std::uint64_t>(value), Type::integer}; }
  static Cell of_real(double value) { return {std::bit_cast<std::uint64_t>(value), Type::real}; }
  static Cell of_block(Type type, const void* block) {
    return {reinterpret_cast<std::uintptr_t>(block), type};
  }

  [[nodiscard]] bool is(Type other) const { return type == other; }
  [[nodiscard]] bool is_nullish() const { return type <= Type::null; }
  [[nodiscard]] bool is_block() const { return type >= Type::string; }
  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(bits); }
  [[nodiscard]] double real() const { return std::bit_cast<double>(bits); }
  template <class Block>
  [[nodiscard]] Block* block() const {
    return reinterpret_cast<Block*>(bits);
  }

  bool operator==(const Cell&) const = default;
};

}  // namespace zvfuzz
