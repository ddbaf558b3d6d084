// Each primitive is a line or two over the model; the rules themselves are in oracle/.
#include "fuzz/harness/oracle_machine.hpp"

#include <algorithm>

#include "fuzz/harness/oracle_fixtures.hpp"
#include "oracle/compare.hpp"
#include "oracle/convert.hpp"
#include "oracle/dump.hpp"
#include "oracle/numbers.hpp"
#include "oracle/objects.hpp"

namespace zvfuzz {
namespace {

using oracle::Value;

static_assert(static_cast<Type>(oracle::Type::string) == Type::string &&
              static_cast<Type>(oracle::Type::reference) == Type::reference);

Value take(Owned& owned) {
  const Cell cell = owned.leak();
  return cell.type > Type::string ? Value::adopting(*cell.block<oracle::Counted>()) : to_value(cell);
}

oracle::Vector<Value> to_values(std::span<const Cell> cells) {
  oracle::Vector<Value> values;
  std::ranges::transform(cells, std::back_inserter(values), to_value);
  return values;
}

Value& at(Slot* slot) { return *reinterpret_cast<Value*>(slot); }
Slot* to_slot(Value* value) { return reinterpret_cast<Slot*>(value); }
Cell found(const Value* value) { return value != nullptr ? to_cell(value->referent()) : Cell{}; }
oracle::Array& array_of(Cell cell) { return *cell.block<oracle::Array>(); }
oracle::Object& object_of(Cell cell) { return *cell.block<oracle::Object>(); }
oracle::Key key_of(Cell cell) { return oracle::to_key(to_value(cell)); }

}  // namespace

Value to_value(Cell cell) {
  switch (cell.type) {
    case Type::undefined:
      return {};
    case Type::null:
      return Value::null();
    case Type::boolean:
      return Value::of_bool(cell.bits != 0);
    case Type::integer:
      return Value::of_integer(cell.integer());
    case Type::real:
      return Value::of_real(cell.real());
    case Type::string:
      return Value::sharing(*cell.block<const std::string_view>());
    default:
      return Value::sharing(*cell.block<oracle::Counted>());
  }
}

Cell to_cell(const Value& value) {
  const auto type = static_cast<Type>(value.type());
  if (value.is_counted()) return Cell::of_block(type, &value.counted());
  if (type == Type::string) return Cell::of_block(type, &value.string());
  if (type == Type::real) return Cell::of_real(value.real());
  return {type > Type::null ? static_cast<std::uint64_t>(value.integer()) : 0, type};
}

Owned OracleMachine::own(Value value) {
  const Cell cell = to_cell(value);
  value.leak();
  return {*this, cell};
}

oracle::Array& OracleMachine::separated(Slot* array) { return oracle::separate(at(array)); }

Owned OracleMachine::share(Cell block) { return own(to_value(block)); }
void OracleMachine::release(Cell block) {
  if (!block.is(Type::string)) Value::adopting(*block.block<oracle::Counted>());
}
Summary OracleMachine::summarise(Cell block) {
  if (block.is(Type::string)) return Summary::of_string(bytes(block));
  if (block.is(Type::array)) return Summary::of_array(count(block));
  if (block.is(Type::object)) return Summary::of_object(object_of(block).type_of->name);
  return Summary::of_resource(block.block<oracle::Resource>()->open);
}

Cell OracleMachine::read(const Slot* slot) { return found(reinterpret_cast<const Value*>(slot)); }
void OracleMachine::assign(Slot* slot, Owned value) { at(slot).referent() = take(value); }
Owned OracleMachine::make_reference(Slot* slot) { return own(oracle::make_reference(*world_, at(slot))); }
void OracleMachine::bind(Slot* slot, Owned reference) { at(slot) = take(reference); }
Slot* OracleMachine::referent(Cell reference) {
  return to_slot(&reference.block<oracle::Reference>()->value);
}
Owned OracleMachine::new_reference(Owned value) {
  Value slot = take(value);
  return make_reference(to_slot(&slot));
}

Slot* OracleMachine::find_variable(std::string_view name) { return to_slot(world_->find_variable(name)); }
Slot* OracleMachine::write_variable(std::string_view name) { return to_slot(world_->write_variable(name)); }
void OracleMachine::unset_variable(std::string_view name) { world_->unset_variable(name); }
void OracleMachine::enter_call() { world_->enter_call(); }
void OracleMachine::leave_call() { world_->leave_call(); }
bool OracleMachine::bind_global(std::string_view name) { return world_->bind_global(name); }

Owned OracleMachine::new_string(std::string_view bytes) { return own(Value::of_string(bytes)); }
std::string_view OracleMachine::bytes(Cell string) { return *string.block<const std::string_view>(); }
Owned OracleMachine::concat(Cell left, Cell right) {
  return own(Value::of_string(bytes(left), bytes(right)));
}
void OracleMachine::append_string(Slot* slot, Cell suffix) { assign(slot, concat(read(slot), suffix)); }
void OracleMachine::set_byte(Slot* slot, std::size_t offset, char byte) {
  std::string text(bytes(read(slot)));
  text.resize(std::max(text.size(), offset + 1), ' ');
  text[offset] = byte;
  assign(slot, new_string(text));
}
Owned OracleMachine::substr(Cell string, std::int64_t offset, std::optional<std::int64_t> length) {
  const auto [start, size] = oracle::clamp_range(bytes(string).size(), offset, length);
  return new_string(bytes(string).substr(start, size));
}
Owned OracleMachine::intern(Cell value) { return own(oracle::freeze(to_value(value))); }

Owned OracleMachine::new_array() { return own(world_->new_array()); }
std::size_t OracleMachine::count(Cell array) { return array_of(array).table.size(); }
Cell OracleMachine::find(Cell array, Cell key) { return found(array_of(array).table.find(key_of(key))); }
Cell OracleMachine::find(Cell array, std::string_view key) {
  return find(array, Cell::of_block(Type::string, &key));
}
Cell OracleMachine::last_key(Cell array) {
  oracle::Table& table = array_of(array).table;
  return table.empty() ? Cell{} : to_cell(std::prev(table.end())->second.key.value());
}
Cell OracleMachine::current_key(Cell array) {
  const auto* const entry = oracle::current(array_of(array));
  return entry != nullptr ? to_cell(entry->key.value()) : Cell{};
}
Cell OracleMachine::current_value(Cell array) {
  const auto* const entry = oracle::current(array_of(array));
  return entry != nullptr ? found(&entry->value) : Cell{};
}
void OracleMachine::visit(Cell array_or_object, bool backwards, Visitor& visitor) {
  if (array_or_object.is(Type::object)) {
    const oracle::Object& object = object_of(array_or_object);
    const bool goes_on = std::ranges::all_of(
        object.declared, [&](const Value& property) { return visitor.visit({}, found(&property)); });
    if (goes_on && object.dynamic.is(oracle::Type::array)) visit(to_cell(object.dynamic), false, visitor);
    return;
  }
  const auto each = [&](auto element, const auto& end) {
    while (element != end &&
           visitor.visit(to_cell(element->second.key.value()), found(&element->second.value)))
      ++element;
  };
  oracle::Table& table = array_of(array_or_object).table;
  backwards ? each(std::reverse_iterator(table.end()), std::reverse_iterator(table.begin()))
            : each(table.begin(), table.end());
}
TableState OracleMachine::table_state(Cell /*array*/) { return {}; }

bool OracleMachine::build(Owned& array, Cell key, Owned value) {
  oracle::Array& target = array_of(*array);
  Value* const element =
      key.is(Type::undefined) ? oracle::append_element(target) : &oracle::write_element(target, key_of(key));
  if (element != nullptr) *element = take(value);
  return element != nullptr;
}

void OracleMachine::separate(Slot* array) { separated(array); }
Slot* OracleMachine::write_element(Slot* array, Cell key) {
  return to_slot(&oracle::write_element(separated(array), key_of(key)));
}
Slot* OracleMachine::find_element(Slot* array, Cell key) {
  return to_slot(separated(array).table.find(key_of(key)));
}
Slot* OracleMachine::append_element(Slot* array) { return to_slot(oracle::append_element(separated(array))); }
void OracleMachine::set_element(Slot* array, Cell key, Owned value) {
  assign(write_element(array, key), std::move(value));
}
bool OracleMachine::append(Slot* array, Owned value) {
  Slot* const element = append_element(array);
  if (element != nullptr) assign(element, std::move(value));
  return element != nullptr;
}
bool OracleMachine::add(Slot* array, Cell key, Owned value) {
  const bool is_new = find_element(array, key) == nullptr;
  if (is_new) set_element(array, key, std::move(value));
  return is_new;
}
void OracleMachine::erase(Slot* array, Cell key) { oracle::erase(separated(array), key_of(key)); }
void OracleMachine::clear(Slot* array) { oracle::clear(separated(array)); }
void OracleMachine::reserve(Slot* array, std::size_t /*count*/) { separated(array); }
void OracleMachine::compact(Slot* array) { separated(array); }
void OracleMachine::move_pointer(Slot* array, PointerMove move) {
  constexpr std::array moves{oracle::reset, oracle::end, oracle::next, oracle::prev};
  moves[static_cast<std::size_t>(move)](separated(array));
}
Owned OracleMachine::pop(Slot* array) { return own(oracle::pop(separated(array))); }
Owned OracleMachine::shift(Slot* array) { return own(oracle::shift(separated(array))); }
void OracleMachine::unshift(Slot* array, std::span<const Cell> values) {
  oracle::unshift(separated(array), to_values(values));
}
Owned OracleMachine::splice(Slot* array, std::int64_t offset, std::optional<std::int64_t> length,
                            Cell replacement) {
  oracle::Array& target = separated(array);
  return own(oracle::splice(target, oracle::clamp_range(target.table.size(), offset, length),
                            array_of(replacement)));
}
bool OracleMachine::sort(Slot* array, SortBy by) {
  oracle::sort(separated(array), by == SortBy::key, by == SortBy::value_renumbered);
  return true;
}

Owned OracleMachine::slice(Cell array, std::int64_t offset, std::optional<std::int64_t> length,
                           bool keep_keys) {
  return own(oracle::slice(array_of(array), oracle::clamp_range(count(array), offset, length), keep_keys));
}
Owned OracleMachine::merge(std::span<const Cell> arrays) {
  return own(oracle::merge(*world_, to_values(arrays)));
}
Owned OracleMachine::keys(Cell array) { return own(oracle::keys(array_of(array))); }
Owned OracleMachine::values(Cell array) { return own(oracle::values(array_of(array))); }

void OracleMachine::open_cursor(std::size_t cursor, Cell reference) {
  cursors[cursor].open(to_value(reference));
}
Owned OracleMachine::step_cursor(std::size_t cursor) { return own(cursors[cursor].step()); }
Slot* OracleMachine::cursor_element(std::size_t cursor) {
  Value& element = cursors[cursor].element();
  return element.is(oracle::Type::reference) ? to_slot(&element.referent()) : nullptr;
}
Slot* OracleMachine::cursor_variable(std::size_t cursor) {
  const Value& variable = cursors[cursor].variable();
  return variable.is(oracle::Type::reference) ? referent(to_cell(variable)) : nullptr;
}
void OracleMachine::close_cursor(std::size_t cursor) { cursors[cursor].close(); }

Owned OracleMachine::cast(Cell value, Type type) {
  return own(oracle::cast(*world_, to_value(value), static_cast<oracle::Type>(type)));
}
Owned OracleMachine::coerce(Cell value, Type type) {
  return own(oracle::coerce(*world_, to_value(value), static_cast<oracle::Type>(type)));
}
std::optional<std::pair<std::int64_t, bool>> OracleMachine::leading_integer(Cell string) {
  const oracle::Numeric numeric = oracle::parse_numeric(bytes(string));
  if (!numeric.number.is(oracle::Type::integer)) return std::nullopt;
  return std::pair(numeric.number.integer(), numeric.is_whole);
}
Owned OracleMachine::binary(Op op, Cell left, Cell right) {
  if (op == Op::add) return own(oracle::add(to_value(left), to_value(right)));
  if (op == Op::identical) {
    const std::optional<bool> same = oracle::identical(to_value(left), to_value(right));
    return same ? Owned::scalar(Cell::of_bool(*same)) : Owned{};
  }
  const std::optional<int> order = oracle::compare(to_value(left), to_value(right));
  if (!order) return {};
  return Owned::scalar(op == Op::equal ? Cell::of_bool(*order == 0) : Cell::of_integer(*order));
}
void OracleMachine::dump(Cell value, bool with_refcounts, std::string& output) {
  if (!with_refcounts) oracle::var_dump(to_value(value), output);
}

Owned OracleMachine::call(const Callable& callable, Cell object, std::span<const Cell> arguments) {
  Value result = call_in_oracle(*world_, callable, to_value(object), to_values(arguments));
  if (callable.name == "Node") events_->node_made(static_cast<std::uint64_t>(result.object().id));
  return own(std::move(result));
}
Owned OracleMachine::clone(Cell object) {
  Value copy = oracle::clone(object_of(object));
  if (copy.object().destructor_pending) events_->node_made(static_cast<std::uint64_t>(copy.object().id));
  return own(std::move(copy));
}
std::uint64_t OracleMachine::object_id(Cell object) {
  return static_cast<std::uint64_t>(object_of(object).id);
}
Cell OracleMachine::find_property(Cell object, std::string_view name) {
  return found(oracle::find_property(object_of(object), Value::sharing(name)));
}
Owned OracleMachine::read_property(Cell object, Cell name) {
  return own(oracle::read_property(to_value(object), to_value(name)));
}
bool OracleMachine::needs_getter(Cell object, Cell name) {
  return oracle::needs_getter(object_of(object), to_value(name));
}
Slot* OracleMachine::write_property(Cell object, Cell name) {
  return to_slot(oracle::write_property(object_of(object), to_value(name)));
}
bool OracleMachine::unset_property(Cell object, Cell name) {
  return oracle::unset_property(object_of(object), to_value(name));
}
Owned OracleMachine::open_resource() { return own(world_->new_resource()); }
bool OracleMachine::close_resource(Cell resource) {
  const bool was_open = resource.block<oracle::Resource>()->open;
  world_->close(*resource.block<oracle::Resource>());
  return was_open;
}
void OracleMachine::collect_cycles() { world_->collect_cycles(); }
void OracleMachine::destruct(const Value& object) { events_->node_destructing(to_cell(object)); }
void OracleMachine::close(oracle::Resource& /*resource*/) { events_->resource_closed(); }

char* OracleMachine::allocate(std::size_t size, bool /*persistent*/) {
  return static_cast<char*>(oracle::allocate(size + 1));
}
char* OracleMachine::allocate_zeroed(std::size_t count, std::size_t size, bool persistent) {
  if (size != 0 && count > std::numeric_limits<std::size_t>::max() / size) return nullptr;
  char* const block = allocate(count * size, persistent);
  std::fill_n(block, count * size, '\0');
  return block;
}
char* OracleMachine::reallocate(char* block, std::size_t old_size, std::size_t size, bool persistent) {
  char* const moved = allocate(size, persistent);
  std::copy_n(block, std::min(old_size, size), moved);
  return moved;
}
char* OracleMachine::duplicate(std::string_view bytes, bool persistent) {
  char* const block = allocate(bytes.size(), persistent);
  *std::ranges::copy(bytes, block).out = '\0';
  return block;
}

// The model has no threshold, frees nothing and never runs out.
void OracleMachine::set_collection_threshold(std::size_t /*roots*/) {}
void OracleMachine::free(char* /*block*/, bool /*persistent*/) {}
void OracleMachine::set_memory_limit(std::size_t /*bytes*/) {}
void OracleMachine::fail_allocation(std::size_t /*nth*/, bool /*from_then_on*/) {}

bool OracleMachine::over_budget() {
  // About eight copies of the largest bulk array.
  constexpr std::size_t most_bytes = std::size_t{96} << 20;
  // A subject's time grows with the square of a table's size when its keys collide.
  constexpr std::size_t most_bytes_colliding = std::size_t{2} << 20;
  // The model releases by recursion, and no chain can be longer than this.
  constexpr std::size_t most_containers = 30'000;
  return oracle::arena_bytes() > (keys_collide_ ? most_bytes_colliding : most_bytes) ||
         world_->containers().size() > most_containers;
}
void OracleMachine::start_request(MachineEvents& events, std::uint64_t /*hash_seed*/,
                                  unsigned collision_mode) {
  keys_collide_ = collision_mode != 0;
  events_ = &events;
  const oracle::World* const earlier =
      std::exchange(world_, oracle::make<oracle::World>(static_cast<oracle::Host&>(*this), witness));
  if (earlier == nullptr) return;
  world_->order_is_open = earlier->order_is_open;
  world_->scheduled_destructors = earlier->scheduled_destructors;
}
void OracleMachine::run_last_destructors() { world_->run_last_destructors(); }
void OracleMachine::drop_globals() { world_->drop_globals(); }
bool OracleMachine::end_request(std::size_t /*abandoned_blocks*/) { return true; }

}  // namespace zvfuzz
