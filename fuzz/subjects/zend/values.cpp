// Reads zvals, tables and objects, and checks the invariants of each.
#include "fuzz/subjects/zend/values.hpp"

namespace zvfuzz::zend {
namespace {

bool is_packed(const zend_array* table) { return (HT_FLAGS(table) & HASH_FLAG_PACKED) != 0; }

struct TableSlot {
  const zval* value;
  zend_string* name;  // null for an integer key
  zend_ulong index;
};

TableSlot slot_at(const zend_array* table, std::uint32_t position) {
#if PHP_VERSION_ID >= 80200
  if (is_packed(table)) return {&table->arPacked[position], nullptr, position};
#endif
  const Bucket& bucket = table->arData[position];
  return {&bucket.val, bucket.key, bucket.h};
}

// An object's table lists its declared properties too, as pointers into the object.
bool is_element(const zval* value) { return !Z_ISUNDEF_P(value) && Z_TYPE_P(value) != IS_INDIRECT; }

bool has_elements(const zend_array* table) {
  for (std::uint32_t position = 0; position < table->nNumUsed; ++position) {
    if (is_element(slot_at(table, position).value)) return true;
  }
  return false;
}

std::string_view broken_slot(const zend_array* table, const TableSlot& slot) {
  const zval* found =
      slot.name != nullptr ? zend_hash_find(table, slot.name) : zend_hash_index_find(table, slot.index);
  if (found != slot.value) return "an element is not found by its key";
  if (slot.name != nullptr && !ZSTR_IS_INTERNED(slot.name) && HT_HAS_STATIC_KEYS_ONLY(table)) {
    return "a table that claims to have no counted key has one";
  }
  return {};
}

void describe_table(const zend_array* table, BlockFacts& facts, HeapReport& report) {
  if (table->nNumUsed > table->nTableSize) {
    facts.broken = "a table uses more slots than it has";
    return;
  }
  std::uint32_t count = 0;
  for (std::uint32_t position = 0; position < table->nNumUsed; ++position) {
    const TableSlot slot = slot_at(table, position);
    if (Z_ISUNDEF_P(slot.value)) continue;
    ++count;
    if (facts.broken.empty()) facts.broken = broken_slot(table, slot);
    if (!is_element(slot.value)) continue;
    if (position < table->nInternalPointer) ++facts.pointer;
    report.entry(slot.name != nullptr ? Cell::of_block(Type::string, slot.name)
                                      : Cell::of_integer(static_cast<std::int64_t>(slot.index)),
                 cell_of(slot.value));
  }
  if (count != table->nNumOfElements) facts.broken = "a table's count is not the number of its elements";
  facts.next_key = table->nNextFreeElement == ZEND_LONG_MIN ? 0 : table->nNextFreeElement;
}

void describe_object(const zend_object* object, BlockFacts& facts, HeapReport& report) {
  facts.text = view(object->ce->name);
  const zval* slots = object->properties_table;
  const int declared = object->ce->default_properties_count;
  for (int slot = 0, number = 0; slot < declared; ++slot) {
    // Older versions leave a slot unused for each property that a subclass declares again.
    if (object->ce->properties_info_table[slot] == nullptr) continue;
    report.entry(Cell::of_integer(number++), cell_of(&slots[slot]));
  }
  if (const zend_array* table = object->properties) {
    report.entry(has_elements(table) ? Cell::null() : Cell{}, Cell::of_block(Type::array, table));
  }
  // The names for which __get is or was running.
  if ((object->ce->ce_flags & ZEND_ACC_USE_GUARDS) != 0) report.entry({}, cell_of(&slots[declared]));
}

void describe_string(const zend_string* string, BlockFacts& facts) {
  facts.text = view(string);
  const char* bytes = ZSTR_VAL(string);
  if (bytes[ZSTR_LEN(string)] != '\0') facts.broken = "a string does not end in NUL";
  if (ZSTR_H(string) != 0 && ZSTR_H(string) != zend_hash_func(bytes, ZSTR_LEN(string))) {
    facts.broken = "a string's cached hash is stale";
  }
}

}  // namespace

Cell cell_of(const zval* value) {
  switch (Z_TYPE_P(value)) {
    case IS_NULL:
      return Cell::null();
    case IS_FALSE:
    case IS_TRUE:
      return Cell::of_bool(Z_TYPE_P(value) == IS_TRUE);
    case IS_LONG:
      return Cell::of_integer(Z_LVAL_P(value));
    case IS_DOUBLE:
      return Cell::of_real(Z_DVAL_P(value));
    case IS_STRING:
      return Cell::of_block(Type::string, Z_STR_P(value));
    case IS_ARRAY:
      return Cell::of_block(Type::array, Z_ARR_P(value));
    case IS_OBJECT:
      return Cell::of_block(Type::object, Z_OBJ_P(value));
    case IS_RESOURCE:
      return Cell::of_block(Type::resource, Z_RES_P(value));
    case IS_REFERENCE:
      return Cell::of_block(Type::reference, Z_REF_P(value));
    default:
      return {};
  }
}

Summary summarise(const zval* value) {
  ZVAL_DEREF(value);
  switch (Z_TYPE_P(value)) {
    case IS_STRING:
      return Summary::of_string(view(Z_STR_P(value)));
    case IS_ARRAY:
      return Summary::of_array(zend_hash_num_elements(Z_ARR_P(value)));
    case IS_OBJECT:
      return Summary::of_object(view(Z_OBJCE_P(value)->name));
    case IS_RESOURCE:
      return Summary::of_resource(Z_RES_TYPE_P(value) >= 0);
    default:
      return Summary::of_scalar(cell_of(value));
  }
}

TableState table_state(const zend_array* table) {
  enum Form : std::uint8_t { unallocated = 1, packed, hashed };
  const bool allocated = (HT_FLAGS(table) & HASH_FLAG_UNINITIALIZED) == 0;
  return {.count = table->nNumOfElements,
          .holes = table->nNumUsed - table->nNumOfElements,
          .capacity = allocated ? table->nTableSize : 0,
          .form = !allocated ? unallocated : (is_packed(table) ? packed : hashed),
          .shared = GC_REFCOUNT(table) > 1,
          .has_cursors = HT_HAS_ITERATORS(table),
          .pointer_moved = table->nInternalPointer != 0,
          .pointer_at_end = table->nInternalPointer >= table->nNumUsed};
}

BlockFacts describe(Cell block, HeapReport& report) {
  BlockFacts facts;
  const TrackedHeap::Block* tracked = heap().find(block.block<void>());
  if (block.is(Type::memory)) {
    facts.size = tracked->size;
    return facts;
  }
  if (tracked != nullptr && !tracked->live) return {.refcount = 0, .text = "?"};
  report.live_block(block);
  // The engine holds its own blocks, such as literals, in ways that the audit cannot see.
  const auto* counted = block.block<zend_refcounted>();
  const bool immutable = (GC_FLAGS(counted) & GC_IMMUTABLE) != 0;
  if (tracked != nullptr && !immutable) facts.refcount = GC_REFCOUNT(counted);

  if (block.is(Type::string)) describe_string(block.block<zend_string>(), facts);
  if (block.is(Type::array)) describe_table(block.block<zend_array>(), facts, report);
  if (block.is(Type::object)) describe_object(block.block<zend_object>(), facts, report);
  if (block.is(Type::resource)) facts.open = block.block<zend_resource>()->type >= 0;
  if (block.is(Type::reference)) report.entry(Cell::null(), cell_of(&block.block<zend_reference>()->val));
  return facts;
}

bool is_array_block(const TrackedHeap::Block& block) {
  const auto* table = reinterpret_cast<const zend_array*>(block.address);
  return block.size == sizeof(zend_array) && GC_TYPE(table) == IS_ARRAY &&
         table->pDestructor == ZVAL_PTR_DTOR;
}

}  // namespace zvfuzz::zend
