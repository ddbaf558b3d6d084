// Each declares `input`, and parses the function's one argument into it.
#pragma once

#define TAKE(type, format) \
  type input;              \
  if (zend_parse_parameters(ZEND_NUM_ARGS(), format, &input) == FAILURE) return
#define TAKE_STRING TAKE(zend_string*, "S")
#define TAKE_ARRAY TAKE(HashTable*, "h")
#define TAKE_INT TAKE(zend_long, "l")
#define TAKE_ANY TAKE(zval*, "z")
