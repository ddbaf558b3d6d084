// Symbol tables, and the stack of calls that says which one is active.
#include <algorithm>
#include <zv/request.hpp>
#include <zv/symbols.hpp>

#include "number.hpp"
#include "throw_error.hpp"

namespace zv {
namespace {

constexpr std::string_view this_name = "this";

Key writable(std::string_view name) {
  if (name == this_name) detail::throw_error(ErrorKind::Error, {"Cannot re-assign $this"});
  return Key::verbatim(name);
}

using detail::is_digit;

bool is_name_byte(char c) noexcept {
  const unsigned byte = static_cast<unsigned char>(c);
  return (byte | 0x20U) - 'a' < 26 || is_digit(c) || c == '_' || byte >= 0x80;
}

// A table with no variables may still be the immutable empty array, and separating that could fail.
bool has_own_table(const Array& variables) noexcept { return !variables.empty(); }

}  // namespace

bool is_variable_name(std::string_view name) noexcept {
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_name_byte);
}

SymbolTable SymbolTable::global() noexcept { return {Request::current().globals(), nullptr}; }

SymbolTable SymbolTable::active() noexcept {
  Scope* scope = Request::current().active_scope;
  if (scope == nullptr) return global();
  return {scope->variables_, scope->self_.is_object() ? &scope->self_ : nullptr};
}

const Value* SymbolTable::find(std::string_view name) const noexcept {
  return name == this_name ? self_ : variables_->find(Key::verbatim(name));
}

Value& SymbolTable::find_or_insert(std::string_view name) const {
  return variables_->find_or_insert(writable(name));
}

Value* SymbolTable::find_for_write(std::string_view name) const {
  return has_own_table(*variables_) ? variables_->find_for_write(Key::verbatim(name)) : nullptr;
}

Value SymbolTable::reference(std::string_view name) const {
  if (variables_->find(writable(name)) != nullptr) return find_for_write(name)->make_reference();
  // The reference comes first, so that failing to make it leaves no new variable behind.
  Value holder = Value().make_reference();
  bind(name, holder);
  return holder;
}

void SymbolTable::bind(std::string_view name, Value reference) const {
  require(reference.is_reference(), "wrong-type access: not a reference");
  variables_->set(writable(name), std::move(reference));
}

void SymbolTable::bind_global(std::string_view name) const {
  // Once the local variable exists only one step can fail, and removing a variable cannot.
  const bool is_new = variables_->add(writable(name), nullptr);
  try {
    bind(name, global().reference(name));
  } catch (const OutOfMemory&) {
    if (is_new) unset(name);
    throw;
  }
}

void SymbolTable::unset(std::string_view name) const {
  if (has_own_table(*variables_)) variables_->erase(Key::verbatim(name));
}

Scope::Scope(Value self) noexcept
    : caller_(std::exchange(Request::current().active_scope, this)), self_(std::move(self)) {}

Scope::~Scope() {
  Scope* innermost = std::exchange(Request::current().active_scope, caller_);
  require(innermost == this, "a scope ended before one inside it");
}

}  // namespace zv
