// Machine: the primitives that the stepper turns a statement into. The oracle and zv each provide them.
//
// A Cell argument is borrowed and never a reference; an `Owned` one is consumed. A primitive that allocates
// may throw OutOfMemory, and then has changed nothing. One that PHP answers with an Error returns an
// undefined value, a null slot or false. One that drops a value may run a destructor, after which every Slot
// is stale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "fuzz/harness/cell.hpp"
#include "fuzz/harness/observation.hpp"
#include "fuzz/program/fixtures.hpp"

namespace zvfuzz {

class Machine;

// Where a machine keeps one value, which may be a reference: a variable, an element or a property.
struct Slot;

// One count on a value.
class Owned {
 public:
  Owned() = default;
  Owned(Machine& machine, Cell adopted) : machine_(&machine), cell_(adopted) {}
  static Owned scalar(Cell cell) {
    Owned owned;
    owned.cell_ = cell;
    return owned;
  }
  Owned(Owned&& other) noexcept : machine_(other.machine_), cell_(other.leak()) {}
  // The earlier value is released last, as its destructor may look here.
  Owned& operator=(Owned&& other) noexcept {
    Owned earlier(std::move(other));
    std::swap(machine_, earlier.machine_);
    std::swap(cell_, earlier.cell_);
    return *this;
  }
  ~Owned();

  Cell operator*() const { return cell_; }
  const Cell* operator->() const { return &cell_; }
  explicit operator bool() const { return !cell_.is(Type::undefined); }
  [[nodiscard]] Cell leak() { return std::exchange(cell_, {}); }

 private:
  Machine* machine_ = nullptr;
  Cell cell_;
};

enum class PointerMove : std::uint8_t { reset, end, next, prev };
enum class SortBy : std::uint8_t { value_renumbered, value, key };

// Receives an array's elements or an object's properties, references looked through; false stops the walk.
class Visitor {
 public:
  virtual bool visit(Cell key, Cell value) = 0;

 protected:
  ~Visitor() = default;
};

// What a machine tells the stepper.
class MachineEvents {
 public:
  virtual void node_made(std::uint64_t object_id) = 0;
  virtual void node_destructing(Cell node) = 0;
  virtual void resource_closed() = 0;

 protected:
  ~MachineEvents() = default;
};

class Machine {
 public:
  // Counts.
  virtual Owned share(Cell block) = 0;
  virtual void release(Cell block) = 0;
  virtual Summary summarise(Cell block) = 0;

  // Slots.
  virtual Cell read(const Slot* slot) = 0;             // looks through a reference
  virtual void assign(Slot* slot, Owned value) = 0;    // writes through a reference
  virtual Owned make_reference(Slot* slot) = 0;        // the slot's reference, made if need be
  virtual void bind(Slot* slot, Owned reference) = 0;  // replaces the slot's own reference or value
  virtual Slot* referent(Cell reference) = 0;
  virtual Owned new_reference(Owned value) = 0;

  // Variables of the active symbol table. Writing `this` is an Error.
  virtual Slot* find_variable(std::string_view name) = 0;
  virtual Slot* write_variable(std::string_view name) = 0;
  virtual void unset_variable(std::string_view name) = 0;
  virtual void enter_call() = 0;
  virtual void leave_call() = 0;  // only inside a call
  virtual bool bind_global(std::string_view name) = 0;

  // Strings. The slots hold a string.
  virtual Owned new_string(std::string_view bytes) = 0;
  virtual std::string_view bytes(Cell string) = 0;
  virtual Owned concat(Cell left, Cell right) = 0;
  virtual void append_string(Slot* slot, Cell suffix) = 0;
  virtual void set_byte(Slot* slot, std::size_t offset, char byte) = 0;  // pads with spaces
  virtual Owned substr(Cell string, std::int64_t offset, std::optional<std::int64_t> length) = 0;
  virtual Owned intern(Cell value) = 0;

  // Reading arrays. A key is any scalar, string or resource; the machine normalises it.
  virtual Owned new_array() = 0;
  // Asked only of an array or an object, which PHP refuses.
  virtual bool takes_as_key(Cell /*container*/) { return false; }
  virtual std::size_t count(Cell array) = 0;
  virtual Cell find(Cell array, Cell key) = 0;  // undefined if missing
  virtual Cell find(Cell array, std::string_view key) = 0;
  virtual Cell last_key(Cell array) = 0;     // undefined if empty
  virtual Cell current_key(Cell array) = 0;  // undefined off the end
  virtual Cell current_value(Cell array) = 0;
  virtual void visit(Cell array_or_object, bool backwards, Visitor& visitor) = 0;
  virtual TableState table_state(Cell array) = 0;

  // Building an array that nothing else holds yet. With an undefined key it appends, which may be an Error.
  virtual bool build(Owned& array, Cell key, Owned value) = 0;

  // Changing arrays. The slots hold an array, and each of these separates it.
  virtual void separate(Slot* array) = 0;
  virtual Slot* write_element(Slot* array, Cell key) = 0;  // inserts null if missing
  virtual Slot* find_element(Slot* array, Cell key) = 0;   // null if missing
  virtual Slot* append_element(Slot* array) = 0;
  virtual void set_element(Slot* array, Cell key, Owned value) = 0;  // as write_element, then assign
  virtual bool append(Slot* array, Owned value) = 0;
  virtual bool add(Slot* array, Cell key, Owned value) = 0;  // false if the key exists
  virtual void erase(Slot* array, Cell key) = 0;
  virtual void clear(Slot* array) = 0;
  virtual void reserve(Slot* array, std::size_t count) = 0;
  virtual void compact(Slot* array) = 0;
  virtual void move_pointer(Slot* array, PointerMove move) = 0;
  virtual Owned pop(Slot* array) = 0;  // null if empty
  virtual Owned shift(Slot* array) = 0;
  virtual void unshift(Slot* array, std::span<const Cell> values) = 0;
  virtual Owned splice(Slot* array, std::int64_t offset, std::optional<std::int64_t> length,
                       Cell replacement) = 0;
  virtual bool sort(Slot* array, SortBy by) = 0;

  // Fresh arrays.
  virtual Owned slice(Cell array, std::int64_t offset, std::optional<std::int64_t> length,
                      bool keep_keys) = 0;
  virtual Owned merge(std::span<const Cell> arrays) = 0;
  virtual Owned keys(Cell array) = 0;
  virtual Owned values(Cell array) = 0;

  // Cursors, by number below `cursor_count`. Opening leaves one before the first element.
  static constexpr std::size_t cursor_count = handle_count;
  virtual void open_cursor(std::size_t cursor, Cell reference) = 0;  // a closed one, on an array
  virtual Owned step_cursor(std::size_t cursor) = 0;                 // the key; or null, and it is closed
  virtual Slot* cursor_element(std::size_t cursor) = 0;              // null if it has none
  virtual Slot* cursor_variable(std::size_t cursor) = 0;             // null if it is closed
  virtual void close_cursor(std::size_t cursor) = 0;

  // Conversions and operators.
  virtual Owned cast(Cell value, Type type) = 0;
  // As an internal function's parameter of that type takes it.
  virtual Owned coerce(Cell value, Type type) = 0;
  // The offset that a string names: its leading integer, and whether that is all of it. None if it is a float
  // or a word.
  virtual std::optional<std::pair<std::int64_t, bool>> leading_integer(Cell string) = 0;
  virtual Owned binary(Op op, Cell left, Cell right) = 0;  // + == === <=>
  virtual void dump(Cell value, bool with_refcounts, std::string& output) = 0;

  // Objects, seen from outside their class. A name is a string.
  virtual Owned call(const Callable& callable, Cell object, std::span<const Cell> arguments) = 0;
  virtual Owned clone(Cell object) = 0;
  virtual std::uint64_t object_id(Cell object) = 0;
  virtual Cell find_property(Cell object,
                             std::string_view name) = 0;  // undefined if missing or out of reach; no getter
  virtual Owned read_property(Cell object, Cell name) = 0;
  virtual bool needs_getter(Cell object, Cell name) = 0;     // whether reading it calls __get
  virtual Slot* write_property(Cell object, Cell name) = 0;  // inserts null if missing
  virtual bool unset_property(Cell object, Cell name) = 0;
  virtual Owned open_resource() = 0;
  virtual bool close_resource(Cell resource) = 0;  // false if it is closed already
  virtual void collect_cycles() = 0;
  virtual void set_collection_threshold(std::size_t roots) = 0;

  // Raw heap blocks. `allocate_zeroed` returns null if the size would wrap.
  virtual char* allocate(std::size_t size, bool persistent) = 0;
  virtual char* allocate_zeroed(std::size_t count, std::size_t size, bool persistent) = 0;
  virtual char* reallocate(char* block, std::size_t old_size, std::size_t size, bool persistent) = 0;
  virtual char* duplicate(std::string_view bytes, bool persistent) = 0;  // with a closing NUL
  virtual void free(char* block, bool persistent) = 0;
  virtual void set_memory_limit(std::size_t bytes) = 0;
  virtual void fail_allocation(std::size_t nth, bool from_then_on) = 0;

  // Requests.
  // Whether the machine has done more work than one input may ask of it.
  virtual bool over_budget() { return false; }
  virtual void start_request(MachineEvents& events, std::uint64_t hash_seed, unsigned collision_mode) = 0;
  // The destructor phase of PHP's shutdown.
  virtual void run_last_destructors() = 0;
  // Releases the globals and collects cycles.
  virtual void drop_globals() = 0;
  // False if the machine's report of leaks does not fit that many raw blocks being left.
  virtual bool end_request(std::size_t abandoned_blocks) = 0;

 protected:
  ~Machine() = default;
};

// Spares scalars the virtual call.
inline Owned share(Machine& machine, Cell value) {
  return value.is_block() ? machine.share(value) : Owned::scalar(value);
}

inline Owned::~Owned() {
  if (cell_.is_block()) machine_->release(cell_);
}

}  // namespace zvfuzz
