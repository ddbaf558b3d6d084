// ClassEntry: what the objects of one class share.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include <zv/value.hpp>

namespace zv {

class ClassEntry;
struct Function;

enum class Visibility { Public, Protected, Private };

struct Property {
  String name;
  Visibility visibility;
  const ClassEntry* owner;  // the class that declared it
  Value initial;
};

// Needs no request. Complete it before deriving from it or making an object; from then on it is only
// read, so threads may share it. It must outlive its objects and its subclasses.
class ClassEntry {
 public:
  // Inherits the parent's properties, destructor and getter.
  explicit ClassEntry(std::string_view name, const ClassEntry* parent = nullptr);
  ClassEntry(const ClassEntry&) = delete;
  ClassEntry& operator=(const ClassEntry&) = delete;
  ~ClassEntry();

  // stdClass.
  static const ClassEntry& standard();

  // `initial` is a scalar, an empty Array() or a string from constant(). Declaring an inherited
  // property again keeps its place, unless it was private.
  void declare(std::string_view name, Visibility visibility = Visibility::Public, Value initial = {});
  // An immutable string that lives as long as this class.
  String constant(std::string_view bytes);

  const std::string& name() const noexcept { return name_; }
  const ClassEntry* parent() const noexcept { return parent_; }
  // In declaration order, inherited ones first.
  const std::vector<Property>& properties() const noexcept { return properties_; }
  // Whether this is `other` or derives from it.
  bool is_a(const ClassEntry& other) const noexcept;
  // Whether code in `scope` (null outside any class) may use a member that this class declared.
  bool grants(Visibility visibility, const ClassEntry* scope) const noexcept;

  // __destruct. An exception that escapes it is counted in the RequestReport.
  std::function<void(const Object& self)> destructor;
  // __get. While it runs, the same name on the same object is read as if there were no getter.
  std::function<Value(const Object& self, const String& name)> getter;
  // The methods that this class itself declares. Borrowed.
  const Function* methods = nullptr;
  std::size_t method_count = 0;
  // Making an object of an abstract class throws Error.
  bool is_abstract = false;

 private:
  std::string name_;
  const ClassEntry* parent_;
  std::vector<std::unique_ptr<PermanentString>> constants_;
  std::vector<Property> properties_;
};

}  // namespace zv
