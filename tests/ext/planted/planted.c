// An extension for the tests. audit_test.cpp lists its mistakes. Everything else is correct, though much of
// it looks suspicious.
#include <php.h>
#include <zend_exceptions.h>
#include <zend_weakrefs.h>

#include "bad.h"
#include "boxes.h"
#include "good.h"
#include "keepers.h"

// clang-format off
#define SIGNATURE(name, result, type) \
  ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(name, 0, 1, result, 0) \
    ZEND_ARG_TYPE_INFO(0, input, type, 0) \
  ZEND_END_ARG_INFO()

SIGNATURE(string_to_string, IS_STRING, IS_STRING)
SIGNATURE(string_to_int, IS_LONG, IS_STRING)
SIGNATURE(array_to_array, IS_ARRAY, IS_ARRAY)
SIGNATURE(array_to_int, IS_LONG, IS_ARRAY)
SIGNATURE(array_to_any, IS_MIXED, IS_ARRAY)
SIGNATURE(any_to_any, IS_MIXED, IS_MIXED)
SIGNATURE(any_to_string, IS_STRING, IS_MIXED)
SIGNATURE(int_to_int, IS_LONG, IS_LONG)
SIGNATURE(int_to_string, IS_STRING, IS_LONG)

ZEND_BEGIN_ARG_INFO_EX(undeclared, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(changes_array, 0, 0, 1)
  ZEND_ARG_TYPE_INFO(1, array, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(maps, 0, 0, 2)
  ZEND_ARG_TYPE_INFO(0, callback, IS_CALLABLE, 0)
  ZEND_ARG_TYPE_INFO(0, input, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

static const zend_function_entry functions[] = {
  PHP_FE(bad_leak, string_to_string)
  PHP_FE(bad_leak_on_error, array_to_array)
  PHP_FE(bad_leak_on_option, array_to_int)
  PHP_FE(bad_persistent_leak, string_to_int)
  PHP_FE(bad_missing_addref, array_to_array)
  PHP_FE(bad_extra_addref, array_to_any)
  PHP_FE(bad_double_release, string_to_int)
  PHP_FE(bad_double_free, string_to_int)
  PHP_FE(bad_dangling_string, any_to_string)
  PHP_FE(bad_dangling_slot, array_to_int)
  PHP_FE(bad_changed_string, string_to_string)
  PHP_FE(bad_changed_element, array_to_int)
  PHP_FE(bad_moved_pointer, array_to_int)
  PHP_FE(bad_unseparated, changes_array)
  PHP_FE(bad_kept, string_to_int)
  PHP_FE(bad_borrowed, string_to_int)
  PHP_FE(bad_return_type, int_to_string)
  PHP_FE(bad_overflow, string_to_string)
  PHP_FE(bad_crash, array_to_int)
  PHP_FE(bad_hang, int_to_int)
  PHP_FE(bad_decode, string_to_int)
  PHP_FE(bad_set_label, string_to_int)
  PHP_FE(bad_stale, string_to_int)
  PHP_FE(good_label, undeclared)
  PHP_FE(hidden_leak, string_to_int)
  PHP_FE(good_encode, int_to_string)
  PHP_FE(good_cache, any_to_any)
  PHP_FE(good_last, any_to_any)
  PHP_FE(good_persistent_cache, string_to_int)
  PHP_FE(good_persistent_log, string_to_int)
  PHP_FE(good_keys, array_to_array)
  PHP_FE(good_upper, string_to_string)
  PHP_FE(good_append, changes_array)
  PHP_FE(good_map, maps)
  PHP_FE(good_untyped, undeclared)
  PHP_FE(good_repeat, int_to_string)
  PHP_FE(good_malloc, int_to_int)
  PHP_FE(good_count_to, int_to_int)
  PHP_FE(good_fatal, int_to_int)
  PHP_FE(good_unreachable, undeclared)
  PHP_FE_END
};
// clang-format on

static PHP_MINIT_FUNCTION(planted) {
  register_boxes();
  register_note();
  zend_hash_init(&lengths, 0, nullptr, nullptr, true);
  return SUCCESS;
}

static PHP_RSHUTDOWN_FUNCTION(planted) {
  zval_ptr_dtor(&cache);
  ZVAL_UNDEF(&cache);
  zval_ptr_dtor(&last);
  ZVAL_UNDEF(&last);
  borrowed = nullptr;
  label = nullptr;
  if (stale != nullptr) zend_string_release(stale);
  return SUCCESS;
}

zend_module_entry planted_module_entry = {
    STANDARD_MODULE_HEADER, "planted", functions, PHP_MINIT(planted),        nullptr, nullptr,
    PHP_RSHUTDOWN(planted), nullptr,   "1.0",     STANDARD_MODULE_PROPERTIES};

ZEND_GET_MODULE(planted)
