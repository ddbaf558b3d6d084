// Drives requests, the compiler and the VM of the PHP that loaded us.
#include "fuzz/subjects/zend/engine.hpp"

#include <SAPI.h>
#include <php_main.h>
#include <zend_exceptions.h>

#include <csignal>
#include <cstring>
#include <stdexcept>

#include "fuzz/subjects/zend/compiler_heap.hpp"

namespace zvfuzz::zend {
namespace {

// Without a frame, the engine turns an uncaught exception into a fatal error.
zend_execute_data outer_frame;
decltype(zend_error_cb) report_error;
bool is_compiling = false;
CompilerHeap* compiler_heap = nullptr;  // never destroyed, as heap() is not

void* allocate_block(std::size_t size) {
  void* const block = is_compiling ? compiler_heap->allocate(size) : nullptr;
  return block != nullptr ? block : heap().allocate(size);
}

void free_block(void* block) { compiler_heap->owns(block) ? compiler_heap->free(block) : heap().free(block); }

void* reallocate_block(void* block, std::size_t size) {
  if (block == nullptr) return allocate_block(size);
  if (!compiler_heap->owns(block)) return heap().reallocate(block, size);
  const Tracking engines_own(false);
  void* const moved = std::memcpy(allocate_block(size), block, std::min(size, CompilerHeap::size_of(block)));
  compiler_heap->free(block);
  return moved;
}

// PHP 8.1 and older close descriptors 0 to 2 with the first request.
void keep_standard_streams() {
  zval* entry = nullptr;
  ZEND_HASH_FOREACH_VAL(&EG(regular_list), entry) {
    if (Z_RES_TYPE_P(entry) == php_file_le_stream()) {
      static_cast<php_stream*>(Z_RES_VAL_P(entry))->flags |= PHP_STREAM_FLAG_NO_CLOSE;
    }
  }
  ZEND_HASH_FOREACH_END();
}

zend_op_array* compile_string(zend_string* source) {
#if PHP_VERSION_ID >= 80200
  return zend_compile_string(source, "zvfuzz", ZEND_COMPILE_POSITION_AFTER_OPEN_TAG);
#elif PHP_VERSION_ID >= 80000
  return zend_compile_string(source, "zvfuzz");
#else
  zval text;
  ZVAL_STR(&text, source);
  return zend_compile_string(&text, const_cast<char*>("zvfuzz"));
#endif
}

}  // namespace

TrackedHeap& heap() {
  // Never destroyed: PHP may free blocks while the process exits.
  static auto* const tracked = new TrackedHeap;
  return *tracked;
}

void take_over_engine() {
  keep_standard_streams();
  end_request();
#ifdef ZEND_SIGNALS
  // libFuzzer takes only a signal that has no handler, and needs this one to stop between two inputs.
  SIGG(reset) = false;
  std::signal(SIGUSR1, SIG_DFL);
#endif
  compiler_heap = new CompilerHeap;
  zend_mm_set_custom_handlers(zend_mm_get_heap(), allocate_block, free_block, reallocate_block);
  sapi_module.ub_write = [](const char* /*text*/, std::size_t size) { return size; };
  report_error = zend_error_cb;
  zend_error_cb = [](int type, auto... details) {
    if ((type & (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR | E_RECOVERABLE_ERROR | E_PARSE)) != 0)
      report_error(type, details...);
  };
}

void start_request() {
  const Tracking engines_own(false);
  if (php_request_startup() != SUCCESS) throw std::runtime_error("PHP could not start a request");
  gc_enable(false);
  zend_hash_clean(&EG(symbol_table));
  outer_frame = {};
  EG(current_execute_data) = &outer_frame;
}

void end_request() {
  heap().track(false);
  php_request_shutdown(nullptr);
}

zend_op_array* compile(std::string_view code) {
  const Tracking engines_own(false);
  zend_string* source = zend_string_init(code.data(), code.size(), false);
  zend_op_array* compiled = nullptr;
  is_compiling = true;
  const bool survived = survives([&] { compiled = compile_string(source); });
  is_compiling = false;
  if (!survived || compiled == nullptr) {
    throw std::runtime_error("PHP cannot compile " + std::string(code) + ": " + fatal_error_message());
  }
  zend_string_release(source);
  return compiled;
}

void destroy(zend_op_array* code) {
  destroy_op_array(code);
  efree(code);
}

bool run(zend_op_array* code, zend_array* variables, zend_object* self) {
  const bool tracking = heap().track(false);  // the code's run-time cache outlives the input
  const std::uint32_t kind =
      ZEND_CALL_TOP_CODE | ZEND_CALL_HAS_SYMBOL_TABLE | (self != nullptr ? ZEND_CALL_HAS_THIS : 0);
  zend_execute_data* frame =
      zend_vm_stack_push_call_frame(kind, reinterpret_cast<zend_function*>(code), 0, self);
  frame->symbol_table = variables;
  zend_init_code_execute_data(frame, code, nullptr);
  heap().track(tracking);
  zend_execute_ex(frame);
  zend_vm_stack_free_call_frame(frame);
  if (EG(exception) == nullptr) return true;
  zend_clear_exception();
  return false;
}

std::string fatal_error_message() {
  if (PG(last_error_message) == nullptr) return "no message";
#if PHP_VERSION_ID >= 80000
  return std::string(view(PG(last_error_message)));
#else
  return PG(last_error_message);
#endif
}

void rewind_engine() {
  EG(objects_store).top = 1;
  EG(objects_store).free_list_head = -1;
  EG(flags) &= ~EG_FLAGS_OBJECT_STORE_NO_REUSE;
  zend_hash_clean(&EG(regular_list));
  EG(regular_list).nNextFreeElement = 1;
  // Only a collection that has a root to look at compacts the buffer.
  const Tracking engines_own(false);
  zend_array* root = zend_new_array(0);
  gc_possible_root(reinterpret_cast<zend_refcounted*>(root));
  gc_collect_cycles();
  zend_array_destroy(root);
}

}  // namespace zvfuzz::zend
