// The stepper: turns a statement into a Machine's primitives. The oracle and zv share it.
#pragma once

#include <array>
#include <vector>

#include "fuzz/harness/arguments.hpp"
#include "fuzz/harness/places.hpp"
#include "fuzz/harness/raw_blocks.hpp"
#include "fuzz/harness/subject.hpp"

namespace zvfuzz {

// The part of a Subject that runs statements. A machine adds the account of its heap.
class Stepper : public Subject, private MachineEvents {
 public:
  explicit Stepper(Machine& machine) : context_(machine), machine_(machine) {}

  [[nodiscard]] bool supports(const Statement& statement) const override;
  void start(std::span<const Statement> statements) override;
  void execute(const Statement& statement, Observation& seen) override;
  void drop_roots(Observation& seen) override;
  void finish() override;

  // Makes the next statement run out of memory where another machine did.
  void replay_failures(std::span<const FailurePoint> failures) { context_.failures_to_replay = failures; }
  void watch_steps(StepWatcher* watcher) { context_.watcher = watcher; }
  // Not empty once a limit has stopped a statement half way.
  [[nodiscard]] std::string_view gave_up_because() const { return context_.gave_up_because; }
  // Gives up sooner on a value whose shared parts make a walk of it far longer than the program.
  void limit_walks(std::size_t steps) { context_.walk_limit = steps; }
  // How many destructors have run a script.
  [[nodiscard]] std::size_t script_runs() const { return script_runs_; }

 protected:
  [[nodiscard]] const std::array<Owned, handle_count>& held() const { return held_; }
  [[nodiscard]] const RawBlocks& raw_blocks() const { return raw_blocks_; }

 private:
  struct Node {
    std::uint64_t object_id;
    std::span<const Statement> script;
  };

  // stepper.cpp: statements, destructors and requests.
  void run(const Statement& statement, StepContext::Frame& frame);
  void step(const Statement& statement);
  void observe_touched(const Statement& statement);
  Summary summarise(Cell value);
  Node& node(Cell object);
  void node_made(std::uint64_t object_id) override;
  void node_destructing(Cell object) override;
  void resource_closed() override;
  void drop_values();
  void drop_handles();
  void restart_request();

  // stepper_operations.cpp: one case for each operation.
  Owned operate(const Statement& statement);
  Owned on_arguments(const Operation& row, Arguments& arguments);
  Owned on_values(Op op, Arguments& arguments);
  Owned on_engine(Op op, Arguments& arguments);
  Owned call(Arguments& arguments);
  Owned concat(Cell left, Cell right);
  Owned nest(Owned value, std::size_t depth);
  bool can_walk(Cell value);

  // stepper_arrays.cpp: the operations on arrays and cursors.
  Owned read_array(Op op, Arguments& arguments);
  Owned change_array(Op op, Arguments& arguments);
  Owned merge(Arguments& arguments);
  Owned splice(Slot* array, Arguments& arguments);
  void fill_or_drain(Slot* array, Arguments& arguments, bool fills);
  void iterate(Cell array);
  Owned on_cursor(Op op, Arguments& arguments);

  StepContext context_;
  Machine& machine_;
  Places places_{context_};
  RawBlocks raw_blocks_{context_};
  std::array<Owned, handle_count> held_;
  std::vector<Node> nodes_;  // in order of id
  std::uint64_t hash_seed_ = 0;
  unsigned collision_mode_ = 0;
  std::size_t calls_ = 0;
  std::uint32_t frames_ = 0;
  std::size_t script_runs_ = 0;
  bool dropped_ = true;
};

}  // namespace zvfuzz
