// Keeps track of which conditions have held for which arrays.
#include "fuzz/known/matcher.hpp"

#include <algorithm>
#include <stdexcept>

#include "fuzz/harness/oracle_subject.hpp"

namespace zvfuzz {
namespace {

// Whether the mismatch lies in one array's own keys or positions. That array is then the last of its path.
bool is_within_array(const Finding& mismatch) {
  constexpr std::array<std::string_view, 5> topics{"pointer", "next-key", "key", "order", "count"};
  return !mismatch.oracle_path.empty() && std::ranges::count(topics, mismatch.topic) != 0;
}

}  // namespace

Matcher::Matcher(PhpVersion version, std::span<const Difference> differences) {
  std::uint64_t free_note = history::first_free_note;
  for (const Difference& difference : differences) {
    if (!difference.affects(version)) continue;
    Entry entry{&difference};
    if (difference.shows_in_loop || difference.shows_in_references) {
      if (free_note == 0) throw std::runtime_error("too many known differences last beyond their statement");
      entry.note = std::exchange(free_note, free_note << 1);
      lasting_.push_back(entry);
    }
    by_condition_[Condition::index_of(difference.condition)].push_back(entry);
  }
}

void Matcher::follow(OracleSubject& oracle) {
  oracle_ = &oracle;
  oracle.set_witness(&arrays_);
  oracle.watch_steps(&operations_);
  references_may_differ_ = false;
}

void Matcher::next_statement() {
  suspects_.clear();
  scripts_before_ = oracle_->script_runs();
}

void Matcher::suspect(const Difference& difference, const oracle::Array* array) {
  // A bulk operation meets one condition many times in a row.
  const auto is_same = [&](const Suspect& each) {
    return each.difference == &difference && each.array == array;
  };
  constexpr std::size_t recent = 8;
  if (std::ranges::none_of(std::span(suspects_).last(std::min(recent, suspects_.size())), is_same)) {
    suspects_.push_back({&difference, array});
  }
}

void Matcher::hold(Condition condition, oracle::Array* array) {
  for (const auto& [difference, note] : by_condition_[condition.index]) {
    suspect(*difference, array);
    if (array == nullptr) continue;
    const bool in_references = difference->shows_in_references && holds_reference(*array);
    if (in_references || (difference->shows_in_loop && !array->marks.empty())) array->notes |= note;
    references_may_differ_ |= in_references;
  }
}

void Matcher::used(oracle::Array& array, bool by_loop) {
  if (array.notes < history::first_free_note) return;
  for (const auto& [difference, note] : lasting_) {
    if ((array.notes & note) == 0) continue;
    if (by_loop || difference->shows_in_references) suspect(*difference, &array);
  }
}

void Matcher::copied(const oracle::Array& source, const oracle::Array& copy) {
  for (std::size_t i = 0, count = suspects_.size(); i < count; ++i) {
    if (suspects_[i].array == &source) suspect(*suspects_[i].difference, &copy);
  }
}

std::string_view Matcher::first_suspect(bool Difference::* trait) const {
  const auto found =
      std::ranges::find_if(suspects_, [&](const Suspect& each) { return each.difference->*trait; });
  return found == suspects_.end() ? std::string_view{} : found->difference->name;
}

std::string_view Matcher::fatal() const { return first_suspect(&Difference::is_fatal); }

bool Matcher::may_show() const { return !suspects_.empty() || references_may_differ_; }

std::string_view Matcher::explain(const Finding& finding) const {
  if (finding.kind == Kind::leak) return first_suspect(&Difference::shows_as_leak);
  return finding.kind == Kind::mismatch ? explain_mismatch(finding) : std::string_view{};
}

std::string_view Matcher::explain_mismatch(const Finding& mismatch) const {
  // Within one statement, only a script or a loop can carry a difference from one array to another.
  const bool may_have_spread = oracle_->script_runs() != scripts_before_ || !is_within_array(mismatch);
  for (const auto& [difference, array] : suspects_) {
    if (may_have_spread || array == nullptr || difference->shows_in_loop) return difference->name;
    if (array == mismatch.oracle_path.back().block<oracle::Array>()) return difference->name;
  }
  return explain_references(mismatch);
}

// Dropping a holder elsewhere can show that an array's reference has one holder fewer in PHP.
std::string_view Matcher::explain_references(const Finding& mismatch) const {
  if (mismatch.topic != "reference" && mismatch.topic != "identity") return {};
  for (const Cell block : mismatch.oracle_path) {
    if (!block.is(Type::array)) continue;
    for (const auto& [difference, note] : lasting_) {
      if (difference->shows_in_references && (block.block<oracle::Array>()->notes & note) != 0) {
        return difference->name;
      }
    }
  }
  return {};
}

}  // namespace zvfuzz
