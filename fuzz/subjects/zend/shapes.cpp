// Compiles a shape on its first use, and fits the code to each later one.
#include "fuzz/subjects/zend/shapes.hpp"

#include <cstdlib>
#include <cstring>

namespace zvfuzz::zend {
namespace {

std::span<zend_string*> variables_of(const zend_op_array* code) {
  return {code->vars, static_cast<std::size_t>(code->last_var)};
}

zend_string* interned(std::string_view name) {
  if (name.size() == 1) return ZSTR_CHAR(static_cast<unsigned char>(name[0]));
  const Tracking engines_own(false);
  return zend_string_init_interned(name.data(), name.size(), false);
}

}  // namespace

Shape Shapes::compile_shape(const std::string& source) {
  zend_op_array* const code = compiled_.emplace_back(compile(source));
  const Shape shape{code, input_, numbers_.size()};
  for (const zend_string* variable : variables_of(code))
    numbers_.push_back(static_cast<std::uint32_t>(std::strtoul(ZSTR_VAL(variable) + 1, nullptr, 10)));
  return shape;
}

zend_op_array* Shapes::code_for(const std::string& source, std::span<const std::string_view> names) {
  Shape& shape = index_[source];
  if (shape.code == nullptr) shape = compile_shape(source);
  auto* const code = static_cast<zend_op_array*>(shape.code);
  if (std::exchange(shape.last_input, input_) != input_)
    std::memset(static_cast<void*>(RUN_TIME_CACHE(code)), 0, static_cast<std::size_t>(code->cache_size));
  // The VM binds variables by name as the code starts. The old names are interned too, so no count changes.
  for (std::size_t at = shape.first_number; zend_string*& variable : variables_of(code))
    variable = interned(names[numbers_[at++]]);
  return code;
}

void Shapes::clear() {
  for (zend_op_array* const code : compiled_) destroy(code);
  compiled_.clear();
  index_.clear();
  numbers_.clear();
}

}  // namespace zvfuzz::zend
