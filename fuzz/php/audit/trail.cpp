// Spells paths as PHP does.
#include "fuzz/php/audit/trail.hpp"

#include "fuzz/program/names.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz::calls {
namespace {

std::string key_of(const Link& link) {
  constexpr std::size_t longest = 24;
  if (link.name == nullptr) return std::to_string(static_cast<zend_long>(link.number));
  return is_freed(link.name) ? "?" : quote(zend::view(link.name).substr(0, longest));
}

std::string slot_name(const Link& link) {
  zend_class_entry* type = zend_lookup_class(const_cast<zend_string*>(link.name));
  const zend_property_info* info = type == nullptr ? nullptr : type->properties_info_table[link.number];
  return info == nullptr ? "?" : zend_get_unmangled_property_name(info->name);
}

}  // namespace

std::string path_of(const std::vector<Link>& trail, std::size_t last, const Callee* callee) {
  using enum Link::Kind;
  const Link& link = trail[last];
  const auto parent = [&] { return path_of(trail, link.parent, callee); };
  switch (link.kind) {
    case argument:
      if (link.number < callee->formals.size()) return "$" + callee->formals[link.number].name;
      return "argument " + std::to_string(link.number + 1);
    case self:
      return "$this";
    case variable:
      return "the caller's $" + std::string(zend::view(link.name));
    case result:
      return "result";
    case element:
      if (trail[link.parent].kind != properties) return parent() + "[" + key_of(link) + "]";
      if (link.name != nullptr && !is_freed(link.name) && is_identifier(zend::view(link.name))) {
        return parent() + "->" + std::string(zend::view(link.name));
      }
      return parent() + "->{" + key_of(link) + "}";
    case key:
      return "key " + key_of(link) + " of " + parent();
    case slot:
      return parent() + "->" + slot_name(link);
    default:
      return parent();
  }
}

std::string describe(std::uint8_t type, const std::string& path) {
  const std::string noun = type == IS_REFERENCE ? "reference" : zend_get_type_by_const(type);
  return "the " + noun + (path.starts_with("the ") ? " in " : " ") + path;
}

const void* block_of(const zend_refcounted* counted) {
  const auto* address = reinterpret_cast<const char*>(counted);
  if (GC_TYPE(counted) != IS_OBJECT) return address;
  return address - reinterpret_cast<const zend_object*>(counted)->handlers->offset;
}

}  // namespace zvfuzz::calls
