// Each function is a call or two of Zend's C API, made as an extension would make it.
#include "fuzz/subjects/zend/functions.hpp"

#include <zend_exceptions.h>

#include <map>

#include "fuzz/subjects/zend/values.hpp"

namespace zvfuzz::zend {
namespace {

Session* session = nullptr;
int resource_type = 0;

// The shapes pass the right number of arguments, and numbers where they are due.
zval* argument(zend_execute_data* call, int index) { return ZEND_CALL_ARG(call, index + 1); }
std::size_t number(zend_execute_data* call, int index) {
  return static_cast<std::size_t>(Z_LVAL_P(argument(call, index)));
}

// The array in the by-reference first argument, made from null if need be. Null after a TypeError.
zval* array_argument(zend_execute_data* call) {
  zval* variable = Z_REFVAL_P(argument(call, 0));
  if (Z_TYPE_P(variable) == IS_NULL) array_init(variable);
  if (Z_TYPE_P(variable) == IS_ARRAY) return variable;
  zend_type_error("not an array");
  return nullptr;
}

zend_array* separated(zval* array) {
  SEPARATE_ARRAY(array);
  return Z_ARR_P(array);
}

ZEND_FUNCTION(zv_literal) { make_scalar(session->literal(number(execute_data, 0)), return_value); }
ZEND_FUNCTION(zv_operand) { session->build_operand(number(execute_data, 0), return_value); }

ZEND_FUNCTION(zv_result) {
  session->got_result(argument(execute_data, 0));
  ZVAL_COPY(return_value, argument(execute_data, 0));
}

ZEND_FUNCTION(zv_made) { session->node_made(Z_OBJ_P(argument(execute_data, 0))); }
ZEND_FUNCTION(zv_destruct) { session->node_destructing(Z_OBJ_P(argument(execute_data, 0))); }

ZEND_FUNCTION(zv_on_destruct) {
  const zval* node = argument(execute_data, 0);
  if (summarise(node) != Summary::of_object("Node")) return zend_type_error("not a Node");
  session->node_takes_script(Z_OBJ_P(node));
}

ZEND_FUNCTION(zv_add) {
  zval* array = array_argument(execute_data);
  if (array == nullptr) return;
  zval* key = argument(execute_data, 1);
  zval* value = argument(execute_data, 2);
  if (Z_TYPE_P(key) == IS_ARRAY || Z_TYPE_P(key) == IS_OBJECT) return zend_type_error("not a key");
  zend_string* name = Z_TYPE_P(key) == IS_STRING ? Z_STR_P(key) : nullptr;
  if (Z_TYPE_P(key) == IS_NULL) name = ZSTR_EMPTY_ALLOC();
  auto index = static_cast<zend_ulong>(name == nullptr ? zval_get_long(key) : 0);
  const bool is_index = name == nullptr || ZEND_HANDLE_NUMERIC(name, index);
  zval* added = is_index ? zend_hash_index_add(separated(array), index, value)
                         : zend_hash_add(separated(array), name, value);
  if (added != nullptr) Z_TRY_ADDREF_P(added);
  RETURN_BOOL(added != nullptr);
}

// zend_hash_clean must not run user code, so the values outlive it.
ZEND_FUNCTION(zv_clear) {
  zval* array = array_argument(execute_data);
  if (array == nullptr) return;
  zend_array* table = separated(array);
  zend_array* values = zend_new_array(zend_hash_num_elements(table));
  zval* value = nullptr;
  ZEND_HASH_FOREACH_VAL(table, value) {
    Z_TRY_ADDREF_P(value);
    zend_hash_next_index_insert_new(values, value);
  }
  ZEND_HASH_FOREACH_END();
  zend_hash_clean(table);
  zend_array_destroy(values);
}

ZEND_FUNCTION(zv_reserve) {
  zval* array = array_argument(execute_data);
  if (array == nullptr) return;
  zend_array* table = separated(array);
  const bool as_list = (HT_FLAGS(table) & (HASH_FLAG_PACKED | HASH_FLAG_UNINITIALIZED)) != 0;
  zend_hash_extend(table, static_cast<std::uint32_t>(number(execute_data, 1)), as_list);
}

// A packed table can close its holes only by becoming a hashed one.
ZEND_FUNCTION(zv_compact) {
  zval* array = array_argument(execute_data);
  if (array == nullptr) return;
  zend_array* table = separated(array);
  if ((HT_FLAGS(table) & HASH_FLAG_PACKED) == 0) {
    zend_hash_rehash(table);
  } else if (!HT_IS_WITHOUT_HOLES(table)) {
    zend_hash_packed_to_hash(table);
  }
}

ZEND_FUNCTION(zv_iterate) {
  if (Z_TYPE_P(argument(execute_data, 0)) != IS_ARRAY) return zend_type_error("not an array");
  zend_array* table = Z_ARR_P(argument(execute_data, 0));
  const auto walk = [&](auto start, auto step) {
    HashPosition position = 0;
    start(table, &position);
    for (; const zval* value = zend_hash_get_current_data_ex(table, &position); step(table, &position)) {
      zval key;
      zend_hash_get_current_key_zval_ex(table, &key, &position);
      session->seen->visited = fold(fold(session->seen->visited, summarise(&key)), summarise(value));
      zval_ptr_dtor(&key);
    }
  };
  walk(zend_hash_internal_pointer_reset_ex, zend_hash_move_forward_ex);
  walk(zend_hash_internal_pointer_end_ex, zend_hash_move_backwards_ex);
}

bool is_plain_data(zval* value) {
  if (Z_TYPE_P(value) != IS_ARRAY) return Z_TYPE_P(value) <= IS_STRING;
  zval* element = nullptr;
  ZEND_HASH_FOREACH_VAL(Z_ARR_P(value), element) {
    if (!is_plain_data(element)) return false;
  }
  ZEND_HASH_FOREACH_END();
  return true;
}

// Consumes `string`.
zend_string* intern(zend_string* string) {
  if (ZSTR_IS_INTERNED(string)) return string;
  session->interned_bytes += _ZSTR_STRUCT_SIZE(ZSTR_LEN(string));
  zend_string* interned = zend_string_init_interned(ZSTR_VAL(string), ZSTR_LEN(string), false);
  zend_string_release(string);
  return interned;
}

using FrozenCopies = std::map<const zend_array*, zend_array*>;
void freeze(zval* value, FrozenCopies& copies);

zend_array* frozen_copy(zend_array* source, FrozenCopies& copies) {
  zend_array*& copy = copies[source];
  if (copy != nullptr) return copy;
  copy = zend_array_dup(source);
  // No loop ever stands in a literal.
  for (HashTableIterator& iterator : std::span(EG(ht_iterators), EG(ht_iterators_used))) {
    if (iterator.ht == copy) iterator.ht = reinterpret_cast<zend_array*>(-1);  // as for a freed table
  }
  HT_SET_ITERATORS_COUNT(copy, 0);
  zval* element = nullptr;
  ZEND_HASH_FOREACH_VAL(copy, element) { freeze(element, copies); }
  ZEND_HASH_FOREACH_END();
  if ((HT_FLAGS(copy) & HASH_FLAG_PACKED) == 0) {
    for (Bucket& bucket : std::span(copy->arData, copy->nNumUsed)) {
      if (bucket.key != nullptr) bucket.key = intern(bucket.key);
    }
  }
  HT_FLAGS(copy) |= HASH_FLAG_STATIC_KEYS;
  GC_SET_REFCOUNT(copy, 2);
  GC_ADD_FLAGS(copy, IS_ARRAY_IMMUTABLE);
  session->frozen.push_back(copy);
  return copy;
}

// Replaces plain data by the uncounted form that opcache gives a literal.
void freeze(zval* value, FrozenCopies& copies) {
  if (!Z_REFCOUNTED_P(value)) return;
  if (Z_TYPE_P(value) == IS_STRING) {
    ZVAL_INTERNED_STR(value, intern(Z_STR_P(value)));
    return;
  }
  zend_array* copy = frozen_copy(Z_ARR_P(value), copies);
  zval_ptr_dtor(value);
  ZVAL_ARR(value, copy);
  Z_TYPE_FLAGS_P(value) = 0;
}

ZEND_FUNCTION(zv_intern) {
  const Tracking uncounted(false);
  ZVAL_COPY(return_value, argument(execute_data, 0));
  FrozenCopies copies;
  if (is_plain_data(return_value)) freeze(return_value, copies);
}

ZEND_FUNCTION(zv_addref) {
  zval& holder = session->held[number(execute_data, 0)];
  zval earlier = holder;
  ZVAL_COPY(&holder, argument(execute_data, 1));
  zval_ptr_dtor(&earlier);
}

ZEND_FUNCTION(zv_release) {
  zval& holder = session->held[number(execute_data, 0)];
  if (Z_ISUNDEF(holder)) return;
  // Moving it would not tell the collector, and nor does the VM when it drops a result.
  ZVAL_COPY(return_value, &holder);
  zval_ptr_dtor(&holder);
  ZVAL_UNDEF(&holder);
}

ZEND_FUNCTION(zv_resource) { RETURN_RES(zend_register_resource(session, resource_type)); }

ZEND_FUNCTION(zv_close) {
  const zval* resource = argument(execute_data, 0);
  if (summarise(resource) != Summary::of_resource(true)) return zend_type_error("not an open resource");
  zend_list_close(Z_RES_P(resource));
}

ZEND_BEGIN_ARG_INFO_EX(by_value, 0, 0, 0)
ZEND_END_ARG_INFO()
ZEND_BEGIN_ARG_INFO_EX(changes_array, 0, 0, 1)
ZEND_ARG_INFO(1, array)
ZEND_END_ARG_INFO()

}  // namespace

void make_scalar(const Scalar& literal, zval* return_value) {
  if (literal.kind == Scalar::Kind::null) RETURN_NULL();
  if (literal.kind == Scalar::Kind::integer) RETURN_LONG(literal.integer);
  if (literal.kind == Scalar::Kind::real) RETURN_DOUBLE(literal.real);
  if (literal.kind == Scalar::Kind::boolean) RETURN_BOOL(literal.integer != 0);
  // An empty view may have no address.
  RETURN_STRINGL(literal.text.empty() ? "" : literal.text.data(), literal.text.size());
}

const zend_function_entry* function_table() {
  // clang-format off
  static const zend_function_entry table[] = {
      ZEND_FE(zv_literal, by_value)
      ZEND_FE(zv_operand, by_value)
      ZEND_FE(zv_result, by_value)
      ZEND_FE(zv_made, by_value)
      ZEND_FE(zv_destruct, by_value)
      ZEND_FE(zv_on_destruct, by_value)
      ZEND_FE(zv_add, changes_array)
      ZEND_FE(zv_clear, changes_array)
      ZEND_FE(zv_reserve, changes_array)
      ZEND_FE(zv_compact, changes_array)
      ZEND_FE(zv_iterate, by_value)
      ZEND_FE(zv_intern, by_value)
      ZEND_FE(zv_addref, by_value)
      ZEND_FE(zv_release, by_value)
      ZEND_FE(zv_resource, by_value)
      ZEND_FE(zv_close, by_value)
      ZEND_FE_END};
  // clang-format on
  return table;
}

void register_resource_type(int module_number) {
  const auto close = [](zend_resource* /*resource*/) { ++session->seen->closed_resources; };
  resource_type = zend_register_list_destructors_ex(close, nullptr, "zvfuzz", module_number);
}

void use_session(Session& current) { session = &current; }

void free_frozen_arrays() {
  for (zend_array* array : session->frozen) zend_array_destroy(array);
  session->frozen.clear();
}

}  // namespace zvfuzz::zend
