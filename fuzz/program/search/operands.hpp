// Chooses places and values that suit what the variables are guessed to hold.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "fuzz/program/program.hpp"
#include "fuzz/program/search/guess.hpp"
#include "fuzz/program/search/literals.hpp"
#include "fuzz/program/search/random.hpp"
#include "fuzz/program/search/swarm.hpp"

namespace zvfuzz {

// Arrays and objects live in $a to $e, so that storing a scalar seldom wipes out what a program has built.
inline constexpr std::string_view scalar_variable = "f";
inline constexpr std::string_view string_variable = "g";
// For `[$h]`, `->$h` and `$$h`.
inline constexpr std::string_view name_variable = "h";

struct Located {
  Place place;
  const Shape* shape;  // never null
};

inline Operand scalar_operand(const Scalar& scalar) {
  return {.kind = Operand::Kind::scalar, .scalar = scalar};
}
inline Operand place_operand(const Place& place) { return {.kind = Operand::Kind::place, .place = place}; }

class Operands {
 public:
  Operands(Arena& arena, Random& random, const Swarm& swarm, const Guess& guess)
      : arena_(arena), random_(random), swarm_(swarm), guess_(guess), literals_(arena, random, swarm) {}

  // The variable that statements dwell on for now.
  [[nodiscard]] std::string_view focus() const { return focus_; }
  void set_focus(std::string_view name) {
    if (!name.empty()) focus_ = name;
  }
  // While pinned, every container is the focus itself.
  void pin_focus(bool is_pinned) { is_pinned_ = is_pinned; }
  // While in a script, places may start at `$this`.
  void set_in_script(bool in_script) { in_script_ = in_script; }

  std::string_view container_variable();
  // A place that is thought to hold that type. It is never a bare `$this`, unless the type is object.
  std::optional<Located> holding(Hint type);
  // An element, a property or a variable; most often one that exists.
  Place existing();
  // The same, but often new, and `[]` if `may_append`.
  Place writable(bool may_append);
  // Where to store a result of that type.
  Place target(Hint type);

  Operand value(Hint type);
  Operand array_literal(unsigned depth = 0);
  // An array literal whose keys are names, often ones that only a cast can give a property.
  Operand property_literal();
  // Most often one of the container's own.
  Scalar key_for(const Shape& container);
  Literals& literals() { return literals_; }

 private:
  Located variable(std::string_view name);
  Located start();
  bool descend(Located& located);
  Located container();
  Place with_step(const Place& place, const Step& step);
  Place with_key(const Located& parent, const Scalar& key);
  Scalar new_key(const Shape& container);
  Scalar filled_key(const Operand* fill);
  Operand any_value();

  Arena& arena_;
  Random& random_;
  const Swarm& swarm_;
  const Guess& guess_;
  Literals literals_;
  std::string_view focus_ = "a";
  Scalar last_key_ = integer_scalar(0);
  bool is_pinned_ = false;
  bool in_script_ = false;
};

}  // namespace zvfuzz
