// Stands between the VM and the extension's functions, and audits each call that a statement makes.
#pragma once

#include "fuzz/php/audit/borrows.hpp"
#include "fuzz/php/audit/request.hpp"
#include "fuzz/php/audit/survivors.hpp"
#include "fuzz/php/calls/call_table.hpp"

namespace zvfuzz::calls {

// What has happened in the input so far.
struct InputState {
  const Statement* statement = nullptr;
  const Callee* culprit = nullptr;      // the last to run
  std::vector<std::size_t> callees;     // that got past parameter parsing, or else ran at all
  std::vector<std::size_t> hoarders{};  // callees that returned with more blocks from malloc
  std::uint64_t calls = 0;
  bool is_in_extension = false;
  std::uint64_t known_leaks = 0;    // as many as its calls are known to account for
  bool has_new_suspect = false;     // a callee that is not known to leak
  bool is_refused = false;          // it came to a call that must not be made now
  std::optional<Finding> damage{};  // nothing may run after it
  bool is_argument_damaged = false;
  std::optional<Finding> broken_type{};
};

class CallWatch {
 public:
  // At most one. `features` is for libFuzzer.
  CallWatch(Reflection& reflection, Requests& requests, CallTable table, std::span<std::uint8_t> features);

  void start_input();
  // May end in a fatal error, and so belongs inside zend::survives. False if it threw.
  bool run(const Statement& statement);
  // Audits what the variables hold. `callee` has just run, unless it is null.
  void check_variables(const Callee* callee = nullptr);
  // These tell the other jobs: of the culprit's finding, and whether the input left blocks behind.
  void take_in(const Finding& finding);
  void note_leftovers(bool has_leftovers);
  CallRow& row(const Callee& callee) {
    return &callee == &engine_ ? engine_row_ : table_.rows[reflection_.catalogue.number(callee)];
  }

  InputState input;
  // A replay sets both. They are told which values calls take counts on, and which they keep without one.
  Survivors* survivors = nullptr;
  Borrows* borrows = nullptr;

 private:
  static void on_call(zend_execute_data* call, zval* result);
  Callee* callee_for(const Statement& statement);
  bool enter(Callee& callee);
  bool affords_large_numbers(const CallRow& shared);
  void leave(const Callee& callee, bool is_parsed, std::uint64_t feature);
  void audit(Callee& callee, zend_execute_data* call, zval* result);
  void learn(Callee& callee, std::span<const unsigned> sorts, const zval* result);
  [[nodiscard]] std::uint64_t feature_of(const zval* result, std::size_t blocks_made) const;

  Reflection& reflection_;
  Requests& requests_;
  CallTable table_;
  std::span<std::uint8_t> features_;
  // In a replay, the culprit until the first call.
  const Callee engine_{CallKind::function, "", std::string(php_itself)};
  CallRow engine_row_{};
  ArgumentAudit arguments_;
  HolderAudit holders_;
  std::size_t spent_before_ = 0;  // of the budget, as the callee was entered
  std::uint32_t large_inputs_ = 0;
  bool has_left_ = false;  // whether the hook has counted the statement's call
};

}  // namespace zvfuzz::calls
