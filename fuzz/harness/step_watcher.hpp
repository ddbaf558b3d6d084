// StepWatcher: follows the stepper through each statement, those of destructors too, and changes nothing.
#pragma once

#include <span>
#include <string_view>

#include "fuzz/harness/cell.hpp"
#include "fuzz/program/program.hpp"

namespace zvfuzz {

class StepWatcher {
 public:
  virtual void began(const Statement& statement, bool in_script) = 0;
  virtual void made_array_literal(Cell array) = 0;
  // Around an operation that takes arguments. A write place arrives as a reference.
  virtual void operating(std::span<const Cell> arguments) = 0;
  virtual void operated(std::span<const Cell> arguments, Cell result) = 0;
  // The value is undefined for an unset.
  virtual void setting_property(Cell object, Cell value) = 0;
  // The key names a byte of a string.
  virtual void using_offset(Cell key) = 0;
  virtual void making_string(Cell value) = 0;
  // PHP 8.5 throws an Error here.
  virtual void failed(std::string_view reason) = 0;
  virtual void ended() = 0;

 protected:
  ~StepWatcher() = default;
};

}  // namespace zvfuzz
