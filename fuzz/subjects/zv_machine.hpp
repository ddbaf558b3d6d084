// The stepper's primitives on the zv runtime.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>
#include <zv/symbols.hpp>
#include <zv/zv.hpp>

#include "fuzz/harness/machine.hpp"
#include "fuzz/subjects/zv_fixtures.hpp"
#include "fuzz/subjects/zv_hooks.hpp"
#include "fuzz/subjects/zv_promises.hpp"

namespace zvfuzz {

// A Slot is a zv::Value.
class ZvMachine final : public Machine {
 public:
  bool is_tracked = true;  // if not, the hooks hear nothing
  ZvHooks hooks;
  ZvPromises promises;
  // The global table first.
  std::vector<const zv::Array*> symbol_tables;
  // On the C++ heap, so that a destructor can close one in the middle of its own step.
  std::array<std::unique_ptr<zv::Cursor>, cursor_count> cursors;

  Owned share(Cell block) override;
  void release(Cell block) override;
  Summary summarise(Cell block) override;
  Cell read(const Slot* slot) override;
  void assign(Slot* slot, Owned value) override;
  Owned make_reference(Slot* slot) override;
  void bind(Slot* slot, Owned reference) override;
  Slot* referent(Cell reference) override;
  Owned new_reference(Owned value) override;
  Slot* find_variable(std::string_view name) override;
  Slot* write_variable(std::string_view name) override;
  void unset_variable(std::string_view name) override;
  void enter_call() override;
  void leave_call() override;
  bool bind_global(std::string_view name) override;
  Owned new_string(std::string_view bytes) override;
  std::string_view bytes(Cell string) override;
  Owned concat(Cell left, Cell right) override;
  void append_string(Slot* slot, Cell suffix) override;
  void set_byte(Slot* slot, std::size_t offset, char byte) override;
  Owned substr(Cell string, std::int64_t offset, std::optional<std::int64_t> length) override;
  Owned intern(Cell value) override;
  Owned new_array() override;
  bool takes_as_key(Cell container) override;
  std::size_t count(Cell array) override;
  Cell find(Cell array, Cell key) override;
  Cell find(Cell array, std::string_view key) override;
  Cell last_key(Cell array) override;
  Cell current_key(Cell array) override;
  Cell current_value(Cell array) override;
  void visit(Cell array_or_object, bool backwards, Visitor& visitor) override;
  TableState table_state(Cell array) override;
  bool build(Owned& array, Cell key, Owned value) override;
  void separate(Slot* array) override;
  Slot* write_element(Slot* array, Cell key) override;
  Slot* find_element(Slot* array, Cell key) override;
  Slot* append_element(Slot* array) override;
  void set_element(Slot* array, Cell key, Owned value) override;
  bool append(Slot* array, Owned value) override;
  bool add(Slot* array, Cell key, Owned value) override;
  void erase(Slot* array, Cell key) override;
  void clear(Slot* array) override;
  void reserve(Slot* array, std::size_t count) override;
  void compact(Slot* array) override;
  void move_pointer(Slot* array, PointerMove move) override;
  Owned pop(Slot* array) override;
  Owned shift(Slot* array) override;
  void unshift(Slot* array, std::span<const Cell> values) override;
  Owned splice(Slot* array, std::int64_t offset, std::optional<std::int64_t> length,
               Cell replacement) override;
  bool sort(Slot* array, SortBy by) override;
  Owned slice(Cell array, std::int64_t offset, std::optional<std::int64_t> length, bool keep_keys) override;
  Owned merge(std::span<const Cell> arrays) override;
  Owned keys(Cell array) override;
  Owned values(Cell array) override;
  void open_cursor(std::size_t cursor, Cell reference) override;
  Owned step_cursor(std::size_t cursor) override;
  Slot* cursor_element(std::size_t cursor) override;
  Slot* cursor_variable(std::size_t cursor) override;
  void close_cursor(std::size_t cursor) override;
  Owned cast(Cell value, Type type) override;
  Owned coerce(Cell value, Type type) override;
  std::optional<std::pair<std::int64_t, bool>> leading_integer(Cell string) override;
  Owned binary(Op op, Cell left, Cell right) override;
  void dump(Cell value, bool with_refcounts, std::string& output) override;
  Owned call(const Callable& callable, Cell object, std::span<const Cell> arguments) override;
  Owned clone(Cell object) override;
  std::uint64_t object_id(Cell object) override;
  Cell find_property(Cell object, std::string_view name) override;
  Owned read_property(Cell object, Cell name) override;
  bool needs_getter(Cell object, Cell name) override;
  Slot* write_property(Cell object, Cell name) override;
  bool unset_property(Cell object, Cell name) override;
  Owned open_resource() override;
  bool close_resource(Cell resource) override;
  void collect_cycles() override;
  void set_collection_threshold(std::size_t roots) override;
  char* allocate(std::size_t size, bool persistent) override;
  char* allocate_zeroed(std::size_t count, std::size_t size, bool persistent) override;
  char* reallocate(char* block, std::size_t old_size, std::size_t size, bool persistent) override;
  char* duplicate(std::string_view bytes, bool persistent) override;
  void free(char* block, bool persistent) override;
  void set_memory_limit(std::size_t bytes) override;
  void fail_allocation(std::size_t nth, bool from_then_on) override;
  void start_request(MachineEvents& events, std::uint64_t hash_seed, unsigned collision_mode) override;
  void run_last_destructors() override;
  void drop_globals() override;
  bool end_request(std::size_t abandoned_blocks) override;

 private:
  Owned own(zv::Value value);
  Owned own_new(zv::Value value);

  ZvFixtures fixtures_;
  MachineEvents* events_ = nullptr;
  std::optional<zv::EngineRequest> request_;
  std::vector<std::unique_ptr<zv::Scope>> scopes_;
};

}  // namespace zvfuzz
