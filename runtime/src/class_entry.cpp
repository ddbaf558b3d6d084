// Building class entries, and who may use their members.
#include <zv/class_entry.hpp>

namespace zv {

ClassEntry::ClassEntry(std::string_view name, const ClassEntry* parent) : name_(name), parent_(parent) {
  if (parent == nullptr) return;
  destructor = parent->destructor;
  getter = parent->getter;
  properties_ = parent->properties_;
}

ClassEntry::~ClassEntry() = default;

const ClassEntry& ClassEntry::standard() {
  // Never destroyed, so that it outlives a request that is itself static.
  static const ClassEntry* const entry = new ClassEntry("stdClass");
  return *entry;
}

void ClassEntry::declare(std::string_view name, Visibility visibility, Value initial) {
  require(!initial.is_counted() || initial.counted()->is_immutable(),
          "a property's default is not immutable");
  Property property{constant(name), visibility, this, std::move(initial)};
  for (Property& known : properties_) {
    if (known.name != name) continue;
    require(known.owner != this, "property declared twice");
    if (known.visibility == Visibility::Private) continue;
    require(visibility <= known.visibility, "inherited property made less visible");
    known = std::move(property);
    return;
  }
  properties_.push_back(std::move(property));
}

String ClassEntry::constant(std::string_view bytes) {
  return constants_.emplace_back(std::make_unique<PermanentString>(bytes))->get();
}

bool ClassEntry::is_a(const ClassEntry& other) const noexcept {
  const ClassEntry* ancestor = this;
  while (ancestor != nullptr && ancestor != &other) ancestor = ancestor->parent_;
  return ancestor != nullptr;
}

bool ClassEntry::grants(Visibility visibility, const ClassEntry* scope) const noexcept {
  if (visibility == Visibility::Public || scope == this) return true;
  return visibility == Visibility::Protected && scope != nullptr && (scope->is_a(*this) || is_a(*scope));
}

}  // namespace zv
