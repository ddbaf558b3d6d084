// var_dump and the refcount dump: one walk, with two sets of annotations.
#include <algorithm>
#include <zv/convert.hpp>
#include <zv/dump.hpp>
#include <zv/numeric.hpp>
#include <zv/resource.hpp>

#include "scratch.hpp"
#include "throw_error.hpp"

namespace zv {
namespace {

std::string_view before_nul(std::string_view text) noexcept { return text.substr(0, text.find('\0')); }

class Dump {
 public:
  explicit Dump(bool refcounts) noexcept : refcounts_(refcounts) {}

  String run(const Value& value) {
    visit(refcounts_ ? value : value.deref());
    while (path_.depth() > 0) step(path_.top());
    return std::move(text_);
  }

 private:
  // An array, or an object's declared properties and then its table.
  struct Frame {
    Counted* container;
    const detail::ArrayData* table;
    std::uint32_t slot;
    std::size_t next_declared;
    int indent_after;  // less than that of its heading if the refcount dump opened a reference around it
  };

  void write(std::initializer_list<std::string_view> pieces) {
    for (const std::string_view piece : pieces) text_.append(piece);
  }

  static NumberText digits(std::uint64_t number) noexcept {
    return NumberText::of_int(static_cast<std::int64_t>(number));
  }

  void start_line() {
    constexpr std::string_view spaces = "                ";
    for (int left = 2 * indent_; left > 0; left -= static_cast<int>(spaces.size())) {
      text_.append(spaces.substr(0, static_cast<std::size_t>(left)));
    }
  }

  void close_braces(int indent) {
    while (indent_ > indent) {
      --indent_;
      start_line();
      write({"}\n"});
    }
  }

  void write_refcount(const Counted* block) {
    if (!refcounts_) return;
    if (block->is_immutable()) return write({" interned"});
    write({" refcount(", NumberText::of_int(block->refcount).view(), ")"});
  }

  void visit(const Value& cell) {
    const int indent = indent_;
    const Value& value = cell.deref();
    start_line();
    if (refcounts_ && cell.is_reference()) {
      write({"reference"});
      write_refcount(cell.counted());
      write({" {\n"});
      ++indent_;
      start_line();
    }
    const bool nests = value.is_array() || value.is_object();
    if (nests && path_.contains(value.counted())) {
      write({"*RECURSION*\n"});
    } else {
      if (!refcounts_ && cell.unwrap_lone().is_reference()) write({"&"});
      if (nests) return open(value, indent);
      write_plain(value);
    }
    close_braces(indent);
  }

  void write_plain(const Value& value) {
    if (value.is_string()) {
      write({"string(", digits(value.as_string().size()).view(), ") \"", value.as_string(), "\""});
    } else if (value.is_resource()) {
      const Resource& resource = value.as_resource();
      write({"resource(", digits(resource.id()).view(), ") of type (", resource.type_name(), ")"});
    } else if (value.is_int()) {
      write({"int(", NumberText::of_int(value.as_int()).view(), ")"});
    } else if (value.is_double()) {
      write({"float(", NumberText::exact(value.as_double()).view(), ")"});
    } else if (value.is_bool()) {
      write({value.as_bool() ? "bool(true)" : "bool(false)"});
    } else {
      write({"NULL"});
    }
    if (value.is_counted()) write_refcount(value.counted());
    write({"\n"});
  }

  void open(const Value& value, int indent_after) {
    if (path_.depth() == max_dump_depth) {
      detail::throw_error(ErrorKind::Error,
                          {"Cannot dump a value nested more than ", digits(max_dump_depth).view(), " deep"});
    }
    const Array& table = value.is_array() ? value.as_array() : value.as_object().dynamic();
    if (value.is_array()) {
      write({"array(", digits(table.size()).view(), ")"});
      if (refcounts_ && !table.empty() && table.block()->is_packed()) write({" packed"});
    } else {
      const Object& object = value.as_object();
      const std::size_t count =
          table.size() + object.declared().size() - std::ranges::count_if(object.declared(), is_unset);
      write({"object(", type_name(value), ")#", digits(object.id()).view(), " (", digits(count).view(), ")"});
    }
    write_refcount(value.counted());
    write({refcounts_ && !value.counted()->is_immutable() ? "{\n" : " {\n"});
    path_.push({value.counted(), table.block(), 0, 0, indent_after});
    ++indent_;
  }

  static bool is_unset(const Value& property) noexcept { return property.is_undef(); }

  // Writes the next member. That may push a frame, which moves `frame`.
  void step(Frame& frame) {
    const bool is_object = frame.container->type() == Type::Object;
    if (is_object) {
      auto& object = *static_cast<detail::ObjectData*>(frame.container);
      if (frame.next_declared < object.declared().size())
        return visit_declared(object, frame.next_declared++);
    }
    const std::uint32_t slot = frame.table->skip_holes(frame.slot);
    if (slot == frame.table->used) {
      close_braces(frame.indent_after);
      return path_.pop();
    }
    frame.slot = slot + 1;
    const Key key = frame.table->key_at(slot);
    if (key.is_int()) {
      start_line();
      write({"[", NumberText::of_int(key.integer()).view(), "]=>\n"});
    } else if (is_object) {
      write_dynamic_name(key.view());
    } else {
      write_name(key.view());
    }
    visit(frame.table->value_at(slot));
  }

  void visit_declared(detail::ObjectData& object, std::size_t index) {
    if (is_unset(object.declared()[index])) return;
    const Property& property = object.class_entry->properties()[index];
    write_name(property.name, property.visibility, property.owner->name());
    visit(object.declared()[index]);
  }

  void write_name(std::string_view name, Visibility visibility = Visibility::Public,
                  std::string_view owner = {}) {
    start_line();
    write({"[\"", name, "\""});
    if (visibility == Visibility::Protected) write({":protected"});
    if (visibility == Visibility::Private) write({":\"", owner, "\":private"});
    write({"]=>\n"});
  }

  // A cast from an array can leave "\0Class\0name" or "\0*\0name" among the dynamic properties.
  void write_dynamic_name(std::string_view name) {
    if (!name.starts_with('\0')) return write_name(name);
    const std::string_view owner = before_nul(name.substr(1));
    if (owner.empty() || owner.size() + 2 >= name.size()) return write_name(name);
    std::string_view rest = name.substr(owner.size() + 2);
    // The name of an anonymous class has one more NUL in it.
    if (const std::size_t nul = rest.find('\0'); nul != rest.npos) rest.remove_prefix(nul + 1);
    write_name(before_nul(rest), owner.front() == '*' ? Visibility::Protected : Visibility::Private, owner);
  }

  const bool refcounts_;
  int indent_ = 0;
  String text_;
  detail::Path<Frame> path_;
};

}  // namespace

String var_dump(const Value& value) { return Dump(false).run(value); }

String refcount_dump(const Value& value) { return Dump(true).run(value); }

}  // namespace zv
