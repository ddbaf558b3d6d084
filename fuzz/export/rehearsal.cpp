// Drives the oracle, and stops at the first statement that PHP cannot be held to.
#include "fuzz/export/rehearsal.hpp"

#include <algorithm>

#include "fuzz/export/report.hpp"
#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/program/parts.hpp"

namespace zvfuzz {
namespace {

bool uses(std::span<const Statement> statements, Op op) {
  return std::ranges::contains(Parts(statements).statements, op, &Statement::op);
}

// One run of the oracle.
class Stage {
 public:
  Stage(std::span<const Statement> statements, bool opens_resources) : opens_resources_(opens_resources) {
    oracle.start(statements);
    skip_resource_ids();
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() { oracle.finish(); }

  // Null stands for the shutdown.
  void play(const Statement* statement, Scene& scene) {
    const std::size_t scheduled_before = oracle.scheduled_destructors();
    const std::size_t scripts_before = oracle.script_runs();
    if (statement != nullptr) {
      oracle.execute(*statement, scene.seen);
    } else {
      oracle.drop_roots(scene.seen);
    }
    scripts_run = oracle.script_runs() - scripts_before;
    const bool restarts = statement != nullptr && statement->op == Op::zv_end_request;
    scene.any_order = restarts || oracle.scheduled_destructors() - scheduled_before > 1;
    if (restarts) {
      calls = 0;
      skip_resource_ids();
    } else if (statement != nullptr) {
      if (statement->op == Op::zv_enter) ++calls;
      if (statement->op == Op::zv_leave && calls > 0) --calls;
    }
  }

  // How many symbol tables it ends.
  [[nodiscard]] std::size_t tables_ended_by(const Statement* statement) const {
    if (statement == nullptr || statement->op == Op::zv_end_request) return calls + 1;
    return statement->op == Op::zv_leave && calls > 0 ? 1 : 0;
  }

  // The innermost `count` symbol tables, outermost first.
  std::vector<const Snapshot::Block*> tables(std::size_t count) {
    heap.take(oracle);
    std::vector<const Snapshot::Block*> found;
    for (const Snapshot::Root& root : heap.roots()) {
      if (root.kind == RootKind::variables && root.number + count > calls)
        found.push_back(&heap.block(root.value));
    }
    return found;
  }

  OracleSubject oracle;
  Snapshot heap;
  std::size_t calls = 0;
  std::size_t scripts_run = 0;  // in the last scene

 private:
  void skip_resource_ids() {
    Observation unused;
    for (std::size_t id = 1; opens_resources_ && id < first_resource_id(request_); ++id) {
      oracle.execute({.op = Op::zv_resource}, unused);
    }
    ++request_;
  }

  bool opens_resources_;
  std::size_t request_ = 0;
};

void note_ending_tables(Stage& stage, const Statement* statement, Scene& scene) {
  const std::size_t count = stage.tables_ended_by(statement);
  if (count == 0) return;
  for (const Snapshot::Block* table : stage.tables(count)) {
    std::vector<std::string>& names = scene.ending_tables.emplace_back();
    for (const Snapshot::Entry& entry : stage.heap.entries(*table)) {
      names.emplace_back(stage.heap.block(entry.key).facts.text);
    }
  }
}

// Empty if PHP can be made to do what the oracle just did.
std::string_view obstacle(const Stage& stage, const Act& act, Watch watch) {
  if (!stage.oracle.gave_up_because().empty()) return stage.oracle.gave_up_because();
  if (stage.scripts_run > 0 && stage.calls > 0) {
    return "it runs a destructor's script inside zv_enter, and PHP cannot reach a caller's variables";
  }
  if (stage.scripts_run > 0 && act.statement->op == Op::zv_end_request) {
    return "it runs a destructor's script, and a PHP script cannot shut down and go on";
  }
  if (watch == Watch::nothing) return {};
  if (act.statement->op == Op::zv_gc_threshold) return "nothing is predicted after it";
  if (stage.oracle.order_is_open()) return "PHP leaves the order of these values open";
  if (act.any_order && stage.scripts_run > 1) return "PHP leaves the order of these destructors open";
  return {};
}

// Returns the index of the statement that is refused, if one is.
std::optional<std::size_t> play_all(std::span<const Statement> statements, Watch watch,
                                    Rehearsal& rehearsal) {
  Stage stage(statements, rehearsal.opens_resources);
  rehearsal.acts.clear();
  for (std::size_t index = 0; index < statements.size(); ++index) {
    Act act;
    act.statement = &statements[index];
    act.number = index + 1;
    std::string_view reason = not_modelled;
    if (stage.oracle.supports(*act.statement)) {
      note_ending_tables(stage, act.statement, act);
      stage.play(act.statement, act);
      reason = obstacle(stage, act, watch);
    }
    if (!reason.empty()) {
      rehearsal.refusal.emplace(describe_statement(act.number, *act.statement), reason);
      return index;
    }
    if (act.seen.outcome != Outcome::skipped) rehearsal.acts.push_back(std::move(act));
  }

  note_ending_tables(stage, nullptr, rehearsal.shutdown);
  const bool in_nested_call = stage.calls > 1;
  stage.play(nullptr, rehearsal.shutdown);
  // The shutdown's own order is defined; only a collection within it is not.
  const bool scripts_collect = std::ranges::any_of(statements, [](const Statement& each) {
    return each.op == Op::zv_on_destruct && uses({&each, 1}, Op::gc_collect_cycles);
  });
  rehearsal.shutdown_is_known =
      stage.oracle.gave_up_because().empty() && !stage.oracle.order_is_open() &&
      (stage.scripts_run == 0 || !(in_nested_call || (scripts_collect && rehearsal.shutdown.any_order)));
  rehearsal.shutdown.any_order = false;
  return std::nullopt;
}

// Dumping spends the oracle's budget. When that runs out, it and the statements after it are no longer exact.
Variables variables_of(Stage& stage, bool dumps) {
  Variables variables{.dumped = dumps};
  for (const Snapshot::Entry& entry : stage.heap.entries(*stage.tables(1).front())) {
    Variable variable{
        std::string(stage.heap.block(entry.key).facts.text), describe_variable(stage.heap, entry.value), {}};
    const Type type = look_through(stage.heap, entry.value).cell.type;
    if (dumps && (type == Type::string || type == Type::array || type == Type::object)) {
      variable.dump = dump_variable(stage.oracle, variable.name);
    }
    variables.sorted.push_back(std::move(variable));
  }
  std::ranges::sort(variables.sorted, {}, &Variable::name);
  return variables;
}

// False if the dumps were too much for the oracle.
bool watch_variables(std::span<const Statement> statements, Watch watch, bool dumps, Rehearsal& rehearsal) {
  Stage stage(statements, rehearsal.opens_resources);
  for (Act& act : rehearsal.acts) {
    if (watch == Watch::every_statement || !act.ending_tables.empty())
      act.before = variables_of(stage, dumps);
    Scene again;
    stage.play(act.statement, again);
  }
  rehearsal.shutdown.before = variables_of(stage, dumps);
  return stage.oracle.gave_up_because().empty();
}

}  // namespace

Rehearsal rehearse(const Program& program, Watch watch) {
  std::span<const Statement> statements = program.statements;
  Rehearsal rehearsal;
  rehearsal.opens_resources = uses(statements, Op::zv_resource);
  if (const std::optional<std::size_t> refused = play_all(statements, watch, rehearsal)) {
    statements = statements.first(*refused);
    play_all(statements, watch, rehearsal);
  }
  if (watch != Watch::nothing && !watch_variables(statements, watch, true, rehearsal)) {
    watch_variables(statements, watch, false, rehearsal);
  }
  return rehearsal;
}

}  // namespace zvfuzz
