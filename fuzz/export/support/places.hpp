// PHP's rules for reading, writing and unsetting along a path, for exported GoogleTest cases.
#pragma once

#include "fuzz/export/support/request.hpp"

namespace replay {

inline void error_unless(bool fine) {
  if (!fine) throw zv::Error(zv::ErrorKind::Error, "PHP throws an Error here");
}

inline Value get(std::string_view name) {
  const Value* found = zv::SymbolTable::active().find(name);
  return found != nullptr ? found->deref() : Value();
}

// The object whose script is running.
inline const zv::Object* destructing = nullptr;

// For `$$name`, which can read $this, though it cannot test or change it.
inline Value get_named(std::string_view name) {
  return destructing != nullptr && name == "this" ? Value(*destructing) : get(name);
}

inline Value& variable(std::string_view name) { return zv::SymbolTable::active().find_or_insert(name); }

// A key or a property's name. One in a variable is read only when the path gets there.
struct Step {
  template <class Literal>
  Step(Literal value) : literal(std::move(value)) {}
  Value operator*() const { return name.empty() ? literal : get(name); }
  Value literal;
  std::string_view name;
};

inline Step key_in(std::string_view name) {
  Step step(nullptr);
  step.name = name;
  return step;
}

struct Item {
  template <class Literal>
  Item(Literal item) : value(std::move(item)) {}
  Item(Value item_key, Value item) : key(std::move(item_key)), value(std::move(item)) {}
  std::optional<Value> key;
  Value value;
};

inline Value array_of(std::initializer_list<Item> items) {
  zv::Array table;
  for (const Item& item : items)
    item.key ? table.set(zv::to_key(*item.key), item.value) : table.append(item.value);
  return table;
}

inline std::optional<std::int64_t> byte_offset(const Value& key) {
  if (!key.is_counted()) return zv::to_int(key);
  const zv::NumericString number = key.is_string() ? zv::parse_numeric(key.as_string()) : zv::NumericString();
  if (number.form == zv::NumericString::Form::none || !number.is_int) return std::nullopt;
  return number.int_value;
}

// `quiet` reads as isset does.
inline Value element(Value from, const Step& step, bool quiet = false) {
  const Value container = std::move(from);
  const Value key = *step;
  error_unless(!container.is_object());
  if (container.is_string()) {
    const std::optional<std::int64_t> offset = byte_offset(key);
    error_unless(offset || (quiet && key.is_string()));
    const std::int64_t size = std::ssize(container.as_string());
    if (offset && *offset >= -size && *offset < size) return zv::substr(container.as_string(), *offset, 1);
    return quiet ? Value() : Value("");
  }
  const Value* found = container.is_array() ? container.as_array().find(zv::to_key(key)) : nullptr;
  return found != nullptr ? found->deref() : Value();
}

inline Value property(Value from, const Step& step, bool quiet = false) {
  const Value container = std::move(from);
  if (!container.is_object()) return {};
  const zv::Object& object = container.as_object();
  const zv::String name = zv::to_string(*step);
  if (!quiet || object.calls_getter(name)) return object.read(name);
  const Value* found = object.find(name);
  return found != nullptr ? found->deref() : Value();
}

inline bool has_element(const Value& container, const Step& step) {
  const Value key = *step;
  if (container.is_string() && key.is_counted() &&
      !(key.is_string() && zv::parse_numeric(key.as_string()).form == zv::NumericString::Form::whole)) {
    return false;
  }
  return !element(container, step, true).is_null();
}

inline bool has_property(const Value& container, const Step& step) {
  const Value* found = container.is_object() ? container.as_object().find(zv::to_string(*step)) : nullptr;
  return found != nullptr && !found->deref().is_null();
}

inline bool is_vacant(const Value& value) { return value.is_null() || (value.is_bool() && !value.as_bool()); }

// Makes an array of null. PHP separates even if the write then fails.
template <class Write>
auto write_array(Value& slot, Write write) -> decltype(write(slot.as_array())) {
  if (is_vacant(slot.deref())) slot.assign(zv::Array());
  error_unless(slot.deref().is_array());
  try {
    return write(slot.deref().as_array());
  } catch (const zv::Error&) {
    slot.deref().as_array().separate();
    throw;
  }
}

inline Value& element_slot(Value& slot, const Step& step) {
  return write_array(slot,
                     [&](zv::Array& table) -> Value& { return table.find_or_insert(zv::to_key(*step)); });
}

inline Value& appended_slot(Value& slot) {
  return write_array(slot, [](zv::Array& table) -> Value& { return table.append_slot(); });
}

inline const zv::Object& object_in(const Value& slot) {
  error_unless(slot.deref().is_object());
  return slot.deref().as_object();
}

// Whether a write goes to __get. PHP then separates the property table, as unsetting what is missing does.
inline bool turns_to_getter(const zv::Object& object, const zv::String& name) {
  if (!object.calls_getter(name)) return false;
  if (!std::string_view(name).starts_with('\0')) object.unset(name);
  return true;
}

// What is written to the result of __get is lost with `temporary`.
inline Value& property_slot(Value& slot, const Step& step, Value&& temporary = {}) {
  const zv::Object& object = object_in(slot);
  const zv::String name = zv::to_string(*step);
  return turns_to_getter(object, name) ? temporary = object.read(name) : object.slot(name);
}

// An object takes no element, and is held while the value is dropped.
inline Value& refuse_if_object(Value& slot, Value& value) {
  const Value held = slot.deref().is_object() ? slot.deref() : Value();
  if (held.is_object()) value = Value();
  error_unless(!held.is_object());
  return slot;
}

inline void append(Value& slot, Value value) {
  refuse_if_object(slot, value);
  write_array(slot, [&](zv::Array& table) { table.append(value); });
}

inline void set_element(Value& slot, const Step& step, Value value) {
  refuse_if_object(slot, value);
  if (!slot.deref().is_string()) {
    return write_array(slot, [&](zv::Array& table) {
      const Value key = *step;
      const Value* old = table.find(zv::to_key(key));
      if (old != nullptr && old->is_reference())
        return table.find_or_insert(zv::to_key(key)).assign(std::move(value));
      table.set(zv::to_key(key), std::move(value));
    });
  }
  const std::optional<std::int64_t> offset = byte_offset(*step);
  error_unless(offset.has_value());
  std::int64_t index = offset.value_or(0);
  if (index < 0 && (index += std::ssize(slot.deref().as_string())) < 0) return;
  const std::string text(zv::to_string(value).view());
  error_unless(!text.empty());
  slot.deref().as_string().set_byte(static_cast<std::size_t>(index), text.front());
}

inline void set_property(Value& slot, const Step& step, Value value) {
  object_in(slot).write(zv::to_string(*step), std::move(value));
}

inline void append_text(Value& slot, const Value& suffix) {
  if (slot.deref().is_string() && suffix.is_string() && slot.deref().counted() == suffix.counted()) {
    // The count that `suffix` holds would hide that the string is appended to itself in place.
    zv::String alone(suffix.as_string().view());
    alone.append(alone);
    return slot.assign(std::move(alone));
  }
  if (slot.deref().is_string()) return slot.deref().as_string().append(zv::to_string(suffix));
  slot.assign(zv::String::concat(zv::to_string(slot), zv::to_string(suffix)));
}

inline void append_text_to_property(Value& slot, const Step& step, const Value& suffix) {
  const zv::Object& object = object_in(slot);
  const zv::String name = zv::to_string(*step);
  if (!turns_to_getter(object, name)) return append_text(object.slot(name), suffix);
  Value text = object.read(name);
  append_text(text, suffix);
  object.write(name, std::move(text));
}

// Nothing behind __get can be bound.
inline Value& bindable_slot(Value& slot, const Step& step) {
  const zv::String name = zv::to_string(*step);
  error_unless(!turns_to_getter(object_in(slot), name));
  return object_in(slot).slot(name);
}

// On the way to an unset nothing is made: what is missing stands as the null in `missing`.
inline Value& found_variable(std::string_view name, Value&& missing = {}) {
  error_unless(name != "this");
  return zv::SymbolTable::active().find(name) != nullptr ? variable(name) : missing;
}

inline Value& found_element(Value& slot, const Step& step, Value&& missing = {}) {
  const auto find = [&](zv::Array& table) { return table.find_for_write(zv::to_key(*step)); };
  Value* found = is_vacant(slot.deref()) ? nullptr : write_array(slot, find);
  return found != nullptr ? *found : missing;
}

inline Value& found_property(Value& slot, const Step& step, Value&& missing = {}) {
  return slot.deref().is_object() ? property_slot(slot, step, std::move(missing)) : missing;
}

inline void unset_element(Value& slot, const Step& step) {
  if (!is_vacant(slot.deref())) write_array(slot, [&](zv::Array& table) { table.erase(zv::to_key(*step)); });
}

inline void unset_property(Value& slot, const Step& step) {
  if (slot.deref().is_object()) object_in(slot).unset(zv::to_string(*step));
}

}  // namespace replay
