// Turns argument information into a Catalogue, and holds results to it.
#include "fuzz/php/audit/reflection.hpp"

#include <dlfcn.h>
#include <zend_interfaces.h>
#include <zend_type_info.h>

#include <set>
#include <stdexcept>

#include "fuzz/program/names.hpp"

namespace zvfuzz::calls {
namespace {

using zend::view;

template <class Entry, class Visit>
void for_each_pointer(zend_array* table, Visit visit) {
  zval* entry = nullptr;
  ZEND_HASH_FOREACH_VAL(table, entry) {
    // An alias of a class has another type.
    if (Z_TYPE_P(entry) == IS_PTR) visit(static_cast<Entry*>(Z_PTR_P(entry)));
  }
  ZEND_HASH_FOREACH_END();
}

const zend_module_entry& find_module(const std::string& extension) {
  const void* const library =
      extension.starts_with('/') ? ::dlopen(extension.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  const zend_module_entry* found = nullptr;
  for_each_pointer<zend_module_entry>(&module_registry, [&](const zend_module_entry* module) {
    if (library != nullptr ? module->handle == library : equal_ignoring_case(module->name, extension))
      found = module;
  });
  if (found == nullptr) throw std::runtime_error("PHP has not loaded the extension " + extension);
  return *found;
}

// A type as PHP 8 has it.
struct Declared {
  std::uint32_t mask = 0;
  std::vector<std::string> classes{};
  std::string text{};
};

#if PHP_VERSION_ID >= 80000
Declared declared(zend_type type) {
  if (!ZEND_TYPE_IS_SET(type)) return {};
  zend_string* text = zend_type_to_string(type);
  Declared result{ZEND_TYPE_PURE_MASK(type), {}, std::string(view(text))};
  zend_string_release(text);
  const zend_type* part = nullptr;
  ZEND_TYPE_FOREACH(type, part) {
    if (ZEND_TYPE_HAS_NAME(*part)) result.classes.emplace_back(view(ZEND_TYPE_NAME(*part)));
  }
  ZEND_TYPE_FOREACH_END();
#if PHP_VERSION_ID < 80200
  if ((result.mask & MAY_BE_ITERABLE) != 0)
    result = {result.mask | MAY_BE_ARRAY, {"Traversable"}, result.text};
#endif
  if ((result.mask & MAY_BE_STATIC) != 0) result.classes.emplace_back("static");
  return result;
}
constexpr std::uint32_t may_be_callable = MAY_BE_CALLABLE;
constexpr std::uint32_t may_be_void = MAY_BE_VOID;
#else
constexpr std::uint32_t may_be_callable = 1U << IS_CALLABLE;
constexpr std::uint32_t may_be_void = 1U << IS_VOID;
Declared declared(zend_type type) {
  if (!ZEND_TYPE_IS_SET(type)) return {};
  const std::uint32_t null = ZEND_TYPE_ALLOW_NULL(type) ? MAY_BE_NULL : 0;
  const std::string prefix = null != 0 ? "?" : "";
  if (ZEND_TYPE_IS_CLASS(type)) {
    const std::string name(view(ZEND_TYPE_NAME(type)));
    return {null, {name}, prefix + name};
  }
  const auto code = static_cast<int>(ZEND_TYPE_CODE(type));
  const std::string text = prefix + zend_get_type_by_const(code);
  if (code == IS_ITERABLE) return {null | MAY_BE_ARRAY, {"Traversable"}, text};
  return {null | (code == _IS_BOOL ? MAY_BE_FALSE | MAY_BE_TRUE : 1U << code), {}, text};
}
#endif

Declared declared_result(const zend_function* function) {
  const bool has_type = (function->common.fn_flags & ZEND_ACC_HAS_RETURN_TYPE) != 0;
  return has_type ? declared(function->common.arg_info[-1].type) : Declared{};
}

unsigned sorts_of(std::uint32_t mask) {
  constexpr std::array<std::pair<std::uint32_t, unsigned>, 9> sorts{
      {{MAY_BE_NULL | may_be_void, sort::null},
       {MAY_BE_FALSE | MAY_BE_TRUE, sort::boolean},
       {MAY_BE_LONG, sort::integer},
       {MAY_BE_DOUBLE, sort::real},
       {MAY_BE_STRING, sort::string},
       {MAY_BE_ARRAY, sort::array},
       {MAY_BE_OBJECT, sort::object},
       {MAY_BE_RESOURCE, sort::resource},
       {may_be_callable, sort::callable}}};
  unsigned found = 0;
  for (const auto& [bits, each] : sorts) found |= (mask & bits) != 0 ? each : 0;
  return found;
}

bool is_own_class(std::string_view name) { return name == "self" || name == "static"; }

ValueType value_type(Declared type, const std::string& owner) {
  std::ranges::replace_if(type.classes, is_own_class, owner);
  const unsigned sorts = sorts_of(type.mask) | (type.classes.empty() ? 0 : sort::object);
  return {sorts, std::move(type.classes)};
}

bool can_be_made(const zend_class_entry* type) {
  constexpr std::uint32_t is_enum = 1U << 28;  // ZEND_ACC_ENUM, from PHP 8.1
  return (type->ce_flags & (ZEND_ACC_INTERFACE | ZEND_ACC_TRAIT | ZEND_ACC_IMPLICIT_ABSTRACT_CLASS |
                            ZEND_ACC_EXPLICIT_ABSTRACT_CLASS | is_enum)) == 0;
}

bool is_open(const zend_function* method) {
  return (method->common.fn_flags & (ZEND_ACC_PUBLIC | ZEND_ACC_ABSTRACT)) == ZEND_ACC_PUBLIC;
}

bool is_instance(const zval* value, const std::string& class_name, const zend_function* function) {
  zend_string* name = zend_string_init(class_name.data(), class_name.size(), false);
  const zend_class_entry* type = is_own_class(class_name) ? function->common.scope : zend_lookup_class(name);
  zend_string_release(name);
  // One that is not loaded, or that only the engine can resolve, gets the benefit of the doubt.
  return type == nullptr || instanceof_function(Z_OBJCE_P(value), type);
}

}  // namespace

Reflection::Reflection(const std::string& extension) : module(find_module(extension)), image(module.name) {
  for_each_pointer<zend_function>(CG(function_table), [&](const zend_function* function) {
    if (function->type != ZEND_INTERNAL_FUNCTION || function->internal_function.module != &module) return;
    const std::string name(view(function->common.function_name));
    if (!is_callee(CallKind::function, name)) return;
    add({nullptr, function->common.function_name}, {CallKind::function, name, name}, function);
  });
  for_each_pointer<zend_class_entry>(CG(class_table), [&](zend_class_entry* type) {
    if (type->type == ZEND_INTERNAL_CLASS && type->info.internal.module == &module) add_class(type);
  });
  for_each_pointer<zend_constant>(EG(zend_constants), [&](const zend_constant* constant) {
    if (static_cast<int>(ZEND_CONSTANT_MODULE_NUMBER(constant)) == module.module_number)
      add_constant(&constant->value);
  });
  add_words();
  catalogue.index();
}

void Reflection::add_words() {
  // A function's name would be taken as a callback.
  const auto without_functions = [](std::vector<std::string> words) {
    std::erase_if(words, [](const std::string& word) {
      return zend_hash_str_exists(CG(function_table), word.data(), word.size());
    });
    return words;
  };
  // PHP's own binary has too many for one to be of use.
  if (module.handle != nullptr)
    std::ranges::move(without_functions(image.words()), std::back_inserter(catalogue.words));

  // A callee's code is taken to end where the next one's starts.
  constexpr std::size_t longest_code = 8192;
  std::set<std::uintptr_t> starts{UINTPTR_MAX};
  for (const Callee& callee : catalogue.callees) starts.insert(callee.code);
  for (Callee& callee : catalogue.callees) {
    const std::size_t size = std::min(*starts.upper_bound(callee.code) - callee.code, longest_code);
    callee.words = without_functions(image.words_used(callee.code, size));
  }
}

Callee* Reflection::at(const Key& key) {
  const auto found = numbers_.find(key);
  return found == numbers_.end() ? nullptr : &catalogue.callees[found->second];
}

Callee& Reflection::add(const Key& key, Callee callee, const zend_function* function) {
  if (function != nullptr) {
    const zend_internal_function& declaration = function->internal_function;
    callee.is_variadic = (declaration.fn_flags & ZEND_ACC_VARIADIC) != 0;
    callee.required = declaration.required_num_args;
    callee.code = reinterpret_cast<std::uintptr_t>(declaration.handler);
    callee.result = value_type(declared_result(function), callee.owner);
    for (std::uint32_t index = 0; index < declaration.num_args + (callee.is_variadic ? 1 : 0); ++index) {
      const zend_internal_arg_info& formal = declaration.arg_info[index];
      callee.formals.push_back({formal.name, value_type(declared(formal.type), callee.owner),
                                ARG_SHOULD_BE_SENT_BY_REF(function, index + 1) != 0});
    }
  }
  numbers_[key] = catalogue.callees.size();
  return catalogue.callees.emplace_back(std::move(callee));
}

void Reflection::add_class(zend_class_entry* type) {
  const std::string owner(view(type->name));
  if (!is_callee(CallKind::construct, owner)) return;
  std::vector<std::string_view>& ancestors = catalogue.ancestors[view(type->name)];
  for (const zend_class_entry* up = type->parent; up != nullptr; up = up->parent)
    ancestors.push_back(view(up->name));
  for (const zend_class_entry* each : std::span(type->interfaces, type->num_interfaces))
    ancestors.push_back(view(each->name));
  for_each_pointer<zend_class_constant>(
      &type->constants_table, [&](const zend_class_constant* constant) { add_constant(&constant->value); });

  const std::size_t before = catalogue.callees.size();
  for_each_pointer<zend_function>(&type->function_table, [&](const zend_function* method) {
    // Only the engine should call these two.
    if (method == type->constructor || method == type->destructor) return;
    if (method->common.scope != type || !is_open(method)) return;
    const std::string name(view(method->common.function_name));
    const std::string title = owner + "::" + name;
    const bool is_static = (method->common.fn_flags & ZEND_ACC_STATIC) != 0;
    add({type, method->common.function_name},
        {is_static ? CallKind::static_method : CallKind::method, is_static ? title : name, title, owner},
        method);
  });

  // A bare subclass of one of PHP's, such as an exception, has no code of its own.
  const zend_function* make = type->constructor;
  const zend_class_entry* base = type->parent;
  const bool is_bare = base != nullptr && base->info.internal.module != &module &&
                       make == base->constructor && type->create_object == base->create_object &&
                       catalogue.callees.size() == before;
  if (!can_be_made(type) || is_bare) return;
  if (make == nullptr || is_open(make)) {
    add({type, &constructors_}, {CallKind::construct, owner, owner + "::__construct", owner}, make).result = {
        sort::object, {owner}};
  }
  add({type, nullptr}, {CallKind::method, "", owner + "::{operators}", owner}, nullptr);
}

void Reflection::add_constant(const zval* value) {
  if (Z_TYPE_P(value) == IS_LONG) catalogue.constants.push_back(Z_LVAL_P(value));
  if (Z_TYPE_P(value) == IS_STRING) catalogue.words.emplace_back(view(Z_STR_P(value)));
}

unsigned sort_of(const zval* value) {
  ZVAL_DEREF(value);
  return Z_TYPE_P(value) <= IS_RESOURCE ? sorts_of(1U << Z_TYPE_P(value)) : 0;
}

std::string type_name(const zval* value) {
  ZVAL_DEREF(value);
  constexpr std::array names{"no value", "null",   "false", "true", "int",
                             "float",    "string", "array", "",     "resource"};
  if (Z_TYPE_P(value) == IS_OBJECT) return std::string(view(Z_OBJCE_P(value)->name));
  return Z_TYPE_P(value) <= IS_RESOURCE ? names[Z_TYPE_P(value)] : "no value";
}

std::optional<std::string> broken_return_type(const zend_function* function, zval* result) {
  if ((function->common.fn_flags & ZEND_ACC_HAS_RETURN_TYPE) == 0) return std::nullopt;
  ZVAL_DEREF(result);
  const std::uint32_t bit = Z_TYPE_P(result) <= IS_RESOURCE ? 1U << Z_TYPE_P(result) : 0;
#if PHP_VERSION_ID >= 80000
  if ((ZEND_TYPE_PURE_MASK(function->common.arg_info[-1].type) & bit) != 0) return std::nullopt;
#endif
  const Declared type = declared_result(function);
  const auto is_result = [&](const std::string& name) { return is_instance(result, name, function); };
  const bool holds = (type.mask & bit) != 0 || (bit == MAY_BE_NULL && (type.mask & may_be_void) != 0) ||
                     (bit == MAY_BE_OBJECT && std::ranges::any_of(type.classes, is_result)) ||
                     ((type.mask & may_be_callable) != 0 &&
                      zend_is_callable(result, IS_CALLABLE_CHECK_SYNTAX_ONLY, nullptr));
  return holds ? std::nullopt : std::optional(type.text);
}

}  // namespace zvfuzz::calls
