// Reads what an extension declares: its functions, classes and constants.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "fuzz/php/calls/catalogue.hpp"
#include "fuzz/php/calls/image.hpp"
#include "fuzz/subjects/zend/engine.hpp"

namespace zvfuzz::calls {

class Reflection {
 public:
  // `extension` is a loaded library's path, or a built-in extension's name. Throws std::runtime_error if PHP
  // has no such extension. A request must be running.
  explicit Reflection(const std::string& extension);

  // These give null for what is not the extension's.
  Callee* callee(const zend_function* function) {
    return at({function->common.scope, function->common.function_name});
  }
  Callee* constructor(const zend_class_entry* type) { return at({type, &constructors_}); }
  Callee* operators(const zend_class_entry* type) { return at({type, nullptr}); }

  const zend_module_entry& module;
  const Image image;
  Catalogue catalogue;

 private:
  // An inherited method is a copy, with the same scope and name.
  using Key = std::pair<const zend_class_entry*, const void*>;

  Callee* at(const Key& key);
  Callee& add(const Key& key, Callee callee, const zend_function* function);
  void add_class(zend_class_entry* type);
  void add_constant(const zval* value);
  void add_words();

  std::map<Key, std::size_t> numbers_;
  char constructors_ = 0;  // only its address matters
};

unsigned sort_of(const zval* value);
// As PHP's messages name it: `int`, or an object's class.
std::string type_name(const zval* value);
// The declared return type, as text, if the result contradicts it.
std::optional<std::string> broken_return_type(const zend_function* function, zval* result);

}  // namespace zvfuzz::calls
