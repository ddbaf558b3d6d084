// Objects: handles to a class, its declared properties and a table of dynamic ones.
#pragma once

#include <cstdint>
#include <span>
#include <zv/array.hpp>
#include <zv/class_entry.hpp>

namespace zv {
namespace detail {

// A place in a circular list of objects whose destructors have yet to run.
struct PendingLink {
  PendingLink* previous;
  PendingLink* next;
};

// The declared properties follow.
struct ObjectData : Counted, PendingLink {
  const ClassEntry* class_entry;
  std::uint64_t id;
  Array dynamic;

  std::span<Value> declared() noexcept {
    return {reinterpret_cast<Value*>(this + 1), class_entry->properties().size()};
  }
};

inline constexpr Counted no_object{Type::Object, 0, Counted::immutable};

}  // namespace detail

// Copies are the same object, so a const handle can still write to it. `scope` is the class whose code
// is asking, or null. A property that `scope` may not use, or a name starting with NUL, throws Error.
class Object : public detail::Handle<Type::Object, &detail::no_object> {
 public:
  explicit Object(const ClassEntry& class_entry);
  Object(detail::Adopt, Counted* adopted) noexcept : Handle(adopted) {}

  const ClassEntry& class_entry() const noexcept { return *block()->class_entry; }
  // Counts from 1 in each request, and is never reused.
  std::uint64_t id() const noexcept { return block()->id; }
  bool destructor_pending() const noexcept { return block()->has(detail::flag::pending); }
  Object clone() const;

  // The plain value. A missing or forbidden property goes to the getter; without one, missing is null.
  Value read(const String& name, const ClassEntry* scope = nullptr) const;
  // Borrowed; null if it is missing or forbidden. It may be a reference. Never calls the getter.
  const Value* find(std::string_view name, const ClassEntry* scope = nullptr) const noexcept;
  // Whether read() would call the getter.
  bool calls_getter(const String& name, const ClassEntry* scope = nullptr) const noexcept;
  // The target of `$o->name = ...`, added as null if missing. Good until the object next changes.
  Value& slot(const String& name, const ClassEntry* scope = nullptr) const;
  void write(const String& name, Value value, const ClassEntry* scope = nullptr) const {
    slot(name, scope).assign(std::move(value));
  }
  void unset(const String& name, const ClassEntry* scope = nullptr) const;

  // Without access checks. Parallel to class_entry().properties(); an unset one is undef.
  std::span<Value> declared() const noexcept { return block()->declared(); }
  // Without access checks. Every key is a string: use Key::verbatim.
  Array& dynamic() const noexcept { return block()->dynamic; }

  detail::ObjectData* block() const noexcept {
    require(block_->refcount > 0, "use of a dead or moved-from object");
    return static_cast<detail::ObjectData*>(block_);
  }
};

}  // namespace zv
