// Making objects and resources, finding properties, and calling getters and destructors.
#include <zv/resource.hpp>

#include "state.hpp"

namespace zv {

using namespace detail;

// A getter that is running. These live on the stack, innermost first.
struct detail::GetterCall {
  GetterCall(const ObjectData* self, const String& property) noexcept
      : outer(std::exchange(state.getter_calls, this)), object(self), name(property) {}
  GetterCall(const GetterCall&) = delete;
  GetterCall& operator=(const GetterCall&) = delete;
  ~GetterCall() { state.getter_calls = outer; }

  GetterCall* outer;
  const ObjectData* object;
  String name;
};

namespace {

// The caller fills in the declared properties.
[[gnu::always_inline]] inline ObjectData* new_object(const ClassEntry& class_entry) {
  auto* object = new (allocate_block(object_size(class_entry), BlockKind::Object))
      ObjectData{{Type::Object, flag::nests}, {}, &class_entry, ++state.last_object_id, {}};
  if (class_entry.destructor) {
    object->set_flags(flag::pending);
    link_last(state.pending, *object);
  }
  return object;
}

[[noreturn, gnu::noinline]] void refuse_abstract(const ClassEntry& class_entry) {
  throw Error(ErrorKind::Error, "Cannot instantiate abstract class " + class_entry.name());
}

Counted* instantiate(const ClassEntry& class_entry) {
  if (class_entry.is_abstract) refuse_abstract(class_entry);
  ObjectData* object = new_object(class_entry);
  Value* slot = object->declared().data();
  // Defaults are immutable, so there is nothing to count.
  for (const Property& property : class_entry.properties()) (slot++)->raw() = property.initial.raw();
  return object;
}

// What a name means on one object, for one scope.
class Lookup {
 public:
  Lookup(ObjectData* object, Key name, const ClassEntry* scope) noexcept
      : object_(object), name_(name), forbidden_(name.view().starts_with('\0')) {
    const ClassEntry& class_entry = *object->class_entry;
    Value* slot = object->declared().data();
    for (const Property& property : class_entry.properties()) {
      Value* const candidate = slot++;
      if (!equal_bytes(property.name, name.view())) continue;
      // An ancestor's private property exists only for that ancestor, and there hides any other.
      if (property.visibility == Visibility::Private && property.owner != &class_entry &&
          property.owner != scope)
        continue;
      declared_ = candidate;
      forbidden_ = !property.owner->grants(property.visibility, scope);
      return;
    }
  }

  Value* declared() const noexcept { return declared_; }

  // The property if it is there and allowed.
  const Value* find() const noexcept {
    if (forbidden_) return nullptr;
    if (declared_ == nullptr) return object_->dynamic.find(name_);
    return declared_->is_undef() ? nullptr : declared_;
  }

  // Whether the getter is free to stand in for a property that find() does not give.
  bool goes_to_getter() const noexcept {
    if (!object_->class_entry->getter) return false;
    for (const GetterCall* call = state.getter_calls; call != nullptr; call = call->outer)
      if (call->object == object_ && call->name == name_.view()) return false;
    return true;
  }

  void check_access() const {
    if (!forbidden_) return;
    if (declared_ == nullptr) throw Error(ErrorKind::Error, "A property name cannot start with a NUL byte");
    throw Error(ErrorKind::Error, "Cannot access non-public property " + object_->class_entry->name() +
                                      "::$" + std::string(name_.view()));
  }

  Value& slot() const {
    check_access();
    if (declared_ == nullptr) return object_->dynamic.find_or_insert(name_);
    if (declared_->is_undef()) *declared_ = nullptr;
    return *declared_;
  }

 private:
  ObjectData* object_;
  Key name_;
  bool forbidden_;
  Value* declared_ = nullptr;
};

}  // namespace

Object::Object(const ClassEntry& class_entry) : Handle(instantiate(class_entry)) {}

Object Object::clone() const {
  // As in PHP, only an object with no declared properties shares its table.
  Array table;
  if (declared().empty()) {
    table = dynamic();
  } else {
    for (const auto [key, value] : dynamic()) table.set(key, value.unwrap_lone());
  }
  ObjectData* copy = new_object(class_entry());
  copy->dynamic = std::move(table);
  Value* slot = copy->declared().data();
  for (const Value& value : declared()) new (slot++) Value(value.unwrap_lone());
  return {Adopt{}, copy};
}

Value Object::read(const String& name, const ClassEntry* scope) const {
  const Lookup lookup(block(), Key::verbatim(name), scope);
  if (const Value* found = lookup.find()) return found->deref();
  if (!lookup.goes_to_getter()) {
    lookup.check_access();
    return {};
  }
  // The getter may drop every other holder of the object and of the name.
  const Object self = *this;
  const GetterCall call(self.block(), name);
  return self.class_entry().getter(self, call.name).deref();
}

const Value* Object::find(std::string_view name, const ClassEntry* scope) const noexcept {
  return Lookup(block(), Key::verbatim(name), scope).find();
}

bool Object::calls_getter(const String& name, const ClassEntry* scope) const noexcept {
  const Lookup lookup(block(), Key::verbatim(name), scope);
  return lookup.goes_to_getter() && lookup.find() == nullptr;
}

Value& Object::slot(const String& name, const ClassEntry* scope) const {
  return Lookup(block(), Key::verbatim(name), scope).slot();
}

void Object::unset(const String& name, const ClassEntry* scope) const {
  const Lookup lookup(block(), Key::verbatim(name), scope);
  lookup.check_access();
  if (Value* declared = lookup.declared()) {
    *declared = Value::adopt(Zval{});
  } else {
    dynamic().erase(Key::verbatim(name));
  }
}

void detail::call_destructor(ObjectData* object) noexcept {
  object->clear_flags(flag::pending);
  unlink(*object);
  Object self(Adopt{}, object);
  try {
    object->class_entry->destructor(self);
  } catch (const std::exception&) {
    ++state.failed_destructors;
  }
  (void)self.leak();
}

void detail::call_destructors(PendingLink& list) noexcept {
  while (list.next != &list) {
    auto* object = static_cast<ObjectData*>(list.next);
    object->addref();
    call_destructor(object);
    object->release();
  }
}

Resource::Resource(const ResourceType& resource_type, void* payload)
    : Handle(new (allocate_block(sizeof(ResourceData), BlockKind::Resource))
                 ResourceData{{Type::Resource, 0}, &resource_type, payload, ++state.last_resource_id}) {}

void* Resource::payload(const ResourceType& expected) const {
  if (block()->resource_type == &expected) return block()->payload;
  throw Error(ErrorKind::TypeError,
              "The resource is not an open " + std::string(expected.name) + " resource");
}

void ResourceData::close() noexcept {
  if (const ResourceType* open_type = std::exchange(resource_type, nullptr)) open_type->destructor(payload);
}

}  // namespace zv
