// The functions that statements call where PHP has no syntax: Zend's C API, and hooks into the subject.
#pragma once

#include <array>
#include <vector>

#include "fuzz/harness/observation.hpp"
#include "fuzz/subjects/zend/engine.hpp"

namespace zvfuzz::zend {

// What the functions need from the subject.
class Session {
 public:
  // Of the statement that is running, in the order that its shape numbers them.
  virtual const Scalar& literal(std::size_t number) = 0;
  // For shapes that take a whole array literal as one operand.
  virtual void build_operand(std::size_t /*number*/, zval* /*result*/) {}
  virtual void got_result(const zval* result) = 0;
  virtual void node_made(zend_object* node) = 0;
  virtual void node_takes_script(zend_object* node) = 0;
  virtual void node_destructing(zend_object* node) = 0;

  Observation* seen = nullptr;
  std::array<zval, handle_count> held{};  // zv_addref's counts
  std::vector<zend_array*> frozen;        // zv_intern's immutable arrays, which no count frees
  std::size_t interned_bytes = 0;         // these last as long as the request

 protected:
  ~Session() = default;
};

// A string is counted, however short.
void make_scalar(const Scalar& literal, zval* return_value);

// For the module entry. Each takes the place of the definition of its name in the PHP library.
const zend_function_entry* function_table();
void register_resource_type(int module_number);
void use_session(Session& session);

// Frees `Session::frozen`, once no value holds one.
void free_frozen_arrays();

}  // namespace zvfuzz::zend
