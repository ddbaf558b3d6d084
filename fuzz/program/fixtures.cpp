// Looks up the fixtures by name.
#include "fuzz/program/fixtures.hpp"

#include <algorithm>

namespace zvfuzz {

const Callable* find_fixture(const Statement& call) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  for (const Callable& callable : fixture_callables) {
    if (callable.kind == call.call_kind && std::ranges::equal(callable.name, call.callee, {}, lower, lower)) {
      return &callable;
    }
  }
  return nullptr;
}

}  // namespace zvfuzz
