// Running a statement, the scripts of the destructors that it sets off, and the ends of a request.
#include "fuzz/harness/stepper.hpp"

#include <algorithm>

namespace zvfuzz {

bool Stepper::supports(const Statement& statement) const {
  if (statement.op == Op::zv_on_destruct) {
    return std::ranges::all_of(statement.operands[1].script,
                               [&](const Statement& inner) { return supports(inner); });
  }
  return statement.op != Op::call || find_fixture(statement) != nullptr;
}

void Stepper::start(std::span<const Statement> statements) {
  const bool sets_hash = !statements.empty() && statements[0].op == Op::zv_hash;
  hash_seed_ = sets_hash ? static_cast<std::uint64_t>(statements[0].operands[0].scalar.integer) : 0;
  collision_mode_ = sets_hash ? static_cast<unsigned>(statements[0].operands[1].scalar.integer) : 0;
  context_.work = context_.filled = 0;
  context_.gave_up_because = {};
  script_runs_ = 0;
  dropped_ = false;
  nodes_.clear();
  machine_.start_request(*this, hash_seed_, collision_mode_);
}

void Stepper::execute(const Statement& statement, Observation& seen) {
  context_.seen = &seen;
  frames_ = 0;
  StepContext::Frame frame;
  context_.frame = &frame;
  run(statement, frame);
  observe_touched(statement);
  seen.outcome = frame.outcome;
  seen.reason = frame.reason;
  if (frame.outcome != Outcome::done) seen.result = {};
  context_.failures_to_replay = {};
  context_.frame = nullptr;
}

void Stepper::run(const Statement& statement, StepContext::Frame& frame) {
  StepContext::Frame* const outer = std::exchange(context_.frame, &frame);
  if (context_.watcher != nullptr) context_.watcher->began(statement, frame.number != 0);
  places_.forget_variable();
  try {
    step(statement);
  } catch (const std::bad_alloc&) {
    frame.outcome = Outcome::out_of_memory;
    context_.seen->failures.push_back({frame.number, frame.primitives});
  }
  if (context_.watcher != nullptr) context_.watcher->ended();
  if (machine_.over_budget()) context_.give_up("the program builds more than the oracle holds");
  context_.frame = outer;
}

void Stepper::step(const Statement& statement) {
  Places::Target target = places_.prepare(statement.target);
  Owned result = context_.stopped() ? Owned{} : operate(statement);
  if (context_.stopped() || !result) return;
  if (statement.op == Op::reference) {
    const Owned held = holds_bound_reference(statement) ? share(machine_, *result) : Owned{};
    return places_.bind(target, std::move(result));
  }
  if (context_.frame->number == 0) context_.seen->result = summarise(*result);
  if (statement.store == Store::assign)
    places_.assign(target, std::move(result));
  else if (statement.store == Store::concat)
    places_.append_text(target, *result);
}

Summary Stepper::summarise(Cell value) {
  return value.is_block() ? machine_.summarise(value) : Summary::of_scalar(value);
}

void Stepper::observe_touched(const Statement& statement) {
  const Place* place = statement.store != Store::discard ? &statement.target : nullptr;
  if (place == nullptr && !statement.operands.empty()) {
    const Role role = operation(statement.op).parameter(0).role;
    if (role == Role::write_place || role == Role::unset_place) place = &statement.operands[0].place;
  }
  if (place == nullptr) return;
  const Places::Peeked peeked = places_.peek(*place);
  context_.seen->touched = summarise(peeked.value);
  context_.seen->container = summarise(peeked.container);
}

Stepper::Node& Stepper::node(Cell object) {
  return *std::ranges::lower_bound(nodes_, machine_.object_id(object), {}, &Node::object_id);
}

void Stepper::node_made(std::uint64_t object_id) { nodes_.push_back({object_id, {}}); }

void Stepper::node_destructing(Cell object) {
  Node& dying = node(object);
  context_.seen->destructed.push_back(static_cast<std::uint32_t>(&dying - nodes_.data() + 1));
  const std::span<const Statement> script = dying.script;
  if (!script.empty() && ++script_runs_ > max_script_runs)
    context_.give_up("more than 256 destructors run scripts");
  for (const Statement& statement : script) {
    if (!context_.gave_up_because.empty()) break;
    StepContext::Frame frame{.number = ++frames_, .self = object};
    run(statement, frame);
    places_.forget_variable();
  }
}

void Stepper::resource_closed() { ++context_.seen->closed_resources; }

void Stepper::drop_handles() {
  for (std::size_t handle = 0; handle < handle_count; ++handle) {
    machine_.close_cursor(handle);
    held_[handle] = {};
  }
}

void Stepper::drop_values() {
  machine_.fail_allocation(0, false);
  machine_.set_memory_limit(0);
  for (; calls_ > 0; --calls_) machine_.leave_call();
  drop_handles();
  machine_.run_last_destructors();
  // The destructors may have taken some again.
  drop_handles();
  machine_.drop_globals();
}

void Stepper::restart_request() {
  drop_values();
  if (!machine_.end_request(raw_blocks_.abandon_request_blocks())) {
    context_.seen->broken = "the request's leak report does not match the blocks that were left";
  }
  nodes_.clear();
  machine_.start_request(*this, hash_seed_, collision_mode_);
}

void Stepper::drop_roots(Observation& seen) {
  context_.seen = &seen;
  frames_ = 0;
  StepContext::Frame frame;
  context_.frame = &frame;
  drop_values();
  for (std::size_t handle = 0; handle < handle_count; ++handle) raw_blocks_.free(handle);
  // With no list of live blocks to audit, only the end of the request can show a leak.
  if (!capabilities().live_blocks) restart_request();
  context_.frame = nullptr;
  dropped_ = true;
}

void Stepper::finish() {
  if (!dropped_) {
    Observation unused;
    context_.gave_up_because = "the run is over";
    drop_roots(unused);
  }
  machine_.end_request(0);
}

}  // namespace zvfuzz
