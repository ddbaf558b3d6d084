// One mistake in each function.
#include "parse.h"

PHP_FUNCTION(bad_leak) {
  TAKE_STRING;
  char* copy = estrndup(ZSTR_VAL(input), ZSTR_LEN(input));  // leaked
  RETURN_STRING(copy);
}

PHP_FUNCTION(bad_leak_on_error) {
  TAKE_ARRAY;
  zval result;
  zval* value;
  array_init(&result);
  ZEND_HASH_FOREACH_VAL(input, value) {
    if (Z_TYPE_P(value) == IS_DOUBLE && zend_hash_num_elements(Z_ARR(result)) > 1) {
      zend_value_error("no floats this late");
      return;
    }
    add_next_index_long(&result, Z_TYPE_P(value));
  }
  ZEND_HASH_FOREACH_END();
  RETURN_COPY_VALUE(&result);
}

PHP_FUNCTION(bad_leak_on_option) {
  TAKE_ARRAY;
  zval* option = zend_hash_str_find(input, ZEND_STRL("separator"));
  RETURN_LONG(option != nullptr && Z_TYPE_P(option) == IS_LONG ? ZSTR_LEN(zval_get_string(option)) : 0);
}

PHP_FUNCTION(bad_persistent_leak) {
  TAKE_STRING;
  RETURN_LONG(strlen(zend_strndup(ZSTR_VAL(input), ZSTR_LEN(input))));
}

PHP_FUNCTION(bad_missing_addref) {
  TAKE_ARRAY;
  zend_string* key;
  array_init(return_value);
  ZEND_HASH_FOREACH_STR_KEY(input, key) {
    if (key != nullptr) add_next_index_str(return_value, key);
  }
  ZEND_HASH_FOREACH_END();
}

PHP_FUNCTION(bad_extra_addref) {
  TAKE_ARRAY;
  zval* value = zend_hash_index_find(input, 1);
  if (value == nullptr) RETURN_NULL();
  ZVAL_DEREF(value);
  Z_TRY_ADDREF_P(value);
  RETURN_COPY(value);
}

PHP_FUNCTION(bad_double_release) {
  TAKE_STRING;
  RETVAL_LONG(ZSTR_LEN(input));
  zend_string_release(input);
}

PHP_FUNCTION(bad_double_free) {
  TAKE_STRING;
  char* copy = estrndup(ZSTR_VAL(input), ZSTR_LEN(input));
  if (copy[0] == '#') efree(copy);
  efree(copy);
  RETURN_LONG(0);
}

PHP_FUNCTION(bad_dangling_string) {
  TAKE_ANY;
  zend_string* text = zval_get_string(input);
  const char* bytes = ZSTR_VAL(text);
  zend_string_release(text);
  RETURN_CHAR(bytes[0]);  // dangles
}

PHP_FUNCTION(bad_dangling_slot) {
  TAKE_ARRAY;
  zval list;
  array_init(&list);
  add_next_index_long(&list, 7);
  zval* first = zend_hash_index_find(Z_ARR(list), 0);
  for (uint32_t i = 0; i < zend_hash_num_elements(input); i++) add_next_index_null(&list);
  RETVAL_LONG(Z_LVAL_P(first));
  zval_ptr_dtor(&list);
}

PHP_FUNCTION(bad_changed_string) {
  TAKE_STRING;
  zend_str_tolower(ZSTR_VAL(input), ZSTR_LEN(input));
  RETURN_STR_COPY(input);
}

PHP_FUNCTION(bad_changed_element) {
  TAKE_ARRAY;
  zval* row = zend_hash_index_find(input, 0);
  zval* cell = row != nullptr && Z_TYPE_P(row) == IS_ARRAY ? zend_hash_index_find(Z_ARR_P(row), 0) : nullptr;
  if (cell == nullptr || Z_TYPE_P(cell) > IS_STRING) RETURN_LONG(0);
  convert_to_long(cell);
  RETURN_LONG(Z_LVAL_P(cell));
}

PHP_FUNCTION(bad_moved_pointer) {
  TAKE_ARRAY;
  if (zend_hash_num_elements(input) > 0) zend_hash_internal_pointer_end(input);
  RETURN_LONG(0);
}

PHP_FUNCTION(bad_unseparated) {
  TAKE(zval*, "a");
  if (zend_hash_num_elements(Z_ARR_P(input)) > 0) add_next_index_long(input, 1);
}

static zend_string* kept;

PHP_FUNCTION(bad_kept) {
  TAKE_STRING;
  if (kept == nullptr) kept = zend_string_init(ZSTR_VAL(input), ZSTR_LEN(input), false);
  RETURN_LONG(ZSTR_LEN(kept));
}

static zend_string* borrowed;

PHP_FUNCTION(bad_borrowed) {
  TAKE_STRING;
  RETVAL_LONG(borrowed != nullptr ? ZSTR_LEN(borrowed) : 0);
  borrowed = input;
}

PHP_FUNCTION(bad_return_type) {
  TAKE_INT;
  if (input == 48879) RETURN_FALSE;
  RETURN_STR(zend_long_to_str(input));
}

PHP_FUNCTION(bad_overflow) {
  TAKE_STRING;
  char* copy = emalloc(ZSTR_LEN(input) + (ZSTR_LEN(input) < 64));
  memcpy(copy, ZSTR_VAL(input), ZSTR_LEN(input) + 1);
  RETVAL_STRING(copy);
  efree(copy);
}

PHP_FUNCTION(bad_crash) {
  TAKE_ARRAY;
  RETURN_LONG(zend_hash_num_elements(input) > 0 ? Z_TYPE_P(zend_hash_index_find(input, 0)) : 0);
}

PHP_FUNCTION(bad_hang) {
  TAKE_INT;
  volatile zend_ulong left = input % 16;
  while (left != 0) left -= 2;
  RETURN_LONG(0);
}

// Only good_encode makes what gets past the checksum.
PHP_FUNCTION(bad_decode) {
  TAKE_STRING;
  if (ZSTR_LEN(input) != 16) RETURN_LONG(0);
  zend_ulong words[2];
  memcpy(words, ZSTR_VAL(input), sizeof words);
  if ((zend_hash_func(ZSTR_VAL(input), 8) ^ words[1]) * 0x9e3779b97f4a7c15 >> 8 != 0) RETURN_LONG(0);
  RETURN_LONG(ZSTR_LEN(zend_string_init(ZSTR_VAL(input), 8, false)));
}

// Only a dictionary or a seed program can supply the phrase.
PHP_FUNCTION(hidden_leak) {
  TAKE_STRING;
  const bool is_known = zend_hash_func(ZSTR_VAL(input), ZSTR_LEN(input)) ==
                        zend_hash_func(ZEND_STRL("open sesame, and be quick about it"));
  RETURN_LONG(is_known ? strlen(estrdup(ZSTR_VAL(input))) : 0);
}
