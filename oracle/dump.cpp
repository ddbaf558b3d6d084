// Prints values exactly as PHP's var_dump does.
#include "oracle/dump.hpp"

#include <algorithm>

#include "oracle/numbers.hpp"

namespace oracle {
namespace {

class Dumper {
 public:
  explicit Dumper(std::string& output) : output_(output) {}

  void dump(const Value& slot) {
    const Value& value = slot.referent();
    if (value.is_counted() && std::ranges::contains(path_, &value.counted())) return line("*RECURSION*");
    const std::string_view mark = slot.is(Type::reference) && slot.counted().holders > 1 ? "&" : "";
    switch (value.type()) {
      case Type::boolean:
        return line(mark, value.integer() != 0 ? "bool(true)" : "bool(false)");
      case Type::integer:
        return line(mark, "int(", value.integer(), ")");
      case Type::real:
        return line(mark, "float(", real_to_shortest(value.real()), ")");
      case Type::string:
        return line(mark, "string(", value.string().size(), ") \"", value.string(), "\"");
      case Type::resource:
        return line(mark, "resource(", value.resource().id, ") of type (",
                    value.resource().open ? "stream" : "Unknown", ")");
      case Type::array:
        return dump_array(mark, value.array());
      case Type::object:
        return dump_object(mark, value.object());
      default:
        return line(mark, "NULL");
    }
  }

 private:
  void dump_array(std::string_view mark, Array& array) {
    line(mark, "array(", array.table.size(), ") {");
    path_.push_back(&array);
    for (const auto& [age, entry] : array.table) {
      if (entry.key.string != nullptr) {
        line("[\"", *entry.key.string, "\"]=>");
      } else {
        line("[", entry.key.integer, "]=>");
      }
      dump(entry.value);
    }
    path_.pop_back();
    line("}");
  }

  void dump_object(std::string_view mark, Object& object) {
    Table none;
    Table& dynamic = object.dynamic.is(Type::array) ? object.dynamic.array().table : none;
    const auto is_set = [](const Value& property) { return !property.is(Type::undefined); };
    const auto count =
        static_cast<std::size_t>(std::ranges::count_if(object.declared, is_set)) + dynamic.size();
    line(mark, "object(", object.type_of->name, ")#", object.id, " (", count, ") {");
    path_.push_back(&object);
    for (std::size_t i = 0; i < object.declared.size(); ++i) {
      if (!is_set(object.declared[i])) continue;
      const auto [name, access, owner] = object.type_of->properties[i];
      property_name(name, access == Access::is_public ? "" : access == Access::is_private ? owner : "*");
      dump(object.declared[i]);
    }
    for (const auto& [age, entry] : dynamic) {
      dynamic_name(*entry.key.string);
      dump(entry.value);
    }
    path_.pop_back();
    line("}");
  }

  // A cast from an array can bring in a name of the form "\0scope\0name", which prints as if it were
  // declared.
  void dynamic_name(std::string_view name) {
    const std::size_t scope_end = name.find('\0', 1);
    if (!name.starts_with('\0') || scope_end == 1 || scope_end >= name.size() - 1)
      return property_name(name, "");
    std::string_view rest = name.substr(scope_end + 1);
    // An anonymous class's name has a NUL of its own.
    if (const std::size_t nul = rest.find('\0'); nul != std::string_view::npos) rest.remove_prefix(nul + 1);
    property_name(rest.substr(0, rest.find('\0')), name.substr(1, scope_end - 1));
  }

  void property_name(std::string_view name, std::string_view scope) {
    if (scope.empty()) return line("[\"", name, "\"]=>");
    if (scope.starts_with('*')) return line("[\"", name, "\":protected]=>");
    line("[\"", name, "\":\"", scope, "\":private]=>");
  }

  void write(std::string_view text) { output_ += text; }
  void write(std::integral auto number) { output_ += std::to_string(number); }
  void line(const auto&... parts) {
    output_.append(2 * path_.size(), ' ');
    (write(parts), ...);
    output_ += '\n';
  }

  std::string& output_;
  Vector<const Counted*> path_;
};

}  // namespace

void var_dump(const Value& value, std::string& output) { Dumper(output).dump(value); }

}  // namespace oracle
