// Prints shapes, and builds plain operands as the VM would.
#include "fuzz/php/audit/call_shapes.hpp"

#include <cmath>

#include "fuzz/program/names.hpp"
#include "fuzz/subjects/zend/functions.hpp"

namespace zvfuzz::calls {
namespace {

bool is_large(const Scalar& scalar) {
  constexpr double large = 1 << 16;
  if (scalar.kind == Scalar::Kind::integer) return std::abs(static_cast<double>(scalar.integer)) >= large;
  if (scalar.kind == Scalar::Kind::real) return !(std::abs(scalar.real) < large);
  std::size_t digits = 0;
  for (const char letter : scalar.text) {
    digits = is_digit(letter) ? digits + 1 : (letter == 'e' || letter == 'E') && digits > 0 ? 4 : 0;
    if (digits >= 5) return true;
  }
  return false;
}

// The VM converts other keys, and after the largest one it cannot append.
bool is_plain_key(const Scalar& key) {
  return (key.kind == Scalar::Kind::integer || key.kind == Scalar::Kind::string) && !is_large(key);
}

void build(const Operand& operand, zval* result) {
  if (operand.kind == Operand::Kind::scalar) return zend::make_scalar(operand.scalar, result);
  if (operand.elements.empty()) {
    ZVAL_EMPTY_ARRAY(result);
    return;
  }
  array_init_size(result, static_cast<std::uint32_t>(operand.elements.size()));
  for (const Element& element : operand.elements) {
    zval value;
    build(element.value, &value);
    if (!element.has_key) {
      zend_hash_next_index_insert(Z_ARR_P(result), &value);
    } else if (element.key.kind == Scalar::Kind::integer) {
      zend_hash_index_update(Z_ARR_P(result), static_cast<zend_ulong>(element.key.integer), &value);
    } else {
      zval key;
      zend::make_scalar(element.key, &key);
      zend_symtable_update(Z_ARR_P(result), Z_STR(key), &value);
      zval_ptr_dtor_str(&key);
    }
  }
}

}  // namespace

zend_op_array* CallShapes::code_for(const Statement& statement) {
  literals_.clear();
  operands_.clear();
  has_large_number_ = false;
  const std::string& source = shape_of(statement, false, literals_);
  return compiled_.code_for(source, names());
}

const Scalar& CallShapes::literal(std::size_t number) const {
  static constexpr Scalar none{};
  return number < literals_.size() ? *literals_[number] : none;
}

void CallShapes::build_operand(std::size_t number, zval* result) const {
  if (number < operands_.size()) build(*operands_[number], result);
}

bool CallShapes::is_plain(const Operand& operand) {
  if (operand.kind == Operand::Kind::scalar) has_large_number_ |= is_large(operand.scalar);
  if (operand.kind != Operand::Kind::array) return operand.kind == Operand::Kind::scalar;
  return std::ranges::all_of(operand.elements, [this](const Element& element) {
    return (!element.has_key || is_plain_key(element.key)) && is_plain(element.value);
  });
}

void CallShapes::operand(const Operand& operand) {
  if (!is_plain(operand)) return ShapePrinter::operand(operand);
  text.append("zv_operand(").append(std::to_string(operands_.size())).append(")");
  operands_.push_back(&operand);
}

void CallShapes::scalar(const Scalar& scalar) {
  has_large_number_ |= is_large(scalar);
  ShapePrinter::scalar(scalar);
}

}  // namespace zvfuzz::calls
