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

Shapes::Shape Shapes::compile_shape(const std::string& source) {
  const Shape shape{compile(source), input_, numbers_.size()};
  for (const zend_string* variable : variables_of(shape.code))
    numbers_.push_back(static_cast<std::uint32_t>(std::strtoul(ZSTR_VAL(variable) + 1, nullptr, 10)));
  return shape;
}

zend_op_array* Shapes::code_for(const std::string& source, std::span<const std::string_view> names) {
  auto found = compiled_.find(source);
  if (found == compiled_.end()) {
    auto* const text = static_cast<char*>(memory_.allocate(source.size(), 1));
    found = compiled_.emplace(std::string_view(text, source.copy(text, source.size())), compile_shape(source))
                .first;
  }
  Shape& shape = found->second;
  if (std::exchange(shape.last_input, input_) != input_) {
    std::memset(static_cast<void*>(RUN_TIME_CACHE(shape.code)), 0,
                static_cast<std::size_t>(shape.code->cache_size));
  }
  // The VM binds variables by name as the code starts. The old names are interned too, so no count changes.
  for (std::size_t at = shape.first_number; zend_string * &variable : variables_of(shape.code))
    variable = interned(names[numbers_[at++]]);
  return shape.code;
}

void Shapes::clear() {
  for (const auto& [source, shape] : compiled_) destroy(shape.code);
  compiled_ = Map(&memory_);
  memory_.release();
  numbers_.clear();
}

}  // namespace zvfuzz::zend
