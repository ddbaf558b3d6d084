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

bool is_about_sharing(const Finding& mismatch) {
  return mismatch.topic == "reference" || mismatch.topic == "identity";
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
  stepping_ = nullptr;
  scripts_before_ = oracle_->script_runs();
}

void Matcher::suspect(Suspect added) {
  // A bulk operation meets one condition many times in a row.
  constexpr std::size_t recent = 8;
  if (std::ranges::count(std::span(suspects_).last(std::min(recent, suspects_.size())), added) == 0) {
    suspects_.push_back(added);
  }
}

void Matcher::hold(Condition condition, oracle::Array* array) {
  for (const auto& [difference, note] : by_condition_[condition.index]) {
    suspect({difference, array, array != nullptr && array == stepping_});
    if (array == nullptr) continue;
    const bool in_references = difference->shows_in_references && holds_reference(*array);
    if (in_references || (difference->shows_in_loop && !array->marks.empty())) array->notes |= note;
    references_may_differ_ |= in_references;
  }
}

void Matcher::used(oracle::Array& array, bool by_loop) {
  if (by_loop) stepping_ = &array;
  if (array.notes < history::first_free_note) return;
  for (const auto& [difference, note] : lasting_) {
    if ((array.notes & note) == 0) continue;
    if (by_loop || difference->shows_in_references) suspect({difference, &array, by_loop});
  }
}

void Matcher::copied(const oracle::Array& source, const oracle::Array& copy) {
  if (stepping_ == &source) stepping_ = &copy;
  for (std::size_t i = 0, count = suspects_.size(); i < count; ++i) {
    if (suspects_[i].array == &source) suspect({suspects_[i].difference, &copy, suspects_[i].by_loop});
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

bool Matcher::reaches(const Suspect& suspect, const Finding& mismatch) {
  // A loop that stands elsewhere yields another key, and binds and releases other elements.
  if (suspect.array == nullptr || suspect.by_loop) return true;
  if (suspect.difference->shows_in_references && is_about_sharing(mismatch)) return true;
  if (!suspect.difference->shows_at_once) return false;
  const std::span<const Cell> path = mismatch.oracle_path;
  // The statement's own result has no path.
  return path.empty() ||
         std::ranges::any_of(is_within_array(mismatch) ? path.last(1) : path,
                             [&](Cell block) { return block.block<oracle::Array>() == suspect.array; });
}

std::string_view Matcher::explain_mismatch(const Finding& mismatch) const {
  // A destructor's script can carry a difference anywhere within the statement.
  const bool ran_script = oracle_->script_runs() != scripts_before_;
  for (const Suspect& each : suspects_) {
    if (ran_script || reaches(each, mismatch)) return each.difference->name;
  }
  return explain_references(mismatch);
}

// Dropping a holder elsewhere can show that an array's reference has one holder fewer in PHP.
std::string_view Matcher::explain_references(const Finding& mismatch) const {
  if (!is_about_sharing(mismatch)) return {};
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
