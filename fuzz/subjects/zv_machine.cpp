// Each primitive is a call or two of zv's public API, so that what is fuzzed is what users call.
#include "fuzz/subjects/zv_machine.hpp"

#include <zv/array_functions.hpp>
#include <zv/compare.hpp>
#include <zv/convert.hpp>
#include <zv/dump.hpp>
#include <zv/inspect.hpp>
#include <zv/numeric.hpp>

#include "fuzz/subjects/zv_cells.hpp"

namespace zvfuzz {
namespace {

using zv::Value;

Value& at(Slot* slot) { return *reinterpret_cast<Value*>(slot); }
Slot* to_slot(const Value* value) { return reinterpret_cast<Slot*>(const_cast<Value*>(value)); }
zv::Array& array_in(Slot* slot) { return at(slot).deref().as_array(); }
Value take(Owned& owned) { return Value::adopt(to_zval(owned.leak())); }
Cell found(const Value* value) { return value != nullptr ? to_cell(value->deref()) : Cell{}; }
zv::Key converted_key(Cell key) { return zv::to_key(*Borrowed(key)); }
// Callers make keys in three ways, each with paths of its own in zv. The commonest primitives skip the
// conversion, and pass about half of all temporary strings as bare bytes.
[[gnu::noinline]] zv::Key string_or_converted_key(Cell key, bool may_be_bytes) {
  if (!key.is(Type::string)) return converted_key(key);
  const Borrowed value(key);
  const zv::String& string = value->as_string();
  const std::string_view text = string;
  const bool is_odd = !text.empty() && (text.size() + static_cast<unsigned char>(text.back())) % 2 != 0;
  return may_be_bytes && is_odd && string.refcount() == 1 ? zv::Key(text) : zv::Key(string);
}
zv::Key key_of(Cell key, bool may_be_bytes = true) {
  return key.is(Type::integer) ? zv::Key(key.integer()) : string_or_converted_key(key, may_be_bytes);
}
zv::SymbolTable variables() { return zv::SymbolTable::active(); }
zv::heap::Lifetime lifetime(bool persistent) {
  return persistent ? zv::heap::Lifetime::Persistent : zv::heap::Lifetime::Request;
}

// Out of line, so that the common summaries need no stack frame, which is costly under ASan.
[[gnu::noinline]] Summary summarise_handle(Cell block) {
  const Borrowed value(block);
  if (value->is_object()) return Summary::of_object(value->as_object().class_entry().name());
  return Summary::of_resource(value->as_resource().is_open());
}

// Turns PHP's Error into an empty result.
template <class Action>
auto or_nothing(Action action) -> decltype(action()) {
  try {
    return action();
  } catch (const zv::Error&) {
    return {};
  }
}

// Several Cells as a span of zv's handles, with no count taken.
template <class Handle>
class BorrowedList {
 public:
  explicit BorrowedList(std::span<const Cell> cells) : size_(cells.size()) {
    for (std::size_t i = 0; i < size_; ++i) {
      if constexpr (std::same_as<Handle, Value>) {
        handles_[i] = Value::adopt(to_zval(cells[i]));
      } else {
        handles_[i] = Handle(zv::detail::Adopt{}, cells[i].block<zv::Counted>());
      }
    }
  }
  ~BorrowedList() {
    for (std::size_t i = 0; i < size_; ++i) static_cast<void>(handles_[i].leak());
  }
  operator std::span<const Handle>() const { return {handles_.data(), size_}; }

 private:
  std::array<Handle, max_operands> handles_;
  std::size_t size_;
};

constexpr zv::ResourceType stream{
    "stream", [](void* events) noexcept { static_cast<MachineEvents*>(events)->resource_closed(); }};

}  // namespace

Owned ZvMachine::own(Value value) { return {*this, to_cell(value.leak())}; }

// For what a constructor or a clone returns.
Owned ZvMachine::own_new(Value value) {
  if (value.is_object() && value.as_object().destructor_pending()) {
    promises.note_destructor();
    events_->node_made(value.as_object().id());
  }
  return own(std::move(value));
}

Owned ZvMachine::share(Cell block) {
  to_zval(block).addref();
  return {*this, block};
}
void ZvMachine::release(Cell block) { promises.release(block.block<zv::Counted>()); }
Summary ZvMachine::summarise(Cell block) {
  if (block.is(Type::string)) return Summary::of_string(bytes(block));
  return block.is(Type::array) ? Summary::of_array(count(block)) : summarise_handle(block);
}

Cell ZvMachine::read(const Slot* slot) { return found(reinterpret_cast<const Value*>(slot)); }
void ZvMachine::assign(Slot* slot, Owned value) { at(slot).assign(take(value)); }
Owned ZvMachine::make_reference(Slot* slot) { return own(at(slot).make_reference()); }
void ZvMachine::bind(Slot* slot, Owned reference) { at(slot) = take(reference); }
Slot* ZvMachine::referent(Cell reference) { return to_slot(&Borrowed(reference)->deref()); }
Owned ZvMachine::new_reference(Owned value) { return own(take(value).make_reference()); }

Slot* ZvMachine::find_variable(std::string_view name) { return to_slot(variables().find(name)); }
Slot* ZvMachine::write_variable(std::string_view name) {
  return or_nothing([&] { return to_slot(&variables().find_or_insert(name)); });
}
void ZvMachine::unset_variable(std::string_view name) { variables().unset(name); }
void ZvMachine::enter_call() {
  scopes_.push_back(std::make_unique<zv::Scope>());
  symbol_tables.push_back(&variables().variables());
}
void ZvMachine::leave_call() {
  symbol_tables.pop_back();
  scopes_.pop_back();
}
bool ZvMachine::bind_global(std::string_view name) {
  return or_nothing([&] {
    variables().bind_global(name);
    return true;
  });
}

Owned ZvMachine::new_string(std::string_view bytes) { return own(bytes); }
std::string_view ZvMachine::bytes(Cell string) { return Borrowed(string)->as_string(); }
Owned ZvMachine::concat(Cell left, Cell right) { return own(zv::String::concat(bytes(left), bytes(right))); }
void ZvMachine::append_string(Slot* slot, Cell suffix) {
  zv::String& string = at(slot).deref().as_string();
  if (suffix.block<zv::Counted>() != string.block()) return string.append(bytes(suffix));
  // The stepper's counts on the suffix would hide that `$s .= $s` appends a string to itself in place.
  zv::String alone(string.view());
  alone.append(alone);
  string = std::move(alone);
}
void ZvMachine::set_byte(Slot* slot, std::size_t offset, char byte) {
  zv::String& string = at(slot).deref().as_string();
  // Odd offsets take the other way to write in place.
  if (offset % 2 == 0 || offset >= string.size() || string.refcount() != 1)
    return string.set_byte(offset, byte);
  string.mutable_data()[offset] = byte;
}
Owned ZvMachine::substr(Cell string, std::int64_t offset, std::optional<std::int64_t> length) {
  return own(zv::substr(Borrowed(string)->as_string(), offset, length));
}
Owned ZvMachine::intern(Cell value) {
  if (value.is(Type::string)) return own(zv::String::intern(bytes(value)));
  Owned frozen =
      value.is(Type::array) ? or_nothing([&] { return own(Borrowed(value)->as_array().freeze()); }) : Owned{};
  return frozen ? std::move(frozen) : share(value);
}

Owned ZvMachine::new_array() { return own(zv::Array()); }
bool ZvMachine::takes_as_key(Cell container) {
  return or_nothing([&] { return std::optional(converted_key(container)); }).has_value();
}
std::size_t ZvMachine::count(Cell array) { return Borrowed(array)->as_array().size(); }
Cell ZvMachine::find(Cell array, Cell key) { return found(Borrowed(array)->as_array().find(key_of(key))); }
Cell ZvMachine::find(Cell array, std::string_view key) {
  return found(Borrowed(array)->as_array().find(key));
}
Cell ZvMachine::last_key(Cell array) {
  const auto last = Borrowed(array)->as_array().last();
  return last ? to_cell(last->key) : Cell{};
}
Cell ZvMachine::current_key(Cell array) {
  const auto current = Borrowed(array)->as_array().current();
  return current ? to_cell(current->key) : Cell{};
}
Cell ZvMachine::current_value(Cell array) {
  const auto current = Borrowed(array)->as_array().current();
  return current ? found(&current->value) : Cell{};
}
void ZvMachine::visit(Cell array_or_object, bool backwards, Visitor& visitor) {
  const Borrowed container(array_or_object);
  if (container->is_object()) {
    for (const Value& property : container->as_object().declared()) {
      if (!visitor.visit({}, found(&property))) return;
    }
  }
  const zv::Array& array = container->is_object() ? container->as_object().dynamic() : container->as_array();
  const auto goes_on = [&](zv::Element element) {
    return visitor.visit(to_cell(element.key), found(&element.value));
  };
  if (backwards) {
    for (auto element = array.end(); element != array.begin();) {
      if (!goes_on(*--element)) break;
    }
  } else {
    for (auto element = array.begin(); element != array.end() && goes_on(*element);) ++element;
  }
}
TableState ZvMachine::table_state(Cell array) {
  const Borrowed value(array);
  const zv::Array& table = value->as_array();
  const zv::inspect::Layout layout = zv::inspect::layout(table);
  return {.count = static_cast<std::uint32_t>(table.size()),
          .holes = static_cast<std::uint32_t>(layout.holes),
          .capacity = static_cast<std::uint32_t>(layout.capacity),
          .form = static_cast<std::uint8_t>(static_cast<int>(layout.form) + 1),
          .shared = table.refcount() != 1,
          .has_cursors = layout.has_cursors,
          .pointer_moved = table.block()->pointer != 0,
          .pointer_at_end = table.block()->pointer >= table.block()->used};
}

bool ZvMachine::build(Owned& array, Cell key, Owned value) {
  Value literal = take(array);
  bool built = true;
  if (key.is(Type::undefined)) {
    built = append(to_slot(&literal), std::move(value));
  } else {
    literal.as_array().set(key_of(key, false), take(value));
  }
  array = own(std::move(literal));
  return built;
}

void ZvMachine::separate(Slot* array) { array_in(array).separate(); }
Slot* ZvMachine::write_element(Slot* array, Cell key) {
  return to_slot(&array_in(array).find_or_insert(converted_key(key)));
}
Slot* ZvMachine::find_element(Slot* array, Cell key) {
  return to_slot(array_in(array).find_for_write(key_of(key)));
}
// PHP separates before it finds the next key taken; zv leaves a call that throws without effect.
Slot* ZvMachine::append_element(Slot* array) {
  Slot* const element = or_nothing([&] { return to_slot(&array_in(array).append_slot()); });
  if (element == nullptr) separate(array);
  return element;
}
bool ZvMachine::append(Slot* array, Owned value) {
  // Kept until the separation is over: it may be what shares the array.
  const Value appended = take(value);
  const bool fits = or_nothing([&] {
    array_in(array).append(appended);
    return true;
  });
  if (!fits) separate(array);
  return fits;
}
void ZvMachine::set_element(Slot* array, Cell key, Owned value) {
  zv::Array& table = array_in(array);
  // Storing bytes allocates once more, and an exported test must fail at the same allocation.
  const zv::Key normal = key_of(key, !hooks.may_fail());
  const Value* const old = table.find(normal);
  if (old != nullptr && old->is_reference()) return table.find_or_insert(normal).assign(take(value));
  table.set(normal, take(value));
}
bool ZvMachine::add(Slot* array, Cell key, Owned value) {
  return array_in(array).add(converted_key(key), take(value));
}
void ZvMachine::erase(Slot* array, Cell key) { array_in(array).erase(key_of(key)); }
void ZvMachine::clear(Slot* array) { array_in(array).clear(); }
void ZvMachine::reserve(Slot* array, std::size_t count) {
  array_in(array).reserve(count, count % 2 == 0 ? zv::Array::Keys::Renumber : zv::Array::Keys::Keep);
  const zv::inspect::Layout layout = zv::inspect::layout(array_in(array));
  promises.expect(layout.capacity - layout.holes >= count, "reserve() left too little room");
}
void ZvMachine::compact(Slot* array) {
  array_in(array).compact();
  promises.expect(zv::inspect::layout(array_in(array)).holes == 0, "compact() left a hole");
}
void ZvMachine::move_pointer(Slot* array, PointerMove move) {
  static constexpr std::array moves{&zv::Array::pointer_reset, &zv::Array::pointer_end,
                                    &zv::Array::pointer_next, &zv::Array::pointer_prev};
  (array_in(array).*moves[static_cast<std::size_t>(move)])();
}
Owned ZvMachine::pop(Slot* array) { return own(array_in(array).pop()); }
Owned ZvMachine::shift(Slot* array) { return own(array_in(array).shift()); }
void ZvMachine::unshift(Slot* array, std::span<const Cell> values) {
  array_in(array).unshift(BorrowedList<Value>(values));
}
Owned ZvMachine::splice(Slot* array, std::int64_t offset, std::optional<std::int64_t> length,
                        Cell replacement) {
  zv::Array& table = array_in(array);
  const zv::Range range = zv::clamp_range(table.size(), offset, length);
  return own(table.splice(range.offset, range.length, Borrowed(replacement)->as_array()));
}
bool ZvMachine::sort(Slot* array, SortBy by) {
  static constexpr std::array sorts{zv::sort, zv::asort, zv::ksort};
  return or_nothing([&] {
    sorts[static_cast<std::size_t>(by)](array_in(array));
    return true;
  });
}

Owned ZvMachine::slice(Cell array, std::int64_t offset, std::optional<std::int64_t> length, bool keep_keys) {
  const auto keys = keep_keys ? zv::Array::Keys::Keep : zv::Array::Keys::Renumber;
  return own(zv::array_slice(Borrowed(array)->as_array(), offset, length, keys));
}
Owned ZvMachine::merge(std::span<const Cell> arrays) {
  return own(zv::array_merge(BorrowedList<zv::Array>(arrays)));
}
Owned ZvMachine::keys(Cell array) { return own(zv::array_keys(Borrowed(array)->as_array())); }
Owned ZvMachine::values(Cell array) { return own(zv::array_values(Borrowed(array)->as_array())); }

void ZvMachine::open_cursor(std::size_t cursor, Cell reference) {
  Value variable = *Borrowed(reference);
  cursors[cursor] = std::make_unique<zv::Cursor>(variable);
}
Owned ZvMachine::step_cursor(std::size_t cursor) {
  std::optional<Value> key = cursors[cursor]->next();
  if (!key) close_cursor(cursor);
  return own(std::move(key).value_or(Value()));
}
Slot* ZvMachine::cursor_element(std::size_t cursor) {
  const bool has_element = cursors[cursor] && cursors[cursor]->element().is_reference();
  return has_element ? to_slot(&cursors[cursor]->value()) : nullptr;
}
Slot* ZvMachine::cursor_variable(std::size_t cursor) {
  return cursors[cursor] ? to_slot(&cursors[cursor]->variable().deref()) : nullptr;
}
void ZvMachine::close_cursor(std::size_t cursor) { cursors[cursor].reset(); }

Owned ZvMachine::cast(Cell value, Type type) {
  const Borrowed from(value);
  switch (type) {
    case Type::boolean:
      return own(zv::to_bool(*from));
    case Type::integer:
      return own(zv::to_int(*from));
    case Type::real:
      return own(zv::to_float(*from));
    case Type::string:
      return or_nothing([&] { return own(zv::to_string(*from)); });
    case Type::array:
      return own(zv::to_array(*from));
    default:
      return own(zv::to_object(*from));
  }
}
Owned ZvMachine::coerce(Cell value, Type type) {
  const std::string_view function = type == Type::boolean   ? "zv_as_bool"
                                    : type == Type::integer ? "zv_as_int"
                                                            : "zv_as_string";
  return or_nothing([&] { return own(fixtures_.engine().call(function, {&*Borrowed(value), 1})); });
}
std::optional<std::pair<std::int64_t, bool>> ZvMachine::leading_integer(Cell string) {
  const zv::NumericString numeric = zv::parse_numeric(bytes(string));
  if (numeric.form == zv::NumericString::Form::none || !numeric.is_int) return std::nullopt;
  return std::pair(numeric.int_value, numeric.form == zv::NumericString::Form::whole);
}
Owned ZvMachine::binary(Op op, Cell left, Cell right) {
  const Borrowed a(left);
  const Borrowed b(right);
  return or_nothing([&] {
    if (op == Op::add) return own(zv::add(*a, *b));
    if (op == Op::compare) return own(zv::compare(*a, *b));
    return own(op == Op::equal ? zv::equal(*a, *b) : zv::identical(*a, *b));
  });
}
void ZvMachine::dump(Cell value, bool with_refcounts, std::string& output) {
  if (with_refcounts) {
    zv::refcount_dump(*Borrowed(value));
  } else {
    output += zv::var_dump(*Borrowed(value)).view();
  }
}

Owned ZvMachine::call(const Callable& callable, Cell object, std::span<const Cell> arguments) {
  return or_nothing([&] {
    Value result = fixtures_.call(callable, *Borrowed(object), BorrowedList<Value>(arguments));
    return callable.kind == CallKind::construct ? own_new(std::move(result)) : own(std::move(result));
  });
}
Owned ZvMachine::clone(Cell object) { return own_new(Borrowed(object)->as_object().clone()); }
std::uint64_t ZvMachine::object_id(Cell object) { return Borrowed(object)->as_object().id(); }
Cell ZvMachine::find_property(Cell object, std::string_view name) {
  return found(Borrowed(object)->as_object().find(name));
}
Owned ZvMachine::read_property(Cell object, Cell name) {
  return or_nothing([&] { return own(Borrowed(object)->as_object().read(Borrowed(name)->as_string())); });
}
bool ZvMachine::needs_getter(Cell object, Cell name) {
  return Borrowed(object)->as_object().calls_getter(Borrowed(name)->as_string());
}
Slot* ZvMachine::write_property(Cell object, Cell name) {
  return or_nothing(
      [&] { return to_slot(&Borrowed(object)->as_object().slot(Borrowed(name)->as_string())); });
}
bool ZvMachine::unset_property(Cell object, Cell name) {
  return or_nothing([&] {
    Borrowed(object)->as_object().unset(Borrowed(name)->as_string());
    return true;
  });
}
Owned ZvMachine::open_resource() { return own(zv::Resource(stream, events_)); }
bool ZvMachine::close_resource(Cell resource) {
  const Borrowed value(resource);
  const bool is_open = or_nothing([&] { return value->as_resource().payload(stream) != nullptr; });
  value->as_resource().close();
  return is_open;
}
void ZvMachine::collect_cycles() { zv::gc::collect(); }
void ZvMachine::set_collection_threshold(std::size_t roots) { promises.set_threshold(roots); }

char* ZvMachine::allocate(std::size_t size, bool persistent) {
  return static_cast<char*>(zv::heap::allocate(size, lifetime(persistent)));
}
char* ZvMachine::allocate_zeroed(std::size_t count, std::size_t size, bool persistent) {
  try {
    return static_cast<char*>(zv::heap::allocate_zeroed(count, size, lifetime(persistent)));
  } catch (const zv::OutOfMemory&) {
    if (size != 0 && count > SIZE_MAX / size) return nullptr;
    throw;
  }
}
char* ZvMachine::reallocate(char* block, std::size_t /*old_size*/, std::size_t size, bool persistent) {
  return static_cast<char*>(zv::heap::reallocate(block, size, lifetime(persistent)));
}
char* ZvMachine::duplicate(std::string_view bytes, bool persistent) {
  return zv::heap::duplicate(bytes, lifetime(persistent));
}
void ZvMachine::free(char* block, bool persistent) { promises.free(block, lifetime(persistent)); }
void ZvMachine::set_memory_limit(std::size_t bytes) {
  hooks.limited = bytes != 0;
  promises.set_limit(hooks.limited ? bytes : zv::heap::no_limit);
}
void ZvMachine::fail_allocation(std::size_t nth, bool from_then_on) {
  hooks.countdown = nth;
  hooks.keeps_failing = from_then_on;
}

void ZvMachine::start_request(MachineEvents& events, std::uint64_t hash_seed, unsigned collision_mode) {
  constexpr unsigned colliding_modes = static_cast<unsigned>(zv::HashMode::TwoGroups);
  const unsigned mode = collision_mode == 0 ? 0 : 1 + (collision_mode - 1) % colliding_modes;
  events_ = &events;
  hooks.request_blocks = 0;
  hooks.last_freed = nullptr;
  ZvFixtures::set_events(events_);
  request_.emplace(fixtures_.engine(), zv::RequestOptions{.hash_seed = hash_seed,
                                                          .hash_mode = static_cast<zv::HashMode>(mode),
                                                          .gc_threshold = 0,
                                                          .hooks = is_tracked ? &hooks : nullptr});
  symbol_tables.assign(1, &zv::SymbolTable::global().variables());
}
void ZvMachine::run_last_destructors() { zv::Request::current().call_destructors(); }
void ZvMachine::drop_globals() {
  zv::Request::current().globals() = {};
  zv::gc::collect();
}
bool ZvMachine::end_request(std::size_t abandoned_blocks) {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a request is running
  const zv::RequestReport report = request_->end();
  request_.reset();
  promises.end_request(report, ZvFixtures::take_failed_destructors());
  if (!is_tracked) return (report.leaked_bytes == 0) == (abandoned_blocks == 0);
  promises.check_leak_list(report);
  return report.leaks.size() == abandoned_blocks;
}

}  // namespace zvfuzz
