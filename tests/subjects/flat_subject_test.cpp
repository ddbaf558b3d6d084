// The runner and the audits on a subject that shares nothing with zv or the stepper.
#include "fuzz/subjects/flat_subject.hpp"

#include <gtest/gtest.h>

#include "examples/ordered_map/tsl_adapter.hpp"
#include "fuzz/harness/runner.hpp"
#include "fuzz/program/generator.hpp"

namespace zvfuzz {
namespace {

// Fills the gap with the last element.
class SwapsOnErase final : public TslAdapter {
  void erase(const Item& key) override { map_.unordered_erase(key); }
};

// Stops at the first finding.
template <class Map>
RunResult run_generated(std::uint64_t programs) {
  const auto subject =
      make_flat_subject([]() -> std::unique_ptr<OrderedMap> { return std::make_unique<Map>(); });
  Runner runner(*subject);
  RunResult total;
  for (std::uint64_t seed = 0; seed < programs && !total.finding; ++seed) {
    const RunResult result = runner.run(generate(*find_profile("table"), seed).statements);
    total.operations += result.operations;
    total.skipped += result.skipped;
    total.finding = result.finding;
  }
  return total;
}

TEST(FlatSubject, TslOrderedMapAgreesWithTheOracle) {
  const RunResult total = run_generated<TslAdapter>(300);
  EXPECT_FALSE(total.finding) << total.finding.value_or(Finding{}).message;
  EXPECT_GT(total.operations, 5000U);
  EXPECT_GT(total.operations, total.skipped) << "most of the table target's statements should be supported";
}

TEST(FlatSubject, AnEraseThatBreaksTheOrderIsCaught) {
  EXPECT_EQ(run_generated<SwapsOnErase>(300).finding.value_or(Finding{}).topic, "order");
}

}  // namespace
}  // namespace zvfuzz
