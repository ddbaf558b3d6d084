// Mistakes whose harm shows only in a later call, which is correct and must not be blamed.
#include "parse.h"

static const char* label;

PHP_FUNCTION(bad_set_label) {
  TAKE_STRING;
  label = ZSTR_VAL(input);
  RETURN_LONG(0);
}

PHP_FUNCTION(good_label) { RETURN_STRING(label != nullptr ? label : ""); }

// Released at the end of the request, but not cleared.
static zend_string* stale;

PHP_FUNCTION(bad_stale) {
  TAKE_STRING;
  if (stale != nullptr) zend_string_release(stale);
  stale = zend_string_copy(input);
  RETURN_LONG(0);
}

typedef struct {
  char* name;
  zend_string* text;
  zend_object object;
} Note;

static zend_object_handlers note_handlers;

static Note* note_of(zend_object* object) { return (Note*)((char*)object - offsetof(Note, object)); }

static zend_object* make_note(zend_class_entry* type) {
  Note* note = zend_object_alloc(sizeof(Note), type);
  note->text = ZSTR_EMPTY_ALLOC();
  zend_object_std_init(&note->object, type);
  note->object.handlers = &note_handlers;
  return &note->object;
}

// It forgets the name, so every Note leaks. That must not hide the leak in badLength().
static void free_note(zend_object* object) {
  zend_string_release(note_of(object)->text);
  zend_object_std_dtor(object);
}

PHP_METHOD(Note, __construct) { note_of(Z_OBJ_P(ZEND_THIS))->name = estrdup("untitled"); }

PHP_METHOD(Note, badWrite) {
  TAKE_STRING;
  zend_string_release(note_of(Z_OBJ_P(ZEND_THIS))->text);
  note_of(Z_OBJ_P(ZEND_THIS))->text = input;
}

PHP_METHOD(Note, read) { RETURN_STR_COPY(note_of(Z_OBJ_P(ZEND_THIS))->text); }

PHP_METHOD(Note, badLength) { RETURN_LONG(strlen(estrdup(ZSTR_VAL(note_of(Z_OBJ_P(ZEND_THIS))->text)))); }

// clang-format off
static const zend_function_entry note_methods[] = {
  PHP_ME(Note, __construct, no_value, ZEND_ACC_PUBLIC)
  PHP_ME(Note, badWrite, one_value, ZEND_ACC_PUBLIC)
  PHP_ME(Note, read, no_value, ZEND_ACC_PUBLIC)
  PHP_ME(Note, badLength, no_value, ZEND_ACC_PUBLIC)
  PHP_FE_END
};
// clang-format on

static void register_note(void) {
  zend_class_entry type;
  INIT_CLASS_ENTRY(type, "Note", note_methods);
  zend_register_internal_class(&type)->create_object = make_note;
  note_handlers = std_object_handlers;
  note_handlers.offset = offsetof(Note, object);
  note_handlers.free_obj = free_note;
  note_handlers.clone_obj = nullptr;
}
