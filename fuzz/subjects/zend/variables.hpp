// Where a program's values are rooted in the engine: its symbol tables and its cursors.
#pragma once

#include <vector>

#include "fuzz/harness/subject.hpp"
#include "fuzz/subjects/zend/engine.hpp"

namespace zvfuzz::zend {

class Variables {
 public:
  // Finds the PHP library's cursors, once a request has defined them.
  void start_request();

  [[nodiscard]] zend_array* active() const { return calls_.empty() ? &EG(symbol_table) : calls_.back(); }
  void enter_call() { calls_.push_back(zend_new_array(0)); }
  // False if there is none.
  bool leave_call();
  [[nodiscard]] bool has_cursors() const;
  // Releases the globals, and the arrays in which the library kept its cursors.
  void drop_globals();

  void report_roots(HeapReport& report) const;
  // Whether the library keeps its cursors in this block. `report_roots` looks inside those.
  [[nodiscard]] bool is_bookkeeping(const void* block) const;

  // The array that the statement is about to work on, as far as looking can tell; null if there is none.
  [[nodiscard]] const zend_array* table_reached_by(const Statement& statement) const;

 private:
  [[nodiscard]] const zend_array* table_at(const Place& place, bool wants_container) const;
  [[nodiscard]] zend_object* loop(std::size_t cursor) const;

  std::vector<zend_array*> calls_;
  zval* loops_ = nullptr;     // Zv::$loops: a generator for each open cursor
  zval* elements_ = nullptr;  // Zv::$elements: the reference to each one's current element
};

}  // namespace zvfuzz::zend
