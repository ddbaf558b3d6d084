// The host that audits another extension's calls.
#include <cstdio>
#include <cstdlib>

#include "fuzz/php/audit/auditor.hpp"
#include "fuzz/php/calls/call_mutator.hpp"
#include "fuzz/php/driver.hpp"
#include "fuzz/triage/protocol.hpp"

namespace zvfuzz::calls {
namespace {

[[noreturn]] void list(const Catalogue& catalogue) {
  for (const Callee& callee : catalogue.callees) {
    std::printf("%s%s\n", std::string(list_prefix).c_str(), callee.title.c_str());
  }
  std::fflush(stdout);
  std::_Exit(0);
}

CallTable call_table(std::size_t size) {
  const CallTable shared = CallTable::map(std::getenv(table_variable), size);
  if (std::getenv(worker_variable) == nullptr) return shared;
  // A replay must show what is known, and counts for nothing.
  const CallTable own{new std::atomic<std::uint64_t>, {new CallRow[size](), size}};
  for (std::size_t index = 0; index < size; ++index)
    own.rows[index].is_allowed = shared.rows[index].is_allowed;
  return own;
}

}  // namespace
}  // namespace zvfuzz::calls

void zvfuzz::run_host(std::vector<char*> arguments) {
  using namespace calls;
  Requests requests;
  Reflection reflection(std::getenv(extension_variable));
  if (std::getenv(list_variable) != nullptr) list(reflection.catalogue);
  const CallTable table = call_table(reflection.catalogue.callees.size());
  // In a short input, a mutation is likelier to hit the call that the input was kept for.
  static std::string reduce = "-reduce_inputs=1";
  arguments.insert(arguments.begin() + 1, reduce.data());
  FuzzSetup setup = fuzz_setup();
  setup.mutate = CallMutator(reflection.catalogue, table, setup.mutate_bytes);
  auto auditor = std::make_unique<Auditor>(reflection, requests, table, setup.state_counters);
  drive(std::move(auditor), std::move(setup), std::move(arguments));
}
