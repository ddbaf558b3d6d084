// These hooks take the place of libFuzzer's, and pass each comparison on to its hooks for two variables.
#include "fuzz/php/calls/compared.hpp"

namespace zvfuzz::calls {
namespace {

Compared* current = nullptr;

void record(std::int64_t constant) {
  // The small ones are mostly type tags, and are tried anyway.
  if (current == nullptr || (constant >= -2 && constant <= 12)) return;
  const std::uint64_t hash = static_cast<std::uint64_t>(constant) * 0x9e3779b97f4a7c15;
  // Two places, so that it is not always lost to another with its hash.
  (*current)[(hash >> 32) % current->size()] = (*current)[(hash >> 48) % current->size()] = constant;
}

}  // namespace

void record_comparisons(Compared* constants) { current = constants; }

}  // namespace zvfuzz::calls

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler calls these names
extern "C" {

void __sanitizer_cov_trace_cmp4(std::uint32_t left, std::uint32_t right);
void __sanitizer_cov_trace_cmp8(std::uint64_t left, std::uint64_t right);

void __sanitizer_cov_trace_const_cmp1(std::uint8_t constant, std::uint8_t /*value*/) {
  zvfuzz::calls::record(constant);
}

void __sanitizer_cov_trace_const_cmp4(std::uint32_t constant, std::uint32_t value) {
  zvfuzz::calls::record(static_cast<std::int32_t>(constant));
  __sanitizer_cov_trace_cmp4(constant, value);
}

void __sanitizer_cov_trace_const_cmp8(std::uint64_t constant, std::uint64_t value) {
  zvfuzz::calls::record(static_cast<std::int64_t>(constant));
  __sanitizer_cov_trace_cmp8(constant, value);
}

// `cases` holds their number, their width, and then the cases. Each run records the next.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
  static std::uint64_t turn = 0;
  if (cases[0] > 0) __sanitizer_cov_trace_const_cmp8(cases[2 + turn++ % cases[0]], value);
}
}
// NOLINTEND(bugprone-reserved-identifier)
