// The usual way to find an extension's leaks: a request for each call. It mutates and audits nothing, so a
// fuzzer that works this way can only be slower.
#include <php.h>
#include <php_main.h>
#include <stdio.h>
#include <time.h>

static void call_string_keys(void) {
  zval argument;
  zval name;
  zval result;
  array_init(&argument);
  add_assoc_string(&argument, "key", "value");
  add_next_index_long(&argument, 1);
  ZVAL_STRING(&name, "string_keys");
  if (call_user_function(nullptr, nullptr, &name, &result, 1, &argument) != SUCCESS ||
      Z_TYPE(result) != IS_ARRAY)
    _Exit(2);
  zval_ptr_dtor(&result);
  zval_ptr_dtor(&name);
  zval_ptr_dtor(&argument);
}

// Takes over where PHP would compile its script, and prints the calls in a second of CPU time.
static zend_op_array* measure(zend_file_handle* script, int type) {
  (void)script;
  (void)type;
  const clock_t start = clock();
  long calls = 0;
  for (; calls % 256 != 0 || clock() - start < 3 * CLOCKS_PER_SEC; calls++) {
    php_request_shutdown(nullptr);
    php_request_startup();
    call_string_keys();
  }
  printf("%ld\n", calls * CLOCKS_PER_SEC / (clock() - start));
  fflush(stdout);
  _Exit(0);
}

static PHP_MINIT_FUNCTION(request_per_call) {
  zend_compile_file = measure;
  return SUCCESS;
}

zend_module_entry request_per_call_module_entry = {STANDARD_MODULE_HEADER,
                                                   "request_per_call",
                                                   nullptr,
                                                   PHP_MINIT(request_per_call),
                                                   nullptr,
                                                   nullptr,
                                                   nullptr,
                                                   nullptr,
                                                   nullptr,
                                                   STANDARD_MODULE_PROPERTIES};

ZEND_GET_MODULE(request_per_call)
