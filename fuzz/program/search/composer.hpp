// Writes statements, one row of the operation table at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fuzz/program/program.hpp"
#include "fuzz/program/search/guess.hpp"
#include "fuzz/program/search/operands.hpp"
#include "fuzz/program/search/random.hpp"
#include "fuzz/program/search/swarm.hpp"

namespace zvfuzz {

class Composer {
 public:
  Composer(Arena& arena, Random& random, const Swarm& swarm, const Guess& guess)
      : arena_(arena),
        random_(random),
        swarm_(swarm),
        guess_(guess),
        operands_(arena, random, swarm, guess) {}

  // A statement of that operation or, if it needs an array, object or handle that is not there, one that
  // makes it.
  Statement compose(Op op);
  // The statement with its target or one operand drawn again.
  Statement redraw(const Statement& statement);

  Statement assignment(const Place& target, const Operand& value);
  Statement plain(Op op, std::initializer_list<Operand> operands);

  // Assigns a new array or object.
  Statement fresh_container(const Place& target);
  Statement destructor_for(const Place& node);
  // Fills the focus with that many elements.
  Statement fill(std::int64_t count);

  // Bounds the counts and sizes that are drawn from now on, in elements.
  void set_scale(std::uint32_t scale) { scale_ = scale; }
  Operands& operands() { return operands_; }

 private:
  std::optional<Statement> prerequisite(const Operation& row, Located& subject);
  Statement provide(Hint type);
  Statement new_object();
  Statement store(Statement statement, Hint type);
  Statement value();
  Statement reference();
  Statement append_to_string();
  Statement binary(Op op);
  Statement new_object(std::string_view class_name);
  const Callable& any_callable();
  bool may_be_a(std::string_view class_name, const Shape& object);
  Statement call(const Callable& callable);
  Statement drain(const Located& array);
  Operand operand(const Operation& row, std::size_t index, const Located& subject);
  Operand position(const Shape& subject);
  std::int64_t number(const Operation& row, const Parameter& parameter);
  std::int64_t handle(Family family, bool should_be_open);
  Operand script();

  Arena& arena_;
  Random& random_;
  const Swarm& swarm_;
  const Guess& guess_;
  Operands operands_;
  std::uint32_t scale_ = 1;
};

}  // namespace zvfuzz
