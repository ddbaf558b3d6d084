// Between the harness's Cells and zv's values.
#pragma once

#include <zv/zv.hpp>

#include "fuzz/harness/cell.hpp"

namespace zvfuzz {

// Borrows.
inline Cell to_cell(const zv::Zval& zval) {
  switch (zval.type()) {
    case zv::Type::Undef:
      return {};
    case zv::Type::Null:
      return Cell::null();
    case zv::Type::False:
    case zv::Type::True:
      return Cell::of_bool(zval.as_bool());
    case zv::Type::Int:
      return Cell::of_integer(zval.as_int());
    case zv::Type::Double:
      return Cell::of_real(zval.as_double());
    default:
      // Both list the counted types in the same order.
      const int past_string = static_cast<int>(zval.type()) - static_cast<int>(zv::Type::String);
      return Cell::of_block(static_cast<Type>(static_cast<int>(Type::string) + past_string), zval.counted());
  }
}

inline Cell to_cell(const zv::Value& value) { return to_cell(value.raw()); }
inline Cell to_cell(const zv::Array& array) { return Cell::of_block(Type::array, array.block()); }
// A key that an array gave out.
inline Cell to_cell(zv::Key key) {
  return key.is_int() ? Cell::of_integer(key.integer()) : Cell::of_block(Type::string, key.block());
}

inline zv::Zval to_zval(Cell cell) {
  switch (cell.type) {
    case Type::undefined:
    case Type::null:
      return {{}, zv::Type::Null};
    case Type::boolean:
      return {{}, cell.bits != 0 ? zv::Type::True : zv::Type::False};
    case Type::integer:
      return {{.integer = cell.integer()}, zv::Type::Int};
    case Type::real:
      return {{.real = cell.real()}, zv::Type::Double};
    default:
      const int past_string = static_cast<int>(cell.type) - static_cast<int>(Type::string);
      return {{.counted = cell.block<zv::Counted>()},
              static_cast<zv::Type>(static_cast<int>(zv::Type::String) + past_string)};
  }
}

// A Cell as a Value, with no count taken.
class Borrowed {
 public:
  explicit Borrowed(Cell cell) : value_(zv::Value::adopt(to_zval(cell))) {}
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { static_cast<void>(value_.leak()); }

  const zv::Value& operator*() const { return value_; }
  const zv::Value* operator->() const { return &value_; }

 private:
  zv::Value value_;
};

}  // namespace zvfuzz
