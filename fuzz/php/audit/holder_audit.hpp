// Counts who holds each block that PHP code can reach. An extension may hold more out of sight, so only a
// refcount below that number is wrong.
#pragma once

#include "fuzz/php/audit/argument_audit.hpp"

namespace zvfuzz::calls {

class HolderAudit {
 public:
  struct Reached {
    zend_refcounted* counted;
    std::uint8_t type;
    std::uint32_t holders;
    std::uint32_t heap_holders;  // of those, the ones in other blocks
    std::uint32_t block;         // its index in the heap
    bool is_in_result;
  };

  // From a call that has just returned. Without the variables it is faster, and may see a fault only later.
  std::optional<Finding> after_call(zend_execute_data* call, const Callee& callee,
                                    const ArgumentAudit& arguments, zval* result, bool with_variables);
  // From the variables alone.
  std::optional<Finding> between_calls();

  // By the last walk.
  [[nodiscard]] std::span<const Reached> reached() const { return reached_; }
  [[nodiscard]] std::string description(const Reached& each) const {
    return describe(each.type, path_of(trail_, static_cast<std::size_t>(&each - reached_.data()), callee_));
  }

 private:
  void start(const Callee* callee);
  void hold_variables();
  void hold(zval* value, const Link& link, std::uint32_t counts = 1);
  void hold(zend_refcounted* counted, std::uint8_t type, const Link& link, std::uint32_t counts);
  void open_reached();
  void open(zend_array* table, std::uint32_t self);
  void open(zend_object* object, std::uint32_t self);
  void fail(Kind kind, std::string_view about, const char* before, std::uint8_t type, const Link& link,
            const char* after, const void* block);
  std::optional<Finding> compare_counts(const ArgumentAudit* arguments);

  const Callee* callee_ = nullptr;
  std::vector<Reached> reached_;
  std::vector<Link> trail_;             // in step with `reached_`
  std::vector<std::uint32_t> indices_;  // by block; good only where `reached_` agrees
  std::size_t opened_ = 0;
  bool is_in_result_ = false;
  std::optional<Finding> finding_;
};

}  // namespace zvfuzz::calls
