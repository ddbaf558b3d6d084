// Walks breadth first from the arguments, then the variables, then the result, so paths name arguments.
#include "fuzz/php/audit/holder_audit.hpp"

#include "fuzz/php/calls/call_table.hpp"

namespace zvfuzz::calls {

void HolderAudit::start(const Callee* callee) {
  callee_ = callee;
  reached_.clear();
  trail_.clear();
  indices_.resize(std::max(indices_.size(), zend::heap().blocks().size()));
  opened_ = 0;
  is_in_result_ = false;
  finding_.reset();
}

std::optional<Finding> HolderAudit::after_call(zend_execute_data* call, const Callee& callee,
                                               const ArgumentAudit& arguments, zval* result,
                                               bool with_variables) {
  start(&callee);
  for (std::uint32_t index = 0; index < ZEND_CALL_NUM_ARGS(call); ++index) {
    hold(ZEND_CALL_ARG(call, index + 1), {.kind = Link::Kind::argument, .number = index});
  }
  if (Z_TYPE(call->This) == IS_OBJECT) {
    const bool owns_this = (ZEND_CALL_INFO(call) & ZEND_CALL_RELEASE_THIS) != 0;
    hold(Z_COUNTED(call->This), IS_OBJECT, {Link::Kind::self}, owns_this ? 1 : 0);
  }
  open_reached();
  for (ArgumentAudit::Pin pin : arguments.pins())
    hold(&pin.value, {.kind = Link::Kind::argument, .number = pin.argument});
  with_variables ? hold_variables() : open_reached();
  is_in_result_ = true;
  hold(result, {Link::Kind::result});
  open_reached();
  return compare_counts(&arguments);
}

std::optional<Finding> HolderAudit::between_calls() {
  start(nullptr);
  hold_variables();
  return compare_counts(nullptr);
}

void HolderAudit::hold_variables() {
  zend_string* name = nullptr;
  zval* value = nullptr;
  ZEND_HASH_FOREACH_STR_KEY_VAL_IND(&EG(symbol_table), name, value) {
    hold(value, {.kind = Link::Kind::variable, .name = name != nullptr ? name : ZSTR_EMPTY_ALLOC()});
  }
  ZEND_HASH_FOREACH_END();
  open_reached();
}

void HolderAudit::hold(zval* value, const Link& link, std::uint32_t counts) {
  const std::uint8_t type = Z_TYPE_P(value);
  if (type < IS_STRING || type > IS_REFERENCE) return;
  zend_refcounted* counted = Z_COUNTED_P(value);
  if (Z_REFCOUNTED_P(value) && type <= IS_ARRAY && !is_freed(counted) &&
      (GC_FLAGS(counted) & GC_IMMUTABLE) != 0) {
    fail(Kind::refcount, "immutable", "marks ", type, link, " as counted, though it is interned or immutable",
         nullptr);
  }
  hold(counted, type, link, Z_REFCOUNTED_P(value) ? counts : 0);
}

void HolderAudit::hold(zend_refcounted* counted, std::uint8_t type, const Link& link, std::uint32_t counts) {
  if (finding_) return;
  if (is_freed(counted)) {
    if (is_in_result_)
      return fail(Kind::use_after_free, "result", "returns ", type, link, " after it was freed", counted);
    return fail(Kind::double_free, topic::release, "releases ", type, link, " without owning a count on it",
                counted);
  }
  if (GC_TYPE(counted) != type) {
    return fail(Kind::broken_invariant, "value", "leaves something that is not ", type, link, " in its place",
                counted);
  }
  // The engine holds its own blocks in ways that this walk cannot see.
  const zend::TrackedHeap::Block* block = zend::heap().find(block_of(counted));
  if (block == nullptr) return;
  const auto number = static_cast<std::uint32_t>(block - zend::heap().blocks().data());
  const std::uint32_t heap_counts = link.kind >= Link::Kind::element ? counts : 0;
  std::uint32_t& index = indices_[number];
  if (index < reached_.size() && reached_[index].block == number) {
    reached_[index].holders += counts;
    reached_[index].heap_holders += heap_counts;
    reached_[index].is_in_result |= is_in_result_;
    return;
  }
  index = static_cast<std::uint32_t>(reached_.size());
  reached_.push_back({counted, type, counts, heap_counts, number, is_in_result_});
  trail_.push_back(link);
  if (type != IS_STRING) return;
  const auto* string = reinterpret_cast<const zend_string*>(counted);
  if (string->len >= block->size - _ZSTR_HEADER_SIZE) {
    fail(Kind::overflow, "length", "gives ", type, link, " a length past its block", counted);
  } else if (const char* bytes = string->val; bytes[string->len] != '\0') {
    fail(Kind::broken_invariant, "unterminated", "leaves ", type, link, " without a closing NUL", counted);
  }
}

void HolderAudit::open_reached() {
  for (; opened_ < reached_.size() && !finding_; ++opened_) {
    const Reached each = reached_[opened_];
    const auto self = static_cast<std::uint32_t>(opened_);
    if (each.type == IS_ARRAY) open(reinterpret_cast<zend_array*>(each.counted), self);
    if (each.type == IS_OBJECT) open(reinterpret_cast<zend_object*>(each.counted), self);
    if (each.type == IS_REFERENCE) {
      hold(&reinterpret_cast<zend_reference*>(each.counted)->val, {Link::Kind::referent, self});
    }
  }
}

void HolderAudit::open(zend_array* table, std::uint32_t self) {
  // With another destructor, the table need not own its values.
  if (table->pDestructor != ZVAL_PTR_DTOR) return;
  zend_ulong index = 0;
  zend_string* key = nullptr;
  zval* value = nullptr;
  ZEND_HASH_FOREACH_KEY_VAL(table, index, key, value) {
    if (key != nullptr && (is_freed(key) || !ZSTR_IS_INTERNED(key))) {
      hold(reinterpret_cast<zend_refcounted*>(key), IS_STRING, {Link::Kind::key, self, key}, 1);
    }
    hold(value, {Link::Kind::element, self, key, index});
  }
  ZEND_HASH_FOREACH_END();
}

void HolderAudit::open(zend_object* object, std::uint32_t self) {
  zval* slots = object->properties_table;
  for (int number = 0; number < object->ce->default_properties_count; ++number) {
    hold(&slots[number], {Link::Kind::slot, self, object->ce->name, static_cast<zend_ulong>(number)});
  }
  if (object->properties != nullptr) {
    hold(reinterpret_cast<zend_refcounted*>(object->properties), IS_ARRAY, {Link::Kind::properties, self}, 1);
  }
}

void HolderAudit::fail(Kind kind, std::string_view about, const char* before, std::uint8_t type,
                       const Link& link, const char* after, const void* block) {
  if (finding_) return;
  trail_.push_back(link);
  finding_ = {.kind = kind,
              .topic = std::string(about),
              .message = before + describe(type, path_of(trail_, trail_.size() - 1, callee_)) + after,
              .block = reinterpret_cast<std::uintptr_t>(block)};
}

std::optional<Finding> HolderAudit::compare_counts(const ArgumentAudit* arguments) {
  for (std::size_t index = 0; index < reached_.size() && !finding_; ++index) {
    const Reached& each = reached_[index];
    if (GC_REFCOUNT(each.counted) >= each.holders || (GC_FLAGS(each.counted) & GC_IMMUTABLE) != 0) continue;
    const Link link = trail_[index];
    if (arguments != nullptr && arguments->has_lost_counts(each.counted)) {
      fail(Kind::double_free, topic::release, "releases ", each.type, link, " without owning a count on it",
           each.counted);
    } else {
      fail(Kind::refcount, "missing-addref", each.is_in_result ? "returns " : "stores ", each.type, link,
           " without an addref", each.counted);
    }
  }
  return finding_;
}

}  // namespace zvfuzz::calls
