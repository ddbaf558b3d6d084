// Runs statements in the VM, and many inputs in one request.
//
// Starting a request costs as much as several inputs, so between inputs the engine is only put back as it
// was. A request ends when that fails, when the shapes grow many, or to tell a leak from something that PHP
// keeps.
#include "fuzz/subjects/zend/subject.hpp"

#include <SAPI.h>

#include <algorithm>

#include "fuzz/export/library.hpp"
#include "fuzz/subjects/zend/functions.hpp"
#include "fuzz/subjects/zend/shape_printer.hpp"
#include "fuzz/subjects/zend/shapes.hpp"
#include "fuzz/subjects/zend/values.hpp"
#include "fuzz/subjects/zend/variables.hpp"

namespace zvfuzz::zend {
namespace {

// Each keeps what a request holds to some tens of megabytes.
constexpr std::size_t max_shapes = 30'000;
constexpr std::size_t max_interned_bytes = std::size_t{32} << 20;
// Far more than the oracle lets a program build. Only destructors that ran in another order can reach it.
constexpr std::size_t max_live_bytes = std::size_t{512} << 20;
constexpr const char* over_budget = "the program builds more than the host holds";
// Shared arrays can make a dump exponentially long, and in a script that runs out of order the oracle does
// not see it coming.
constexpr std::size_t max_output_bytes = std::size_t{16} << 20;
constexpr const char* over_output_budget = "the statement prints more than the host waits for";

std::size_t output_bytes = 0;  // of one statement

std::size_t count_output(const char* /*text*/, std::size_t size) {
  output_bytes += size;
  if (output_bytes > max_output_bytes) {
    output_bytes = 0;
    zend_error_noreturn(E_ERROR, "%s", over_output_budget);
  }
  return size;
}

template <class Visit>
void for_each_object(Visit visit) {
  for (std::uint32_t handle = 1; handle < EG(objects_store).top; ++handle) {
    zend_object* object = EG(objects_store).object_buckets[handle];
    if (IS_OBJ_VALID(object)) visit(object);
  }
}

bool has_objects() {
  bool found = false;
  for_each_object([&](zend_object* /*object*/) { found = true; });
  return found;
}

// Zend hashes an integer to its own low bits, so keys a large power of two apart take quadratic time. A few
// thousand of them test the chains as well as the 65,536 that would pass for a hang.
bool floods_table(const Statement& fill) {
  constexpr std::uint64_t max_probes = std::uint64_t{1} << 24;
  const Operand& first = fill.operands[2];
  const auto count = static_cast<std::uint64_t>(fill.operands[1].scalar.integer);
  const auto stride = static_cast<std::uint64_t>(fill.operands[3].scalar.integer);
  // A prefix such as "-3" makes integer keys too.
  const bool has_string_keys = first.kind == Operand::Kind::scalar &&
                               first.scalar.kind == Scalar::Kind::string &&
                               first.scalar.text.find_first_not_of("-0123456789") != std::string_view::npos;
  return !has_string_keys && count * std::min(count, stride & -stride) > max_probes;
}

void define_library() {
  // The library's gathers its output in a buffer, where it would not be counted.
  std::string source = "function zv_debug_dump($value) { debug_zval_dump($value); }";
  for (const Definition& definition : php_library()) {
    const std::string_view name = definition.name;
    if (name == "zv_debug_dump") continue;
    if (!zend_hash_str_exists(EG(function_table), name.data(), name.size())) source += definition.source;
  }
  zend_op_array* code = compile(source);
  run(code, &EG(symbol_table), nullptr);
  destroy(code);
}

class ZendSubject final : public Subject, private Session {
 public:
  explicit ZendSubject(Plant plant) : plant_(plant) {
    use_session(*this);
    heap().limit(max_live_bytes, [] { zend_error_noreturn(E_ERROR, "%s", over_budget); });
    sapi_module.ub_write = count_output;
    begin_request();
  }

  [[nodiscard]] Capabilities capabilities() const override {
    return {.resources = true, .positions = true, .refcounts = true, .live_blocks = true};
  }

  // Zend has no hash key, no settable threshold and no allocation that fails, and its allocator is replaced.
  [[nodiscard]] bool supports(const Statement& statement) const override {
    if (statement.op == Op::zv_on_destruct) {
      return std::ranges::all_of(statement.operands[1].script,
                                 [&](const Statement& inner) { return supports(inner); });
    }
    if (statement.op == Op::zv_fill && floods_table(statement)) return false;
    return !has_no_effect_in_php(statement.op) && operation(statement.op).family != Family::heap;
  }

  [[nodiscard]] bool has_limits() const override { return false; }

  void start(std::span<const Statement> /*statements*/) override {
    executed_.clear();
    shapes_.next_input();
    runs_scripts_ = true;
    dropped_ = false;
    heap().watch(watcher_);
    heap().track(true);
  }

  void execute(const Statement& statement, Observation& observation) override {
    executed_.push_back(&statement);
    if (const zend_array* table = variables_.table_reached_by(statement))
      observation.table = table_state(table);
    observe(observation, [&] { step(statement); });
  }

  void drop_roots(Observation& observation) override {
    observe(observation, [&] { drop_values(); });
    dropped_ = true;
    heap().verify();
    if (heap().live_count() == 0 || has_objects()) return;
    // What the engine makes on first use, it does not make for the same statements again. What is left even
    // then has leaked if it outlasts the request.
    heap().watch(nullptr);
    heap().forget();
    shapes_.next_input();
    Observation unused;
    observe(unused, [&] {
      for (const Statement* statement : executed_) step(*statement);
      drop_values();
    });
    if (heap().live_count() != 0) restart_request();
  }

  void finish() override {
    Observation unused;
    runs_scripts_ = false;
    if (!dropped_) {
      // An input that a known difference has ended may still have written to freed memory.
      heap().verify();
      observe(unused, [&] { drop_values(); });
    }
    seen = &unused;
    if (has_objects() || shapes_.size() > max_shapes || interned_bytes > max_interned_bytes) {
      restart_request();
    }
    heap().track(false);
    heap().forget();
  }

  void report_roots(HeapReport& report) override {
    variables_.report_roots(report);
    for (std::uint32_t holder = 0; holder < handle_count; ++holder) {
      report.root(RootKind::held, holder, cell_of(&held[holder]));
    }
  }

  // Any garbage hangs on an array or an object. Once the roots are gone, every block counts.
  void report_live_blocks(HeapReport& report) override {
    const bool all_are_leaks = dropped_ && !has_objects();
    for (const TrackedHeap::Block& block : heap().blocks()) {
      if (!block.live || variables_.is_bookkeeping(block.address)) continue;
      if (all_are_leaks || is_array_block(block)) {
        report.live_block(Cell::of_block(all_are_leaks ? Type::memory : Type::array, block.address));
      }
    }
    for_each_object([&](const zend_object* object) {
      if (!variables_.is_bookkeeping(object)) report.live_block(Cell::of_block(Type::object, object));
    });
  }

  BlockFacts describe(Cell block, HeapReport& report) override { return zend::describe(block, report); }

  void watch_heap(HeapWatcher* watcher) override { watcher_ = watcher; }

 private:
  struct Node {
    std::uint32_t number = 0;
    std::span<const Statement> script{};
  };
  // A statement in progress. Those of a destructor nest inside the one that ran it.
  struct Frame {
    const Statement* statement = nullptr;
    std::size_t first_literal = 0;
    zend_object* self = nullptr;
    std::size_t depth = 0;
  };

  void begin_request() {
    start_request();
    define_library();
    // Compiling the library has PHP 7.4 and 8.0 define $GLOBALS.
    zend_hash_clean(&EG(symbol_table));
    variables_.start_request();
    rewind_engine();
    held = {};
    frame_ = {};
    literals_.clear();
    node_count_ = 0;
    interned_bytes = 0;
  }

  void restart_request() {
    runs_scripts_ = false;
    shapes_.clear();
    end_request();
    frozen.clear();
    begin_request();
  }

  template <class Body>
  void observe(Observation& observation, Body body) {
    seen = &observation;
    output_bytes = 0;
    if (survives(body)) return;
    if (const std::string message = fatal_error_message(); message == over_budget) {
      observation.outcome = Outcome::out_of_memory;
    } else if (message == over_output_budget) {
      observation.outcome = Outcome::skipped;
    } else {
      observation.broken = "fatal error: " + message;
    }
    restart_request();
    heap().free_all();
  }

  void step(const Statement& statement) {
    if (statement.op == Op::zv_enter) {
      variables_.enter_call();
    } else if (statement.op == Op::zv_leave) {
      variables_.leave_call();
    } else if (statement.op == Op::zv_end_request) {
      drop_values();
    } else if (!run_statement(statement, nullptr)) {
      seen->outcome = Outcome::error;
      seen->result = {};
    }
    if (plant_ != Plant::nothing) make_mistake();
  }

  bool run_statement(const Statement& statement, zend_object* self) {
    const Frame outer = std::exchange(frame_, {&statement, literals_.size(), self, frame_.depth + 1});
    // Code that a destructor has interrupted must keep its names, so each depth has its own.
    const std::string& source =
        printer_.shape_of(statement, self == nullptr, literals_).append(outer.depth, ' ');
    const bool done = run(shapes_.code_for(source, printer_.names()), variables_.active(), self);
    literals_.resize(frame_.first_literal);
    frame_ = outer;
    return done;
  }

  void make_mistake() {
    zend_string* string = zend_string_init(ZEND_STRL("planted"), false);
    if (plant_ == Plant::leak) return;
    zend_string_release(string);
    zend_string_release(string);
  }

  void drop_handles() {
    static const std::string source = "zv_drop_handles();";
    if (variables_.has_cursors() ||
        std::ranges::any_of(held, [](const zval& each) { return !Z_ISUNDEF(each); })) {
      run(shapes_.code_for(source), variables_.active(), nullptr);
    }
  }

  // What the end of a request does to a program's values.
  void drop_values() {
    while (variables_.leave_call()) continue;
    drop_handles();
    zend_call_destructors();
    if (CG(unclean_shutdown)) zend_bailout();  // it has swallowed a fatal error
    drop_handles();
    variables_.drop_globals();
    // The shutdown lets go of an object without freeing it or telling the collector, as all go with the
    // store.
    for_each_object([](zend_object* object) {
      GC_ADDREF(object);
      OBJ_RELEASE(object);
    });
    gc_collect_cycles();
    node_count_ = 0;
    if (has_objects()) return;
    free_frozen_arrays();
    rewind_engine();
  }

  const Scalar& literal(std::size_t number) override { return *literals_[frame_.first_literal + number]; }

  void got_result(const zval* result) override {
    if (frame_.self == nullptr) seen->result = summarise(result);
  }

  void node_made(zend_object* node) override {
    if (node->handle >= nodes_.size()) nodes_.resize(node->handle + 1);
    nodes_[node->handle] = {++node_count_};
  }

  void node_takes_script(zend_object* node) override {
    nodes_[node->handle].script = frame_.statement->operands[1].script;
  }

  void node_destructing(zend_object* node) override {
    if (!runs_scripts_) return;
    const Node dying = nodes_[node->handle];
    seen->destructed.push_back(dying.number);
    for (const Statement& statement : dying.script) run_statement(statement, node);
  }

  Plant plant_;
  HeapWatcher* watcher_ = nullptr;
  ShapePrinter printer_;
  Shapes shapes_;
  Variables variables_;
  Frame frame_;
  std::vector<const Scalar*> literals_;
  std::vector<const Statement*> executed_;
  std::vector<Node> nodes_;  // by object handle
  std::uint32_t node_count_ = 0;
  bool runs_scripts_ = true;
  bool dropped_ = false;
};

}  // namespace

std::unique_ptr<Subject> make_subject(Plant plant) { return std::make_unique<ZendSubject>(plant); }

}  // namespace zvfuzz::zend
