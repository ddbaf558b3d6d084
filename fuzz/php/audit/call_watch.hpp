// Stands between the VM and the extension's functions, and audits each call that a statement makes.
#pragma once

#include "fuzz/php/audit/holder_audit.hpp"
#include "fuzz/php/audit/request.hpp"
#include "fuzz/php/audit/survivors.hpp"
#include "fuzz/php/calls/call_table.hpp"

namespace zvfuzz::calls {

// What has happened in the input so far.
struct InputState {
  const Statement* statement = nullptr;
  const Callee* culprit = nullptr;   // the last to run
  std::vector<std::size_t> callees;  // that got past parameter parsing, or else ran at all
  std::uint64_t calls = 0;
  bool is_in_extension = false;
  bool has_known_leak = false;
  bool is_refused = false;          // it came to a call that must not be made now
  std::optional<Finding> damage{};  // nothing may run after it
  std::optional<Finding> broken_type{};
};

class CallWatch {
 public:
  // At most one. `rows` has one for each callee, and `features` is for libFuzzer.
  CallWatch(Reflection& reflection, Requests& requests, std::span<CallRow> rows,
            std::span<std::uint8_t> features);

  void start_input();
  // May end in a fatal error, and so belongs inside zend::survives. False if it threw.
  bool run(const Statement& statement);
  // Audits what the variables hold.
  void check_variables();
  CallRow& row(const Callee& callee) { return rows_[reflection_.catalogue.number(callee)]; }

  InputState input;
  // If set, it is told which arguments calls take counts on.
  Survivors* survivors = nullptr;

 private:
  static void on_call(zend_execute_data* call, zval* result);
  Callee* callee_for(const Statement& statement);
  bool enter(Callee& callee);
  void leave(const Callee& callee, bool is_parsed, std::uint64_t feature);
  void audit(Callee& callee, zend_execute_data* call, zval* result);
  void learn(Callee& callee, std::span<const unsigned> sorts, const zval* result);
  [[nodiscard]] std::uint64_t feature_of(const zval* result, std::size_t blocks_made) const;

  Reflection& reflection_;
  Requests& requests_;
  std::span<CallRow> rows_;
  std::span<std::uint8_t> features_;
  ArgumentAudit arguments_;
  HolderAudit holders_;
  bool has_left_ = false;  // whether the hook has counted the statement's call
};

}  // namespace zvfuzz::calls
