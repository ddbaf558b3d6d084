// Keeps track of which conditions have held for which arrays.
#include "fuzz/known/matcher.hpp"

#include <algorithm>
#include <stdexcept>

#include "fuzz/harness/oracle_subject.hpp"

namespace zvfuzz {
namespace {

bool is_about_keys(const Finding& mismatch) {
  constexpr std::array<std::string_view, 4> topics{"next-key", "key", "order", "count"};
  return std::ranges::contains(topics, mismatch.topic);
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
    const bool outlasts_loops = difference.shows_in_references || difference.shows_at_negative_key;
    if (difference.shows_in_loop || outlasts_loops) {
      if (free_note == 0) throw std::runtime_error("too many known differences last beyond their statement");
      entry.note = std::exchange(free_note, free_note << 1);
      lasting_.push_back(entry);
      if (!outlasts_loops) loop_notes_ |= entry.note;
      if (difference.shows_in_references) reference_notes_ |= entry.note;
    }
    by_condition_[Condition::index_of(difference.condition)].push_back(entry);
  }
}

void Matcher::follow(OracleSubject& oracle) {
  oracle_ = &oracle;
  oracle.set_witness(&arrays_);
  operations_.follow(oracle);
  oracle.watch_steps(&operations_);
  arrays_.next_input();
  references_may_differ_ = false;
  saw_no_garbage();
}

void Matcher::next_statement() {
  suspects_.clear();
  operations_.next_statement();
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
    if (difference->shows_as_leak) unseen_leak_ = difference->name;
    if (array == nullptr) continue;
    const bool in_references = difference->shows_in_references && holds_reference(*array);
    const bool in_loop = difference->shows_in_loop && !array->marks.empty();
    const bool at_negative_key = difference->shows_at_negative_key && has_zero_or_no_next_key(*array);
    if (in_references || in_loop || at_negative_key) array->notes |= note;
    references_may_differ_ |= in_references;
    if (in_references) unseen_holder_ = difference->name;
  }
}

void Matcher::used(oracle::Array& array, bool by_loop) {
  if (by_loop) stepping_ = &array;
  if (array.notes < history::first_free_note) return;
  for (const auto& [difference, note] : lasting_) {
    if ((array.notes & note) == 0) continue;
    if (by_loop || difference->shows_in_references) suspect({difference, &array, by_loop, true});
    if (difference->shows_in_references) unseen_holder_ = difference->name;
  }
}

void Matcher::loop_is_seen() {
  if (stepping_ != nullptr && stepping_->marks.size() == 1) stepping_->notes &= ~loop_notes_;
}

void Matcher::takes_negative_key(oracle::Array& array) {
  for (const auto& [difference, note] : lasting_) {
    if (difference->shows_at_negative_key && has(array, note)) suspect({difference, &array, false, true});
  }
}

void Matcher::copied(const oracle::Array& source, oracle::Array& copy) {
  if (stepping_ == &source) stepping_ = &copy;
  for (std::size_t i = 0, count = suspects_.size(); i < count; ++i) {
    Suspect inherited = suspects_[i];
    if (std::exchange(inherited.array, &copy) == &source) suspect(inherited);
  }
}

void Matcher::spliced(const oracle::Array& from, oracle::Array& to) {
  if (has(from, reference_notes_) && !to.table.empty())
    to.notes |= from.notes & (reference_notes_ | history::copied_early);
}

void Matcher::widen_to_statement(const oracle::Array& array) {
  for (Suspect& each : suspects_) {
    if (each.array == &array) each.array = nullptr;
  }
}

std::string_view Matcher::first_suspect(bool Difference::* trait) const {
  const auto found =
      std::ranges::find_if(suspects_, [&](const Suspect& each) { return each.difference->*trait; });
  return found == suspects_.end() ? std::string_view{} : found->difference->name;
}

std::string_view Matcher::fatal() const { return first_suspect(&Difference::is_fatal); }

bool Matcher::may_show() const {
  return !suspects_.empty() || references_may_differ_ || !unseen_leak_.empty();
}

std::string_view Matcher::explain(const Finding& finding) const {
  if (finding.kind == Kind::mismatch) return explain_mismatch(finding);
  if (finding.kind != Kind::leak) return fatal();
  const std::string_view name = first_suspect(&Difference::shows_as_leak);
  if (!name.empty()) return name;
  if (finding.is_garbage) return explain_lifetimes();
  // After the teardown, what is left is listed as bare memory, with no holders.
  return finding.topic == "memory" ? unseen_leak_ : std::string_view{};
}

// What lives on, or dies, is nowhere in the values. So any write that differs can show there alone.
std::string_view Matcher::explain_lifetimes() const {
  for (const Suspect& each : suspects_) {
    if (each.is_old && each.difference->shows_in_references) return each.difference->name;
  }
  const std::string_view name = carried_by_script();
  return name.empty() ? unseen_leak_ : name;
}

// A destructor's script can carry a difference anywhere within the statement.
std::string_view Matcher::carried_by_script() const {
  const bool carries = !suspects_.empty() && oracle_->script_runs() != scripts_before_;
  return carries ? suspects_.front().difference->name : std::string_view{};
}

bool Matcher::reaches(const Suspect& suspect, const Finding& mismatch) {
  // A loop that stands elsewhere yields another key, and binds and releases other elements.
  if (suspect.array == nullptr || suspect.by_loop) return true;
  const Difference& difference = *suspect.difference;
  // Sharing is reported at whichever holder comes second.
  if (is_about_sharing(mismatch)) return difference.shows_in_references || difference.shows_at_once;
  // The statement's own result has no path.
  const std::span<const Cell> path = mismatch.oracle_path;
  if (path.empty())
    return difference.shows_at_once || difference.shows_in_keys || difference.shows_in_pointer;
  const auto is_suspect = [&](Cell block) { return block.block<oracle::Array>() == suspect.array; };
  if (difference.shows_at_once) return std::ranges::any_of(path, is_suspect);
  if (!is_suspect(path.back())) return false;
  return is_about_keys(mismatch) ? difference.shows_in_keys
                                 : difference.shows_in_pointer && mismatch.topic == "pointer";
}

std::string_view Matcher::explain_mismatch(const Finding& mismatch) const {
  // Of several, the first to hold in this very statement is the likeliest cause.
  for (const bool is_old : {false, true}) {
    for (const Suspect& each : suspects_) {
      if (each.is_old == is_old && reaches(each, mismatch)) return each.difference->name;
    }
  }
  const bool is_about_lifetimes = mismatch.topic == "destructors" || mismatch.topic == "resource";
  const std::string_view name = is_about_lifetimes ? explain_lifetimes() : carried_by_script();
  if (!name.empty()) return name;
  return is_about_lifetimes && !unseen_holder_.empty() ? unseen_holder_ : explain_references(mismatch);
}

// Dropping a holder elsewhere can show that an array's reference has one holder fewer in PHP. A write that
// separates the array in PHP alone can reach, or miss, what its twin holds.
std::string_view Matcher::explain_references(const Finding& mismatch) const {
  for (const auto& [difference, note] : lasting_) {
    if (!difference->shows_in_references) continue;
    if (!is_about_sharing(mismatch) && !std::ranges::contains(suspects_, difference, &Suspect::difference))
      continue;
    for (const Cell block : mismatch.oracle_path) {
      if (block.is(Type::array) && has(*block.block<oracle::Array>(), note)) return difference->name;
    }
  }
  return {};
}

}  // namespace zvfuzz
