// Cursors, and the marks that hold their positions in arrays.
#include <zv/cursor.hpp>

#include "storage.hpp"

namespace zv {

using namespace detail;

namespace {

using ReservedMark = Reserved<Mark, BlockKind::Storage>;

Mark* add_mark(ReservedMark& memory, ArrayData& array, const Cursor* cursor,
               std::uint32_t position) noexcept {
  array.set_flags(flag::marked);
  return state.marks = new (memory.keep()) Mark{state.marks, &array, cursor, position, false};
}

Mark* find_mark(const ArrayData* array, const Cursor* cursor) noexcept {
  Mark* mark = state.marks;
  while (mark != nullptr && (mark->array != array || mark->cursor != cursor)) mark = mark->next;
  return mark;
}

template <class Predicate>
void drop_marks_if(Predicate is_dropped) noexcept {
  for (Mark** link = &state.marks; *link != nullptr;) {
    Mark* mark = *link;
    if (is_dropped(*mark)) {
      mark->array->clear_flags(flag::marked);
      *link = mark->next;
      free_block(mark, class_of(sizeof(Mark)));
    } else {
      link = &mark->next;
    }
  }
  for (Mark* mark = state.marks; mark != nullptr; mark = mark->next) mark->array->set_flags(flag::marked);
}

}  // namespace

void detail::drop_marks(ArrayData& array) noexcept {
  drop_marks_if([&array](const Mark& mark) { return mark.array == &array; });
}

void detail::copy_marks(const ArrayData& source, ArrayData& copy) {
  try {
    for (const Mark* mark = state.marks; mark != nullptr; mark = mark->next) {
      if (mark->array != &source) continue;
      ReservedMark memory;
      add_mark(memory, copy, mark->cursor, mark->position);
    }
  } catch (const OutOfMemory&) {
    drop_marks(copy);
    throw;
  }
}

Value Value::make_reference() {
  ReservedReference memory(!is_reference());
  wrap_in_reference(*this, memory);
  return *this;
}

Cursor::Cursor(Value& variable) {
  if (!variable.deref().is_array()) throw Error(ErrorKind::TypeError, "A cursor needs an array");
  ReservedReference reference(!variable.is_reference());
  ReservedMark mark;
  Array& array = variable.deref().as_array();
  array.separate();
  add_mark(mark, *array.block(), this, 0)->is_home = true;
  wrap_in_reference(variable, reference);
  variable_ = variable;
}

Cursor::~Cursor() {
  drop_marks_if([this](const Mark& mark) { return mark.cursor == this; });
}

std::optional<Value> Cursor::next() {
  if (!variable_.deref().is_array()) return std::nullopt;
  Array& handle = variable_.deref().as_array();
  const Mark* known = find_mark(handle.block(), this);
  const std::uint32_t slot =
      handle.block()->skip_holes(known != nullptr ? known->position : handle.block()->pointer);
  const bool at_end = slot == handle.block()->used;
  // Even an element that is a reference now may not be one after separation.
  ReservedReference reference(!at_end);
  ReservedMark new_mark(known == nullptr);
  handle.separate();

  ArrayData& array = *handle.block();
  Mark* mark = known != nullptr ? find_mark(&array, this) : add_mark(new_mark, array, this, slot);
  if (!mark->is_home) {
    mark->is_home = true;
    drop_marks_if([this, mark](const Mark& other) { return other.cursor == this && &other != mark; });
  }
  if (at_end) return std::nullopt;

  mark->position = slot + 1;
  array.set_flags(flag::for_element(Type::Reference));
  wrap_in_reference(array.value_at(slot), reference);
  const Key key = array.key_at(slot);
  Value owned_key = key.is_int() ? Value(key.integer()) : Value(key.string());
  element_ = array.value_at(slot);
  return owned_key;
}

}  // namespace zv
