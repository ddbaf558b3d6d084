// A statement's operands, evaluated left to right and parsed as PHP's internal functions parse theirs.
#pragma once

#include <array>

#include "fuzz/harness/places.hpp"

namespace zvfuzz {

class Arguments {
 public:
  Arguments(StepContext& context, const Statement& statement) : context_(context), statement_(statement) {}
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  // PHP releases arguments first to last.
  ~Arguments() {
    for (std::size_t i = 0; i < size(); ++i) owned_[i] = {};
  }

  // A write place becomes a reference, as when it is passed to a function. False after an Error.
  bool evaluate(Places& places, const Operation& operation) {
    for (std::size_t i = 0; i < size(); ++i) {
      const Operand& operand = statement_.operands[i];
      const Role role = operation.parameter(i).role;
      if (role == Role::script) continue;
      owned_[i] = role == Role::write_place ? places.make_reference(operand.place) : places.evaluate(operand);
      if (!owned_[i]) return false;
    }
    return true;
  }

  [[nodiscard]] const Statement& statement() const { return statement_; }
  [[nodiscard]] std::size_t size() const { return statement_.operands.size(); }
  // Undefined if it was left out.
  Cell operator[](std::size_t i) const { return *owned_[i]; }
  Owned take(std::size_t i) { return std::move(owned_[i]); }
  std::span<const Cell> from(std::size_t first) {
    for (std::size_t i = first; i < size(); ++i) cells_[i] = *owned_[i];
    return std::span(cells_).subspan(first, size() - first);
  }
  // Role::number; 0 if it was left out.
  [[nodiscard]] std::size_t number(std::size_t i) const { return owned_[i]->bits; }

  // Replaces the argument by what a parameter of that type makes of it. After an Error, the context has
  // stopped.
  Cell as(std::size_t i, Type type) {
    if (!owned_[i]->is(type) && !context_.stopped()) {
      Owned coerced = context_.fallible().coerce(*owned_[i], type);
      if (context_.or_error(static_cast<bool>(coerced), "an argument has the wrong type"))
        owned_[i] = std::move(coerced);
    }
    return *owned_[i];
  }
  std::optional<std::int64_t> optional_integer(std::size_t i) {
    return owned_[i]->is_nullish() ? std::nullopt : std::optional(as(i, Type::integer).integer());
  }

 private:
  StepContext& context_;
  const Statement& statement_;
  std::array<Owned, max_operands> owned_;
  std::array<Cell, max_operands> cells_;
};

}  // namespace zvfuzz
