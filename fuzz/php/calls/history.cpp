// Joins earlier inputs with statements that do what happened between them.
#include "fuzz/php/calls/history.hpp"

#include <cstdlib>
#include <fstream>
#include <map>

#include "fuzz/program/codec.hpp"
#include "fuzz/program/parts.hpp"
#include "fuzz/targets/totals.hpp"

namespace zvfuzz::calls {

void History::add(std::span<const Statement> input, std::span<const std::size_t> callees,
                  std::uint64_t request) {
  if (callees.empty()) return;
  encoded_.assign(1, format_version);
  for (const Statement& statement : input) append_statement(statement, encoded_);
  ++count_;
  for (const std::size_t callee : callees) {
    if (callee >= by_callee_.size()) by_callee_.resize(callee + 1);
    Entry& entry = by_callee_[callee];
    entry.input = encoded_;
    entry.number = count_;
    entry.request = request;
  }
}

void History::save(std::uint64_t request) const {
  constexpr std::size_t most_inputs = 48;
  const char* const totals = std::getenv(totals_variable);
  if (totals == nullptr) return;
  std::map<std::uint64_t, const Entry*> in_order;
  for (const Entry& entry : by_callee_) in_order[entry.number] = &entry;
  in_order.erase(0);
  while (in_order.size() > most_inputs) in_order.erase(in_order.begin());

  std::string bytes(1, format_version);
  for (auto next = in_order.begin(); next != in_order.end();) {
    const Entry& entry = *next++->second;
    bytes.append(entry.input, 1);
    if (entry.request != (next == in_order.end() ? request : next->second->request)) {
      append_statement({.op = Op::zv_end_request}, bytes);
      continue;
    }
    const Program program = decode(entry.input);
    for (const std::string& name : Parts(program.statements).variable_names()) {
      const Operand variable = Operand::of(Place{.name = name});
      append_statement({.op = Op::unset, .operands = {&variable, 1}}, bytes);
    }
    append_statement({.op = Op::gc_collect_cycles}, bytes);
  }
  std::ofstream(std::string(totals) + history_suffix, std::ios::binary) << bytes;
}

}  // namespace zvfuzz::calls
