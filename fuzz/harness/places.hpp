// Operands and places: PHP's rules for reading, writing and unsetting along a path.
#pragma once

#include "fuzz/harness/step_context.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

class Places {
 public:
  // A place about to be written. It keeps alive what the walk to it needs.
  struct Target {
    const Place& place;
    Owned early_name{};  // of `${$a[0]}`, which PHP reads before the right-hand side
    Owned temporary{};   // what __get returned, when the path runs through it
    Owned refuser{};     // an object that is assigned an element, which PHP holds while it drops the value
  };

  struct Peeked {
    Cell container;
    Cell value;
  };

  explicit Places(StepContext& context) : context_(context), machine_(context.machine) {}

  Owned evaluate(const Operand& operand);
  Owned isset(const Place& place);
  // Allocates nothing and runs no code, so it finds nothing behind a getter or a name that is not a string.
  // `[]` is the last element.
  Peeked peek(const Place& place);
  // Call it whenever a variable may have moved: before each statement, and after each of a destructor's.
  void forget_variable() { written_ = nullptr; }

  Target prepare(const Place& place);
  void assign(Target& target, Owned value);
  void append_text(Target& target, Cell suffix);
  void bind(Target& target, Owned reference);
  Owned make_reference(const Place& place);
  void unset(const Place& place);

  Owned to_string(Cell value);
  // False after an Error.
  bool check_key(Cell key);

 private:
  enum class Mode : std::uint8_t { read, isset, write, unset };

  // Where a walk stands. `$this` has a value but no slot.
  struct Position {
    Slot* slot = nullptr;
    Cell value;
  };

  Owned literal(const Scalar& scalar);
  Owned array_literal(std::span<const Element> elements);
  Cell variable(std::string_view name);
  Owned key_of(const Step& step);
  Owned name_of(const Step& step);
  Owned dynamic_name(const Target& target);
  std::optional<std::int64_t> string_offset(Cell key);

  Owned read(const Place& place, std::size_t steps, Mode mode);
  Owned read_step(Cell container, const Step& step, Mode mode);
  Owned read_byte(Cell string, Cell key, Mode mode);

  Position walk(Target& target, std::size_t steps, Mode mode);
  Position walk_to_store(Target& target);
  Slot* write_variable(Target& target, Mode mode);
  Slot* write_step(Target& target, Position at, const Step& step);
  Slot* unset_step(Target& target, Position at, const Step& step, bool is_last);
  void separate_properties(Cell object, Cell missing_name);
  Slot* write_property(Target& target, Cell object, const Step& step);
  bool make_array(Position at);
  void assign_element(Position at, const Step& step, Owned value);
  void assign_byte(Position at, const Step& step, Cell value);
  void append_to(Slot* slot, Cell suffix);
  Owned overloaded_name(Position at, const Step& step);

  StepContext& context_;
  Machine& machine_;
  // The place last written and its variable, which spares `peek` a lookup.
  const Place* written_ = nullptr;
  const Slot* written_variable_ = nullptr;
};

}  // namespace zvfuzz
