// Runs statements in real requests, within a memory budget.
#pragma once

#include <atomic>

#include "fuzz/php/audit/call_shapes.hpp"
#include "fuzz/subjects/zend/functions.hpp"

namespace zvfuzz::calls {

// At most one, after `take_over_engine`. A request is running at all times but between `end` and `begin`.
class Requests final : private zend::Session {
 public:
  Requests();

  static bool supports(const Statement& statement);
  // Starts the budget and `saw_large_number` afresh.
  void start_input();
  // False if it threw. These two may end in a fatal error, and so belong inside zend::survives.
  bool run(const Statement& statement);
  static void drop_variables();

  void end();
  void begin();

  // Whether the statement itself made this call, and not a function that it called.
  [[nodiscard]] bool is_direct(const zend_execute_data* call) const {
    return call->prev_execute_data->func == reinterpret_cast<const zend_function*>(code_);
  }
  // Whether it holds so much that it had better end.
  [[nodiscard]] bool is_stale() const;
  [[nodiscard]] std::uint64_t number() const { return number_; }
  // Of the input's budget.
  [[nodiscard]] std::size_t spent_bytes() const { return spent_bytes_; }

  std::atomic<bool>* saw_large_number = nullptr;
  // After a fatal error, PHP leaves values half made. Nothing is judged until the next request.
  bool has_failed = false;
  std::uint64_t warnings = 0;

 private:
  static void charge(std::size_t bytes);

  const Scalar& literal(std::size_t number) override { return shapes_.literal(number); }
  void build_operand(std::size_t number, zval* result) override { shapes_.build_operand(number, result); }
  void got_result(const zval* result) override;
  // The fixture that calls these is not defined here.
  void node_made(zend_object* /*node*/) override {}
  void node_takes_script(zend_object* /*node*/) override {}
  void node_destructing(zend_object* /*node*/) override {}

  CallShapes shapes_;
  const zend_op_array* code_ = nullptr;
  Observation unused_;
  std::size_t spent_bytes_ = 0;
  bool is_budgeted_ = false;
  std::size_t inputs_ = 0;
  std::uint64_t number_ = 0;
};

// The VM may drop a result without telling the collector, and a cycle would then look like a leak.
void show_to_collector(const zval* value);

}  // namespace zvfuzz::calls
