// The benchmark's adapter for the Zend engine: for each job, the fastest idiom of its C API. It may assume
// that a key is new, that a value has the expected type and that an array is not shared.
#include <php.h>
#include <zend_smart_str.h>

#include "job_workloads.hpp"

namespace bench {
namespace {

// Moves like a pointer and releases at the end of its scope, as hand-written C would.
template <class T, void (*release)(T*)>
class Owner {
 public:
  explicit Owner(T* pointer = nullptr) : pointer_(pointer) {}
  Owner(Owner&& other) noexcept : pointer_(other.take()) {}
  ~Owner() {
    if (pointer_ != nullptr) release(pointer_);
  }
  T* get() const { return pointer_; }
  T* take() { return std::exchange(pointer_, nullptr); }

 private:
  T* pointer_;
};

void release_string(zend_string* string) { zend_string_release_ex(string, false); }

zval cell(std::int64_t number) {
  zval value;
  ZVAL_LONG(&value, number);
  return value;
}

int compare_stably(Bucket* left, Bucket* right) {
  int order = 0;
  if (Z_TYPE(left->val) == IS_LONG && Z_TYPE(right->val) == IS_LONG) {
    order = ZEND_THREEWAY_COMPARE(Z_LVAL(left->val), Z_LVAL(right->val));
  } else {
    order = zend_compare(&left->val, &right->val);
  }
  return order != 0 ? order : ZEND_THREEWAY_COMPARE(Z_EXTRA(left->val), Z_EXTRA(right->val));
}

zend_class_entry* declare_node_class() {
  zend_class_entry entry;
  INIT_CLASS_ENTRY(entry, "BenchmarkNode", nullptr);
  zend_class_entry* declared = zend_register_internal_class(&entry);
  for (const std::string_view name : {"other", "id", "name"}) {
    zend_declare_property_null(declared, name.data(), name.size(), ZEND_ACC_PUBLIC);
  }
  return declared;
}

zend_class_entry* node_class = nullptr;
zend_function* array_merge_function = nullptr;

// An adapter must add no call of its own.
#pragma clang attribute push([[gnu::always_inline]], apply_to = function)

struct Zend {
  static constexpr const char* name = "zend";

  struct Array : Owner<zend_array, zend_array_release> {
    explicit Array(zend_array* table) : Owner(table) {}
    Array() : Owner(zend_new_array(0)) {}
  };
  template <class Key>
  using Map = Array;
  using String = Owner<zend_string, release_string>;
  using Interned = zend_string*;
  using Object = Owner<zend_object, zend_object_release>;

  static String string(std::string_view text) {
    return String(zend_string_init(text.data(), text.size(), false));
  }
  static Interned intern(std::string_view text) {
    return zend_string_init_interned(text.data(), text.size(), false);
  }
  static std::string_view view(const String& text) { return {ZSTR_VAL(text.get()), ZSTR_LEN(text.get())}; }
  static String join(std::span<const std::string_view> pieces) {
    smart_str buffer{};
    for (const std::string_view piece : pieces) smart_str_appendl(&buffer, piece.data(), piece.size());
    smart_str_0(&buffer);
    return String(buffer.s);
  }

  static std::size_t size(const Array& array) { return zend_hash_num_elements(array.get()); }
  static std::uint64_t sum(const Array& array) {
    std::uint64_t total = 0;
    zval* value = nullptr;
    if (HT_IS_PACKED(array.get())) {
      ZEND_HASH_PACKED_FOREACH_VAL(array.get(), value) { total += Z_LVAL_P(value); }
      ZEND_HASH_FOREACH_END();
    } else {
      ZEND_HASH_MAP_FOREACH_VAL(array.get(), value) { total += Z_LVAL_P(value); }
      ZEND_HASH_FOREACH_END();
    }
    return total;
  }

  template <class T>
  static void append(Array& list, T item) {
    zval value = consume(std::move(item));
    zend_hash_next_index_insert_new(list.get(), &value);
  }
  static std::int64_t get_index(const Array& list, std::int64_t index) {
    zval* value = nullptr;
    ZEND_HASH_INDEX_FIND(list.get(), index, value, missing);
    return Z_LVAL_P(value);
  missing:
    return 0;
  }
  // array_shift renumbers every element, so a queue in Zend deletes its lowest key instead.
  static std::int64_t take_first(Array& list) {
    const zend_long key = list.get()->nNextFreeElement - zend_hash_num_elements(list.get());
    const std::int64_t first = get_index(list, key);
    zend_hash_index_del(list.get(), key);
    return first;
  }

  static void add(Array& map, std::int64_t key, std::int64_t number) {
    zval value = cell(number);
    zend_hash_index_add_new(map.get(), key, &value);
  }
  template <class T>
  static void add(Array& map, Interned key, T item) {
    zval value = consume(std::move(item));
    zend_hash_add_new(map.get(), key, &value);
  }
  static void add(Array& map, std::string_view key, std::int64_t number) {
    zval value = cell(number);
    zend_hash_str_add_new(map.get(), key.data(), key.size(), &value);
  }
  static void set(Array& map, std::int64_t key, std::int64_t number) {
    zval value = cell(number);
    zend_hash_index_update(map.get(), key, &value);
  }
  static void set(Array& map, std::string_view key, std::int64_t number) {
    zval value = cell(number);
    zend_hash_str_update(map.get(), key.data(), key.size(), &value);
  }

  static std::int64_t get(const Array& map, std::int64_t key) { return get_index(map, key); }
  static std::int64_t get(const Array& map, Interned key) {
    return number_in(zend_hash_find_known_hash(map.get(), key));
  }
  static std::int64_t get(const Array& map, std::string_view key) {
    return number_in(zend_hash_str_find(map.get(), key.data(), key.size()));
  }

  static bool erase(Array& map, std::int64_t key) { return zend_hash_index_del(map.get(), key) == SUCCESS; }
  static bool erase(Array& map, Interned key) { return zend_hash_del(map.get(), key) == SUCCESS; }
  static bool erase(Array& map, std::string_view key) {
    return zend_hash_str_del(map.get(), key.data(), key.size()) == SUCCESS;
  }

  static Array separated_copy(const Array& array) { return Array(zend_array_dup(array.get())); }
  static void sort(Array& array) { zend_hash_sort(array.get(), compare_stably, true); }
  static void asort(Array& array) { zend_hash_sort(array.get(), compare_stably, false); }
  static std::string_view first_string(const Array& map) {
    const zval& first = map.get()->arData[0].val;
    return {Z_STRVAL(first), Z_STRLEN(first)};
  }
  static bool equal(const Array& left, const Array& right) {
    return zend_compare_symbol_tables(left.get(), right.get()) == 0;
  }
  // array_merge() itself has fast paths that the exported php_array_merge lacks.
  static Array merge(const Array& left, const Array& right) {
    zend_execute_data* call =
        zend_vm_stack_push_call_frame(ZEND_CALL_TOP_FUNCTION, array_merge_function, 2, nullptr);
    ZVAL_ARR(ZEND_CALL_ARG(call, 1), left.get());
    ZVAL_ARR(ZEND_CALL_ARG(call, 2), right.get());
    // As a script's arguments would be, or the function may take one for a temporary and extend it.
    GC_ADDREF(left.get());
    GC_ADDREF(right.get());
    zval result;
    array_merge_function->internal_function.handler(call, &result);
    GC_DELREF(left.get());
    GC_DELREF(right.get());
    zend_vm_stack_free_call_frame(call);
    return Array(Z_ARR(result));
  }

  static void increment(Array& counts, std::string_view word) {
    zval* count = zend_hash_str_find(counts.get(), word.data(), word.size());
    if (count != nullptr) {
      ++Z_LVAL_P(count);
    } else {
      add(counts, word, 1);
    }
  }
  static void add_to_group(Array& groups, const Array& record, Interned field) {
    zval* group = zend_hash_lookup(groups.get(), Z_STR_P(zend_hash_find_known_hash(record.get(), field)));
    if (Z_TYPE_P(group) == IS_NULL) array_init(group);
    zval shared;
    ZVAL_ARR(&shared, record.get());
    Z_ADDREF(shared);
    zend_hash_next_index_insert_new(Z_ARR_P(group), &shared);
  }

  static void* allocate(std::size_t size) { return emalloc(size); }
  static void free(void* block) { efree(block); }
  static std::size_t memory_in_use() { return zend_memory_usage(false); }

  static Object object() {
    zval value;
    object_init_ex(&value, node_class);
    return Object(Z_OBJ(value));
  }
  static void link(Object& from, const Object& to) { ZVAL_OBJ_COPY(OBJ_PROP_NUM(from.get(), 0), to.get()); }
  static void collect_cycles() { gc_collect_cycles(); }

 private:
  static std::int64_t number_in(const zval* value) { return value != nullptr ? Z_LVAL_P(value) : 0; }

  static zval consume(std::int64_t number) { return cell(number); }
  static zval consume(String text) {
    zval value;
    ZVAL_NEW_STR(&value, text.take());
    return value;
  }
  static zval consume(Array array) {
    zval value;
    ZVAL_ARR(&value, array.take());
    return value;
  }
};

#pragma clang attribute pop

// zv_benchmark(string ...$arguments): never
void run_benchmark(zend_execute_data* execute_data, zval* /*return_value*/) {
  std::vector<std::string> arguments;
  for (std::uint32_t i = 1; i <= ZEND_NUM_ARGS(); ++i) {
    arguments.emplace_back(Z_STRVAL_P(ZEND_CALL_ARG(execute_data, i)));
  }
  array_merge_function =
      static_cast<zend_function*>(zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("array_merge")));
  run_beside_zv(add_all_rows<Zend>, std::move(arguments));
}

zend_result start_module(int /*type*/, int /*module_number*/) {
  node_class = declare_node_class();
  return SUCCESS;
}

ZEND_BEGIN_ARG_INFO_EX(benchmark_arguments, 0, 0, 0)
ZEND_ARG_VARIADIC_INFO(0, arguments)
ZEND_END_ARG_INFO()

const zend_function_entry functions[] = {ZEND_NAMED_FE(zv_benchmark, run_benchmark, benchmark_arguments)
                                             ZEND_FE_END};

zend_module_entry benchmark_module_entry = {STANDARD_MODULE_HEADER,
                                            "zv_benchmark",
                                            functions,
                                            start_module,
                                            nullptr,
                                            nullptr,
                                            nullptr,
                                            nullptr,
                                            nullptr,
                                            STANDARD_MODULE_PROPERTIES};

}  // namespace
}  // namespace bench

extern "C" [[gnu::visibility("default")]] zend_module_entry* get_module() {
  return &bench::benchmark_module_entry;
}
