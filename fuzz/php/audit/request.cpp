// Many inputs share a request, as starting one costs as much as a hundred calls.
#include "fuzz/php/audit/request.hpp"

#include <zend_exceptions.h>

#include "fuzz/export/library.hpp"
#include "fuzz/php/calls/malloc_watch.hpp"

namespace zvfuzz::calls {
namespace {

// What an input allocates in all, freed or not, which bounds its time too.
constexpr std::size_t budget_bytes = std::size_t{48} << 20;
constexpr std::size_t bytes_charged_per_block = 256;
constexpr std::size_t max_inputs = 50'000;
constexpr std::size_t max_shapes = 30'000;

Requests* requests = nullptr;
decltype(zend_error_cb) next_error_handler;

// The request heap gets its own blocks from malloc.
template <class Body>
auto unfollowed(Body body) {
  struct Restore {
    bool earlier = malloc_watch::follow(false);
    ~Restore() { malloc_watch::follow(earlier); }
  } const restore;
  return body();
}

// The shutdown frees objects newest first, once the extensions and the engine have let go of theirs. As the
// newest, this one collects the cycles that are left, which a release build of PHP does not.
void collect_at_shutdown() {
  static zend_object last;
  static zend_object_handlers handlers = std_object_handlers;
  handlers.free_obj = [](zend_object* /*self*/) { gc_collect_cycles(); };
  EG(objects_store).free_list_head = -1;
  zend_object_std_init(&last, zend_standard_class_def);
  last.handlers = &handlers;
}

}  // namespace

Requests::Requests() {
  requests = this;
  seen = &unused_;
  use_session(*this);
  zend_mm_set_custom_handlers(
      zend_mm_get_heap(),
      [](std::size_t size) {
        charge(size);
        return unfollowed([&] { return zend::heap().allocate(size); });
      },
      [](void* block) { unfollowed([&] { zend::heap().free(block); }); },
      [](void* block, std::size_t size) {
        charge(size);
        return unfollowed([&] { return zend::heap().reallocate(block, size); });
      });
  next_error_handler = zend_error_cb;
  zend_error_cb = [](int type, auto... details) {
    if ((type & (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR | E_RECOVERABLE_ERROR)) != 0)
      requests->has_failed = true;
    if (type == E_WARNING) ++requests->warnings;
    next_error_handler(type, details...);
  };
  begin();
}

void Requests::charge(std::size_t bytes) {
  if (!requests->is_budgeted_) return;
  requests->spent_bytes_ += std::min(bytes, budget_bytes) + bytes_charged_per_block;
  if (requests->spent_bytes_ <= budget_bytes) return;
  requests->is_budgeted_ = false;
  zend_error_noreturn(E_ERROR, "the input's memory budget is spent");
}

bool Requests::supports(const Statement& statement) {
  constexpr std::array helpers{Op::zv_intern, Op::zv_fill, Op::zv_drain, Op::zv_nest, Op::zv_end_request};
  return !operation(statement.op).spelling.starts_with("zv_") ||
         std::ranges::count(helpers, statement.op) > 0;
}

void Requests::start_input() {
  ++inputs_;
  spent_bytes_ = 0;
  *saw_large_number = false;
}

bool Requests::run(const Statement& statement) {
  zend_op_array* code = nullptr;
  try {
    code = shapes_.code_for(statement);
  } catch (const std::runtime_error&) {
    has_failed = true;
    return false;
  }
  code_ = code;
  if (shapes_.has_large_number()) *saw_large_number = true;
  is_budgeted_ = true;
  const bool done = zend::run(code, &EG(symbol_table), nullptr);
  is_budgeted_ = false;
  return done;
}

void Requests::drop_variables() {
  zend_hash_clean(&EG(symbol_table));
  // A destructor may have thrown, and may have let go of more.
  do {
    zend_clear_exception();
  } while (gc_collect_cycles() > 0);
}

void Requests::end() {
  is_budgeted_ = false;
  zend::heap().track(false);
  shapes_.clear();
  if (!has_failed) collect_at_shutdown();
  zend::end_request();
  // An extension may have held one until now, with no count to show for it.
  zend::free_frozen_arrays();
}

void Requests::begin() {
  // The first stream makes a context that lasts, and would look like a leftover of that input.
  static const std::string fixtures = argument_fixtures() + "zv_stream('');";
  zend::start_request();
  ++number_;
  inputs_ = 0;
  interned_bytes = 0;
  has_failed = false;
  // Otherwise the compiler turns some calls into opcodes.
  CG(compiler_options) |= ZEND_COMPILE_NO_BUILTINS;
  // These too would be made on first use.
  zend_hash_extend(&EG(symbol_table), 64, false);
  if ((HT_FLAGS(&EG(regular_list)) & HASH_FLAG_UNINITIALIZED) != 0)
    zend_hash_real_init_mixed(&EG(regular_list));
  zend_op_array* code = zend::compile(fixtures);
  zend::run(code, &EG(symbol_table), nullptr);
  zend::destroy(code);
}

bool Requests::is_stale() const {
  return inputs_ > max_inputs || shapes_.size() > max_shapes || interned_bytes > budget_bytes;
}

void Requests::got_result(const zval* result) { show_to_collector(result); }

void show_to_collector(const zval* value) {
  if (Z_REFCOUNTED_P(value)) gc_check_possible_root(Z_COUNTED_P(value));
}

}  // namespace zvfuzz::calls
