// Looks up the fixtures by name.
#include "fuzz/program/fixtures.hpp"

#include "fuzz/program/names.hpp"

namespace zvfuzz {

const Callable* find_fixture(const Statement& call) {
  for (const Callable& callable : fixture_callables) {
    if (callable.kind == call.call_kind && callable.name.size() == call.callee.size() &&
        equal_ignoring_case(callable.name, call.callee)) {
      return &callable;
    }
  }
  return nullptr;
}

}  // namespace zvfuzz
