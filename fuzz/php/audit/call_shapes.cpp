// Prints shapes, and builds plain operands as the VM would.
#include "fuzz/php/audit/call_shapes.hpp"

#include <charconv>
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
  for (const auto& [variable, name] : renamed_) *variable = name;
  renamed_.clear();
  result_function = statement.store == Store::discard ? "" : "zv_result";
  literals_.clear();
  operands_.clear();
  names_.clear();
  has_large_number_ = false;
  text.clear();
  RunnablePrinter::statement(statement);
  text += ';';
  zend_op_array* code = compiled_.code_for(text);
  rename_variables(code);
  return code;
}

// The VM binds variables by name as the code starts. Both names are interned, so no count changes.
void CallShapes::rename_variables(zend_op_array* code) {
  const zend::Tracking engines_own(false);
  for (zend_string*& variable : std::span(code->vars, static_cast<std::size_t>(code->last_var))) {
    std::size_t number = 0;
    std::from_chars(ZSTR_VAL(variable) + 1, ZSTR_VAL(variable) + ZSTR_LEN(variable), number);
    const std::string_view name = names_[number];
    renamed_.emplace_back(&variable, variable);
    variable = name.size() == 1 ? ZSTR_CHAR(static_cast<unsigned char>(name[0]))
                                : zend_string_init_interned(name.data(), name.size(), false);
  }
}

void CallShapes::clear() {
  renamed_.clear();
  compiled_.clear();
}

void CallShapes::place(const Place& place) {
  if (place.name.empty()) return RunnablePrinter::place(place);
  const auto number = static_cast<std::size_t>(std::ranges::find(names_, place.name) - names_.begin());
  if (number == names_.size()) names_.push_back(place.name);
  text.append("$v").append(std::to_string(number));
  steps(place.steps);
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
  if (operand.kind == Operand::Kind::script) {
    text += "null";
  } else if (is_plain(operand)) {
    text.append("zv_operand(").append(std::to_string(operands_.size())).append(")");
    operands_.push_back(&operand);
  } else {
    RunnablePrinter::operand(operand);
  }
}

void CallShapes::scalar(const Scalar& scalar) {
  has_large_number_ |= is_large(scalar);
  text.append("zv_literal(").append(std::to_string(literals_.size())).append(")");
  literals_.push_back(&scalar);
}

}  // namespace zvfuzz::calls
