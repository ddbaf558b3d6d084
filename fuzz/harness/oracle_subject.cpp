// The account of the oracle's heap.
#include "fuzz/harness/oracle_subject.hpp"

#include "fuzz/harness/oracle_machine.hpp"

namespace zvfuzz {

OracleSubject::OracleSubject() : OracleSubject(std::make_unique<OracleMachine>()) {}
OracleSubject::OracleSubject(std::unique_ptr<OracleMachine> model)
    : Stepper(*model), model_(std::move(model)) {}
OracleSubject::~OracleSubject() = default;

Capabilities OracleSubject::capabilities() const { return Capabilities::all(); }

void OracleSubject::start(std::span<const Statement> statements) {
  model_->reset();
  Stepper::start(statements);
}

bool OracleSubject::order_is_open() const { return model_->world().order_is_open; }
std::size_t OracleSubject::scheduled_destructors() const { return model_->world().scheduled_destructors; }
void OracleSubject::set_witness(oracle::Witness* witness) { model_->witness = witness; }

void OracleSubject::report_roots(HeapReport& report) {
  std::uint32_t depth = 0;
  for (const oracle::Value& scope : model_->world().scopes())
    report.root(RootKind::variables, depth++, to_cell(scope));
  for (std::uint32_t handle = 0; handle < handle_count; ++handle) {
    report.root(RootKind::held, handle, *held()[handle]);
    report.root(RootKind::cursor_variable, handle, to_cell(model_->cursors[handle].variable()));
    report.root(RootKind::cursor_element, handle, to_cell(model_->cursors[handle].element()));
  }
}

void OracleSubject::report_live_blocks(HeapReport& report) {
  for (const oracle::Counted* const container : model_->world().containers()) {
    if (container->holders > 0)
      report.live_block(Cell::of_block(static_cast<Type>(container->type), container));
  }
}

BlockFacts OracleSubject::describe(Cell block, HeapReport& report) {
  if (block.is(Type::string)) return {.text = model_->bytes(block)};
  BlockFacts facts{.refcount = block.block<oracle::Counted>()->holders};
  if (block.is(Type::array)) {
    auto& array = *block.block<oracle::Array>();
    for (const auto& [age, entry] : array.table)
      report.entry(to_cell(entry.key.value()), to_cell(entry.value));
    facts.next_key = oracle::append_key(array);
    facts.pointer = static_cast<std::uint32_t>(array.table.rank(array.pointer));
  } else if (block.is(Type::object)) {
    const auto& object = *block.block<oracle::Object>();
    std::int64_t number = 0;
    for (const oracle::Value& property : object.declared)
      report.entry(Cell::of_integer(number++), to_cell(property));
    if (object.dynamic.is(oracle::Type::array)) report.entry(Cell::null(), to_cell(object.dynamic));
    facts.text = object.type_of->name;
  } else if (block.is(Type::reference)) {
    report.entry(Cell::null(), to_cell(block.block<oracle::Reference>()->value));
  } else {
    // The model does not list resources, so they go without a count.
    facts = {.open = block.block<oracle::Resource>()->open};
  }
  return facts;
}

}  // namespace zvfuzz
