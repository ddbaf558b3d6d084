// A small PHP extension with one mistake left in on purpose. docs/extensions.md finds and fixes it.
#include <php.h>

// hello_world(string $name): string
PHP_FUNCTION(hello_world) {
  char* name;
  size_t name_length;
  if (zend_parse_parameters(ZEND_NUM_ARGS(), "s", &name, &name_length) == FAILURE) return;

  size_t size = name_length + sizeof("Hello, !");
  char* greeting = emalloc(size);
  snprintf(greeting, size, "Hello, %s!", name);
  RETVAL_STRING(greeting);
}

// string_keys(array $input): array
PHP_FUNCTION(string_keys) {
  HashTable* input;
  if (zend_parse_parameters(ZEND_NUM_ARGS(), "h", &input) == FAILURE) return;

  array_init(return_value);
  zend_string* key;
  ZEND_HASH_FOREACH_STR_KEY(input, key) {
    if (key != nullptr) add_next_index_str(return_value, zend_string_copy(key));
  }
  ZEND_HASH_FOREACH_END();
}

// clang-format off
ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_hello_world, 0, 1, IS_STRING, 0)
  ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_string_keys, 0, 1, IS_ARRAY, 0)
  ZEND_ARG_TYPE_INFO(0, input, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

static const zend_function_entry functions[] = {
  PHP_FE(hello_world, arginfo_hello_world)
  PHP_FE(string_keys, arginfo_string_keys)
  PHP_FE_END
};

zend_module_entry hello_module_entry = {
  STANDARD_MODULE_HEADER, "hello", functions, nullptr, nullptr, nullptr, nullptr, nullptr,
  "1.0", STANDARD_MODULE_PROPERTIES
};

ZEND_GET_MODULE(hello)
