// Two classes that hold one value out of PHP's sight. BadBox::clear() forgets to release it.
#include "parse.h"

typedef struct {
  zval value;
  zend_object object;
} Box;

static zend_object_handlers box_handlers;

static Box* box_of(zend_object* object) { return (Box*)((char*)object - offsetof(Box, object)); }

static zend_object* make_box(zend_class_entry* type) {
  Box* box = zend_object_alloc(sizeof(Box), type);
  ZVAL_NULL(&box->value);
  zend_object_std_init(&box->object, type);
  box->object.handlers = &box_handlers;
  return &box->object;
}

static void free_box(zend_object* object) {
  zval_ptr_dtor(&box_of(object)->value);
  zend_object_std_dtor(object);
}

static HashTable* show_box(zend_object* object, zval** values, int* count) {
  *values = &box_of(object)->value;
  *count = 1;
  return zend_std_get_properties(object);
}

PHP_METHOD(Box, set) {
  TAKE_ANY;
  zval* value = &box_of(Z_OBJ_P(ZEND_THIS))->value;
  zval earlier = *value;
  ZVAL_COPY(value, input);
  zval_ptr_dtor(&earlier);
  RETURN_COPY(ZEND_THIS);
}

PHP_METHOD(Box, get) { RETURN_COPY(&box_of(Z_OBJ_P(ZEND_THIS))->value); }

PHP_METHOD(Box, clear) { ZVAL_NULL(&box_of(Z_OBJ_P(ZEND_THIS))->value); }

// clang-format off
ZEND_BEGIN_ARG_INFO_EX(one_value, 0, 0, 1)
  ZEND_ARG_INFO(0, value)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(no_value, 0, 0, 0)
ZEND_END_ARG_INFO()

static const zend_function_entry good_methods[] = {
  PHP_ME(Box, set, one_value, ZEND_ACC_PUBLIC)
  PHP_ME(Box, get, no_value, ZEND_ACC_PUBLIC)
  PHP_FE_END
};

static const zend_function_entry bad_methods[] = {
  PHP_ME(Box, set, one_value, ZEND_ACC_PUBLIC)
  PHP_ME(Box, clear, no_value, ZEND_ACC_PUBLIC)
  PHP_FE_END
};
// clang-format on

static void register_boxes(void) {
  zend_class_entry type;
  INIT_CLASS_ENTRY(type, "GoodBox", good_methods);
  zend_register_internal_class(&type)->create_object = make_box;
  INIT_CLASS_ENTRY(type, "BadBox", bad_methods);
  zend_register_internal_class(&type)->create_object = make_box;
  box_handlers = std_object_handlers;
  box_handlers.offset = offsetof(Box, object);
  box_handlers.free_obj = free_box;
  box_handlers.get_gc = show_box;
  box_handlers.clone_obj = nullptr;
}
