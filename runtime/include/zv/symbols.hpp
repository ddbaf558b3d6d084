// Variables by name: the request's global table, and one table for each call in progress.
#pragma once

#include <string_view>
#include <zv/array.hpp>

namespace zv {

// Whether `$name` can be written in PHP source. Any other name is still reachable, as `${'a b'}` is.
bool is_variable_name(std::string_view name) noexcept;

// A view of one table of variables. Looking a name up allocates nothing. Every method that could change
// `$this` or make a reference to it throws Error instead; one that throws has changed nothing.
class SymbolTable {
 public:
  static SymbolTable global() noexcept;
  // That of the innermost Scope, or the global one.
  static SymbolTable active() noexcept;

  // Borrowed, or null. The variable may be a reference.
  const Value* find(std::string_view name) const noexcept;
  // The variable to write into, added as null if it is missing. Good until the table next changes.
  Value& find_or_insert(std::string_view name) const;
  // The same for a variable that exists; otherwise null.
  Value* find_for_write(std::string_view name) const;

  // `$name = $value`.
  void assign(std::string_view name, Value value) const { find_or_insert(name).assign(std::move(value)); }
  // `&$name`: makes the variable a reference, and returns another holder of it.
  Value reference(std::string_view name) const;
  // `$name = &...`: the variable lets go of what it held and becomes a holder of `reference`.
  void bind(std::string_view name, Value reference) const;
  // `global $name`.
  void bind_global(std::string_view name) const;
  // As in PHP, unsetting `$this` does nothing.
  void unset(std::string_view name) const;

  // In order of creation, without `$this`. Every key is a string: use Key::verbatim.
  const Array& variables() const noexcept { return *variables_; }

 private:
  SymbolTable(Array& variables, const Value* self) noexcept : variables_(&variables), self_(self) {}

  Array* variables_;
  const Value* self_;  // null outside a method
};

// The variables of one call: the active table from here to the end of the C++ scope, which releases them
// in order of creation.
class Scope {
 public:
  // In a method, `self` is the object that `$this` names.
  explicit Scope(Value self = {}) noexcept;
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

 private:
  friend class SymbolTable;

  Scope* caller_;
  Value self_;
  Array variables_;
};

}  // namespace zv
