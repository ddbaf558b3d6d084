// Decides whether a mismatch is a known difference: only if its condition held, and for the array at fault.
#pragma once

#include <array>
#include <vector>

#include "fuzz/harness/known_differences.hpp"
#include "fuzz/known/array_conditions.hpp"
#include "fuzz/known/catalogue.hpp"
#include "fuzz/known/operation_conditions.hpp"

namespace zvfuzz {

class Matcher final : public KnownDifferences, private Holdings {
 public:
  explicit Matcher(PhpVersion version, std::span<const Difference> differences = known_differences());

  void follow(OracleSubject& oracle) override;
  void next_statement() override;
  void scripts_run_in_any_order() override { operations_.reorder_scripts(); }
  void saw_no_garbage() override { unseen_leak_ = unseen_holder_ = {}; }
  [[nodiscard]] std::string_view fatal() const override;
  [[nodiscard]] bool may_show() const override;
  [[nodiscard]] std::string_view explain(const Finding& finding) const override;

 private:
  // A difference that applies to this version.
  struct Entry {
    const Difference* difference = nullptr;
    std::uint64_t note = 0;  // its bit in an array's notes, if it can show in a later statement
  };
  // A difference that may show in this statement.
  struct Suspect {
    bool operator==(const Suspect&) const = default;

    const Difference* difference;
    const oracle::Array* array;  // null if the condition is about the statement alone
    bool by_loop;                // a loop has stepped on the array
    bool is_old = false;         // its condition held in an earlier statement
  };

  [[nodiscard]] bool matters(Condition condition) const override {
    return !by_condition_[condition.index].empty();
  }
  void hold(Condition condition, oracle::Array* array) override;
  void used(oracle::Array& array, bool by_loop) override;
  void has_no_loop(oracle::Array& array) override { array.notes &= ~loop_notes_; }
  void loop_is_seen() override;
  void takes_negative_key(oracle::Array& array) override;
  void copied(const oracle::Array& source, oracle::Array& copy) override;
  void spliced(const oracle::Array& from, oracle::Array& to) override;
  void widen_to_statement(const oracle::Array& array) override;
  [[nodiscard]] std::string_view first_suspect(bool Difference::* trait) const;
  void suspect(Suspect added);
  [[nodiscard]] static bool reaches(const Suspect& suspect, const Finding& mismatch);
  [[nodiscard]] std::string_view explain_mismatch(const Finding& mismatch) const;
  [[nodiscard]] std::string_view explain_lifetimes() const;
  [[nodiscard]] std::string_view carried_by_script() const;
  [[nodiscard]] std::string_view explain_references(const Finding& mismatch) const;

  std::array<std::vector<Entry>, condition_names.size()> by_condition_;
  std::vector<Entry> lasting_;
  std::uint64_t loop_notes_ = 0;       // of those that last only in a loop
  std::uint64_t reference_notes_ = 0;  // of those that show in references
  std::vector<Suspect> suspects_;
  oracle::Array* stepping_ = nullptr;  // on which this statement steps a loop
  bool references_may_differ_ = false;
  // A difference that may have left garbage, which the audit cannot tell while the oracle has some too.
  std::string_view unseen_leak_;
  // One that may have left a reference in such garbage, which then keeps its value alive.
  std::string_view unseen_holder_;
  OracleSubject* oracle_ = nullptr;
  std::size_t scripts_before_ = 0;
  ArrayConditions arrays_{*this};
  OperationConditions operations_{*this, arrays_};
};

}  // namespace zvfuzz
