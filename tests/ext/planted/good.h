// Correct functions, chosen to tempt the audit into a false alarm.
#include "parse.h"

PHP_FUNCTION(good_encode) {
  TAKE_INT;
  const zend_ulong words[] = {input, zend_hash_func((const char*)&input, 8)};
  RETURN_STRINGL((const char*)words, sizeof words);
}

// Released at the end of the request, as is `last`.
static zval cache;

PHP_FUNCTION(good_cache) {
  TAKE_ANY;
  if (Z_ISUNDEF(cache)) array_init(&cache);
  Z_TRY_ADDREF_P(input);
  add_next_index_zval(&cache, input);
  RETURN_COPY(zend_hash_index_find(Z_ARR(cache), 0));
}

static zval last;

// Lowers the refcount of its argument, when that is also the last one.
PHP_FUNCTION(good_last) {
  TAKE_ANY;
  zval earlier = last;
  ZVAL_UNDEF(&last);
  if (Z_TYPE(earlier) != Z_TYPE_P(input)) ZVAL_COPY(&last, input);
  zval_ptr_dtor(&earlier);
  RETURN_NULL();
}

static HashTable lengths;

PHP_FUNCTION(good_persistent_cache) {
  TAKE_STRING;
  if (zend_hash_num_elements(&lengths) > 100) zend_hash_clean(&lengths);
  zend_hash_str_add_empty_element(&lengths, ZSTR_VAL(input), ZSTR_LEN(input));
  RETURN_LONG(ZSTR_LEN(input));
}

// Grows with every call, for a long while, and loses nothing.
PHP_FUNCTION(good_persistent_log) {
  static char** lines;
  static size_t count;
  TAKE_STRING;
  if (lines == nullptr) lines = (char**)calloc(5000, sizeof(char*));
  char** line = &lines[count++ % 5000];
  free(*line);
  *line = strdup(ZSTR_VAL(input));
  RETURN_LONG(strlen(*line));
}

PHP_FUNCTION(good_keys) {
  TAKE_ARRAY;
  zend_string* key;
  if (zend_hash_num_elements(input) == 0) RETURN_EMPTY_ARRAY();
  array_init(return_value);
  ZEND_HASH_FOREACH_STR_KEY(input, key) {
    if (key != nullptr) add_next_index_str(return_value, zend_string_copy(key));
  }
  ZEND_HASH_FOREACH_END();
}

PHP_FUNCTION(good_upper) {
  TAKE_STRING;
  RETURN_STR(zend_string_toupper(input));
}

PHP_FUNCTION(good_append) {
  TAKE(zval*, "a/");
  add_next_index_long(input, 1);
  zend_hash_internal_pointer_end(Z_ARR_P(input));
}

PHP_FUNCTION(good_map) {
  zend_fcall_info call;
  zend_fcall_info_cache resolved;
  HashTable* input;
  if (zend_parse_parameters(ZEND_NUM_ARGS(), "fh", &call, &resolved, &input) == FAILURE) return;
  zval result;
  call.retval = &result;
  call.param_count = 1;
  array_init(return_value);
  ZEND_HASH_FOREACH_VAL(input, call.params) {
    if (zend_call_function(&call, &resolved) == FAILURE || Z_ISUNDEF(result)) return;
    add_next_index_zval(return_value, &result);
  }
  ZEND_HASH_FOREACH_END();
}

// Declares nothing, and converts an argument where it lies.
PHP_FUNCTION(good_untyped) {
  HashTable* table;
  zval* value;
  zend_long number;
  if (zend_parse_parameters(ZEND_NUM_ARGS(), "hzl", &table, &value, &number) == FAILURE) return;
  convert_to_string(value);
  RETURN_COPY(value);
}

PHP_FUNCTION(good_repeat) {
  TAKE_INT;
  zend_string* text = zend_string_safe_alloc(MAX(input, 0), 1, 0, false);
  memset(ZSTR_VAL(text), 'x', ZSTR_LEN(text));
  ZSTR_VAL(text)[ZSTR_LEN(text)] = '\0';
  RETURN_NEW_STR(text);
}

PHP_FUNCTION(good_malloc) {
  TAKE_INT;
  void* volatile block = malloc(input);
  RETVAL_LONG(block != nullptr);
  free(block);
}

PHP_FUNCTION(good_count_to) {
  TAKE_INT;
  volatile zend_long count = 0;
  while (count < input) count++;
  RETURN_LONG(count);
}

PHP_FUNCTION(good_fatal) {
  TAKE_INT;
  array_init(return_value);
  if (input == 3) php_error_docref(nullptr, E_ERROR, "three is too many");
  zval_ptr_dtor(return_value);
  RETURN_LONG(0);
}

PHP_FUNCTION(good_unreachable) {
  zval* input;
  if (zend_parse_parameters(ZEND_NUM_ARGS(), "O", &input, zend_ce_weakref) == FAILURE) return;
}
