// Freeing a value and all that it alone holds: depth first and in order, with no recursion and no
// allocation. A container being emptied keeps its own progress, and a link to the one that held it.
#include <zv/resource.hpp>

#include "storage.hpp"

namespace zv::detail {
namespace {

// Gives up a count. Returns the block if that was its last and there is more to do than to free it.
[[gnu::always_inline]] inline Counted* drop(Counted* block) noexcept {
  if (block->refcount != 1) {
    block->release();
  } else if (block->type() == Type::String) {
    free_string(block);
  } else {
    return block;
  }
  return nullptr;
}

[[gnu::always_inline]] inline Counted* drop(const Value& value) noexcept {
  return value.is_counted() ? drop(value.raw().payload.counted) : nullptr;
}

[[gnu::always_inline]] inline void free_array(ArrayData* array) noexcept {
  free_storage(*array);
  free_block(array, class_of(sizeof(ArrayData)));
}

// Freeing a string runs no code, so the keys can all go first.
void drop_keys(const ArrayData& array) noexcept {
  for (const Entry& entry : std::span(array.entries(), array.used))
    if (entry.has_string_key()) release_string(entry.string);
}

// Each begin() and resume() returns the next block to die, or null.
class Teardown {
 public:
  void run(Counted* dying) noexcept {
    for (;;) {
      while (dying != nullptr) dying = begin(dying);
      if (innermost_ == nullptr) return;
      dying = innermost_->type() == Type::Array ? resume(static_cast<ArrayData*>(innermost_))
                                                : resume(static_cast<ObjectData*>(innermost_));
    }
  }

 private:
  Counted* begin(Counted* block) noexcept {
    const Type type = block->type();
    if (type == Type::Array) return begin(static_cast<ArrayData*>(block));
    if (type == Type::Object) return begin(static_cast<ObjectData*>(block));
    if (type == Type::Reference) return begin(static_cast<ReferenceData*>(block));
    static_cast<ResourceData*>(block)->close();
    free_block(block, class_of(sizeof(ResourceData)));
    return nullptr;
  }

  static Counted* begin(ReferenceData* reference) noexcept {
    forget_root(reference);
    const Zval value = reference->value.raw();
    free_block(reference, class_of(sizeof(ReferenceData)));
    return value.is_counted() ? drop(value.payload.counted) : nullptr;
  }

  Counted* begin(ArrayData* array) noexcept {
    forget_root(array);
    if (array->has(flag::marked)) drop_marks(*array);
    if (array->has(flag::counted_keys)) drop_keys(*array);
    array->refcount = 0;
    array->next_key = reinterpret_cast<std::intptr_t>(std::exchange(innermost_, array));
    array->pointer = 0;
    return resume(array);
  }

  Counted* begin(ObjectData* object) noexcept {
    if (object->has(flag::pending)) {
      call_destructor(object);
      if (object->refcount != 1) return drop(object);
    }
    forget_root(object);
    object->refcount = 0;
    object->id = 0;
    object->next = reinterpret_cast<PendingLink*>(std::exchange(innermost_, object));
    Counted* table = drop(object->dynamic.counted());
    return table != nullptr ? table : resume(object);
  }

  [[gnu::always_inline]] Counted* resume(ArrayData* array) noexcept {
    if (array->has(flag::links)) {
      const std::size_t stride = array->stride();
      const std::uint32_t used = array->used;
      std::uint32_t slot = array->pointer;
      for (const char* cell = static_cast<char*>(array->slots) + slot * stride; slot++ < used;
           cell += stride) {
        if (Counted* dying = drop(*reinterpret_cast<const Value*>(cell))) {
          array->pointer = slot;
          return dying;
        }
      }
    }
    innermost_ = reinterpret_cast<Counted*>(array->next_key);
    free_array(array);
    return nullptr;
  }

  [[gnu::always_inline]] Counted* resume(ObjectData* object) noexcept {
    const std::span<Value> declared = object->declared();
    for (std::size_t next = object->id; next < declared.size();) {
      if (Counted* dying = drop(declared[next++])) {
        object->id = next;
        return dying;
      }
    }
    innermost_ = reinterpret_cast<Counted*>(object->next);
    free_block(object, class_of(sizeof(ObjectData) + declared.size_bytes()));
    return nullptr;
  }

  Counted* innermost_ = nullptr;
};

[[gnu::noinline]] void tear_down(Counted* block) noexcept { Teardown().run(block); }

[[gnu::noinline]] void destroy_array(ArrayData* array) noexcept {
  array->has(flag::links | flag::counted_keys | flag::marked) ? tear_down(array) : free_array(array);
}

[[gnu::noinline]] void destroy_object(ObjectData* object) noexcept {
  if (object->has(flag::pending | flag::buffered) || !object->dynamic.is_immutable())
    return tear_down(object);
  const std::span<Value> declared = object->declared();
  for (const Value& value : declared)
    if (value.is_counted()) return tear_down(object);
  free_block(object, class_of(sizeof(ObjectData) + declared.size_bytes()));
}

}  // namespace

void destroy(Counted* block) noexcept {
  require(block->refcount == 1, "release of a dead value");
  const Type type = block->type();
  if (type == Type::String) return free_string(block);
  if (type == Type::Array) return destroy_array(static_cast<ArrayData*>(block));
  type == Type::Object ? destroy_object(static_cast<ObjectData*>(block)) : tear_down(block);
}

}  // namespace zv::detail
