// Digests each string and array before the call, and again after it. Objects and references may change
// inside.
#include "fuzz/php/audit/argument_audit.hpp"

#include "fuzz/php/calls/call_table.hpp"

namespace zvfuzz::calls {
namespace {

std::uint64_t mix(std::uint64_t digest, std::uint64_t more) {
  digest = (digest ^ more) * 0x9e3779b97f4a7c15;
  return digest ^ (digest >> 29);
}

bool is_immutable(const zend_refcounted* counted) { return (GC_FLAGS(counted) & GC_IMMUTABLE) != 0; }

}  // namespace

ArgumentAudit::Contents ArgumentAudit::contents_of(zend_refcounted* counted, std::uint8_t type) {
  if (type == IS_STRING) {
    const std::string_view text = zend::view(reinterpret_cast<zend_string*>(counted));
    return {text.size(), std::hash<std::string_view>()(text)};
  }
  Contents contents{.is_guarded = (type == IS_ARRAY || type == IS_OBJECT) && GC_IS_RECURSIVE(counted)};
  if (type != IS_ARRAY) return contents;
  auto* table = reinterpret_cast<zend_array*>(counted);
  contents.size = table->nNumOfElements;
  contents.next_key = table->nNextFreeElement;
  const zval* current = zend_hash_get_current_data(table);
  zend_ulong index = 0;
  zend_string* key = nullptr;
  zval* value = nullptr;
  std::uint32_t position = 0;
  ZEND_HASH_FOREACH_KEY_VAL(table, index, key, value) {
    if (++position; value == current) contents.pointer = position;
    contents.digest = mix(contents.digest, key != nullptr ? reinterpret_cast<std::uintptr_t>(key) : index);
    contents.digest = mix(contents.digest, Z_TYPE_P(value));
    if (Z_TYPE_P(value) > IS_TRUE)
      contents.digest = mix(contents.digest, static_cast<std::uint64_t>(Z_LVAL_P(value)));
  }
  ZEND_HASH_FOREACH_END();
  return contents;
}

void ArgumentAudit::before(zend_execute_data* call, const Callee& callee) {
  callee_ = &callee;
  pins_.clear();
  watched_.clear();
  trail_.clear();
  for (std::uint32_t index = 0; index < ZEND_CALL_NUM_ARGS(call); ++index) {
    zval* argument = ZEND_CALL_ARG(call, index + 1);
    const Link link{.kind = Link::Kind::argument, .number = index};
    if (Z_REFCOUNTED_P(argument)) {
      Z_ADDREF_P(argument);
      pins_.push_back({*argument, index});
    }
    watch(argument, link, true, index);
    if (Z_ISREF_P(argument)) watch(Z_REFVAL_P(argument), link, false, index);
  }
  if (Z_TYPE(call->This) == IS_OBJECT) watch(&call->This, {Link::Kind::self}, true, 0);
}

// Under a by-reference argument, only what is shared must stay as it is: the callee has to separate that.
void ArgumentAudit::watch(zval* value, const Link& link, bool is_constant, std::uint32_t argument) {
  const std::uint8_t type = Z_TYPE_P(value);
  if (type < IS_STRING || type > IS_REFERENCE || are_large() || is_freed(Z_COUNTED_P(value))) return;
  zend_refcounted* counted = Z_COUNTED_P(value);
  if (!is_constant && type <= IS_ARRAY && (is_immutable(counted) || GC_REFCOUNT(counted) > 1)) {
    is_constant = true;
    if (!is_immutable(counted)) {
      GC_ADDREF(counted);
      pins_.push_back({*value, argument});
    }
  }
  const auto self = static_cast<std::uint32_t>(watched_.size());
  watched_.push_back({counted, type, is_constant, GC_REFCOUNT(counted), contents_of(counted, type)});
  trail_.push_back(link);
  if (type != IS_ARRAY) return;
  zend_ulong index = 0;
  zend_string* key = nullptr;
  zval* element = nullptr;
  ZEND_HASH_FOREACH_KEY_VAL(Z_ARR_P(value), index, key, element) {
    if (key != nullptr && !is_freed(key)) {
      zval name;
      ZVAL_STR(&name, key);
      watch(&name, {Link::Kind::key, self, key}, is_constant, argument);
    }
    watch(element, {Link::Kind::element, self, key, index}, is_constant, argument);
  }
  ZEND_HASH_FOREACH_END();
}

const char* ArgumentAudit::change_in(const Watched& watched) const {
  const Contents& before = watched.contents;
  const bool is_resized =
      watched.type == IS_STRING && reinterpret_cast<zend_string*>(watched.counted)->len != before.size;
  if (is_resized) return "changes ";
  const Contents now = contents_of(watched.counted, watched.type);
  if (now.size != before.size || now.digest != before.digest) return "changes ";
  if (now.pointer != before.pointer) return "moves the internal pointer of ";
  if (now.next_key != before.next_key) return "changes the next key of ";
  if (now.is_guarded != before.is_guarded) return "leaves the recursion guard set on ";
  const bool is_counted_wrongly = watched.type == IS_ARRAY && is_immutable(watched.counted) &&
                                  GC_REFCOUNT(watched.counted) != watched.refcount;
  return is_counted_wrongly ? "writes to the refcount, which is immutable, of " : nullptr;
}

std::optional<Finding> ArgumentAudit::check() const {
  for (std::size_t index = 0; index < watched_.size(); ++index) {
    const Watched& watched = watched_[index];
    // The count of holders explains a freed one.
    const char* change = watched.is_constant && !is_freed(watched.counted) ? change_in(watched) : nullptr;
    if (change == nullptr) continue;
    return Finding{.kind = Kind::mismatch,
                   .topic = std::string(topic::argument),
                   .message = change + describe(watched.type, path_of(trail_, index, callee_)) +
                              ", which its caller still uses"};
  }
  return std::nullopt;
}

void ArgumentAudit::release_pins() {
  for (Pin& pin : pins_) zval_ptr_dtor(&pin.value);
  pins_.clear();
}

bool ArgumentAudit::has_lost_counts(const zend_refcounted* counted) const {
  return std::ranges::any_of(watched_, [&](const Watched& watched) {
    return watched.counted == counted && GC_REFCOUNT(counted) < watched.refcount;
  });
}

void ArgumentAudit::name_retained(Names& names) const {
  for (std::size_t index = watched_.size(); index-- > 0;) {
    const Watched& watched = watched_[index];
    if (is_freed(watched.counted) || GC_REFCOUNT(watched.counted) <= watched.refcount) continue;
    names[block_of(watched.counted)] = {callee_, describe(watched.type, path_of(trail_, index, callee_))};
  }
}

}  // namespace zvfuzz::calls
