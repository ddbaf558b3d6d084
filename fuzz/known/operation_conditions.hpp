// The conditions that arise from an operation, its arguments and its outcome.
#pragma once

#include <vector>

#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/harness/step_watcher.hpp"
#include "fuzz/known/array_conditions.hpp"

namespace zvfuzz {

// It watches the oracle's stepper, so every Cell is one of the oracle's.
class OperationConditions final : public StepWatcher {
 public:
  OperationConditions(Holdings& holdings, ArrayConditions& arrays) : holdings_(holdings), arrays_(arrays) {}

  void follow(const OracleSubject& oracle) { oracle_ = &oracle; }
  void next_statement() {
    scripted_.clear();
    unsets_property_ = false;
  }
  // The oracle's state says nothing of another order, so what the statement or its scripts could meet is
  // taken to hold.
  void reorder_scripts();

  void began(const Statement& statement, bool in_script) override;
  void made_array_literal(Cell array) override;
  void operating(std::span<const Cell> arguments) override;
  void operated(std::span<const Cell> arguments, Cell result) override;
  void setting_property(Cell object, Cell value) override;
  void using_offset(Cell key) override;
  void making_string(Cell value) override;
  void failed(std::string_view reason) override;
  void ended() override;

 private:
  struct Frame {
    const Statement* statement;
    bool in_script;
    std::size_t scheduled_destructors;       // before it began
    const oracle::Object* object = nullptr;  // whose property it is assigning or unsetting
    bool assigns_container = false;          // to that property
    bool met_recursion = false;
    bool wrote_element_of_object = false;
    bool yielded_key = false;
    const oracle::Counted* popped = nullptr;  // the array or object that it has popped or shifted
    bool drops_result = false;                // its target refuses the result, or takes only its text
  };

  void may_run_script_half_way(const Statement& statement, bool in_script);
  void interrupted(const Frame& frame, const Statement& by);
  void converted(Cell argument, Cell result);
  void derived(Op op, std::span<const Cell> arguments, oracle::Array& result);
  void returned_argument(Condition condition, oracle::Array& argument, oracle::Array& result);

  Holdings& holdings_;
  ArrayConditions& arrays_;
  const OracleSubject* oracle_ = nullptr;
  std::vector<const Statement*> scripted_;  // those that destructors have run in this statement
  std::vector<Frame> running_;              // the statement, then those of the destructors that it is in
  bool unsets_property_ = false;            // this statement does, or one of its scripts
};

}  // namespace zvfuzz
