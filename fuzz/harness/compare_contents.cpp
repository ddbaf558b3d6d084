// Walks two snapshots side by side. Each pair of containers is compared once, so cycles and sharing cost
// nothing.
#include "fuzz/harness/compare_contents.hpp"

#include <algorithm>

#include "fuzz/harness/block_names.hpp"

namespace zvfuzz {
namespace {

using Link = Snapshot::Link;

Link referent(const Snapshot& heap, Link slot) {
  return slot.cell.is(Type::reference) ? heap.entries(heap.block(slot)).front().value : slot;
}

bool is_shared_reference(const Snapshot& heap, Link slot) {
  return slot.cell.is(Type::reference) && heap.block(slot).holders > 1;
}

bool is_compared(RootKind kind) { return kind != RootKind::internal && kind != RootKind::heap_block; }

const Snapshot::Root* counterpart(const Snapshot& heap, const Snapshot::Root& root) {
  const auto found = std::ranges::find_if(heap.roots(), [&](const Snapshot::Root& other) {
    return other.kind == root.kind && other.number == root.number;
  });
  return found == heap.roots().end() ? nullptr : &*found;
}

// Not memcmp, which the sanitizers make slow for names this short.
bool name_before(std::string_view left, std::string_view right) {
  return std::ranges::lexicographical_compare(left, right);
}

void sort_variables(const Snapshot& heap, Link table, std::vector<Snapshot::Entry>& sorted) {
  sorted.clear();
  std::ranges::copy(heap.entries(heap.block(table)), std::back_inserter(sorted));
  std::ranges::sort(sorted, name_before,
                    [&](const Snapshot::Entry& entry) { return heap.block(entry.key).facts.text; });
}

// An object's dynamic properties come last, under a null key.
std::pair<std::span<const Snapshot::Entry>, Link> split_properties(const Snapshot& heap,
                                                                   std::uint32_t object) {
  const std::span<const Snapshot::Entry> entries = heap.entries(heap.blocks()[object]);
  if (entries.empty() || !entries.back().key.cell.is(Type::null)) return {entries, {}};
  const Link dynamic = entries.back().value;
  return {entries.first(entries.size() - 1), heap.block(dynamic).entry_count > 0 ? dynamic : Link{}};
}

}  // namespace

std::optional<Finding> ContentComparison::run(const Capabilities& capabilities) {
  positions_ = capabilities.positions;
  finding_.reset();
  pairs_.clear();
  if (!further_array_pairs_.empty()) further_array_pairs_ = decltype(further_array_pairs_)();
  partner_of_expected_.assign(expected_.blocks().size(), none);
  partner_of_properties_.assign(expected_.blocks().size(), none);
  partner_of_actual_.assign(actual_.blocks().size(), none);

  compare_roots();
  for (std::uint32_t pair = 0; pair < pairs_.size() && !finding_; ++pair) {
    const Snapshot::Root* const root = pairs_[pair].place.root;
    if (root != nullptr && root->kind == RootKind::variables) continue;
    if (expected_.blocks()[pairs_[pair].expected].cell.is(Type::array)) {
      compare_arrays(pair);
    } else {
      compare_objects(pair);
    }
  }
  return std::move(finding_);
}

void ContentComparison::compare_roots() {
  for (const Snapshot::Root& root : expected_.roots()) {
    if (!is_compared(root.kind)) continue;
    const Snapshot::Root* const other = counterpart(actual_, root);
    if (other != nullptr && root.kind == RootKind::variables) {
      compare_variables(root, other->value);
    } else {
      compare_slots(root.value, other != nullptr ? other->value : Link{}, {&root});
    }
  }
  for (const Snapshot::Root& root : actual_.roots()) {
    if (is_compared(root.kind) && counterpart(expected_, root) == nullptr)
      compare_slots({}, root.value, {&root});
  }
}

void ContentComparison::compare_variables(const Snapshot::Root& expected, Link actual) {
  sort_variables(expected_, expected.value, expected_variables_);
  sort_variables(actual_, actual, actual_variables_);
  const auto table = static_cast<std::uint32_t>(pairs_.size());
  pairs_.push_back({expected.value.block, actual.block, {&expected}});

  const Link null{Cell::null()};
  auto other = actual_variables_.begin();
  const auto other_name = [&] { return actual_.block(other->key).facts.text; };
  const auto pass_extra = [&] {
    if (!referent(actual_, other->value).cell.is_nullish()) {
      const std::string place =
          describe_entry(actual_, actual_.block(actual), describe_root(expected), other->key);
      differ({&expected}, "value", place + " should not be set", "nothing",
             describe_value(actual_, other->value));
    }
    ++other;
  };
  for (const auto& [key, value] : expected_variables_) {
    const std::string_view name = expected_.block(key).facts.text;
    while (other != actual_variables_.end() && name_before(other_name(), name)) pass_extra();
    const bool found = other != actual_variables_.end() && !name_before(name, other_name());
    compare_slots(value, found ? (other++)->value : null, {nullptr, table, key});
  }
  while (other != actual_variables_.end()) pass_extra();
}

// False if the two have been paired before, rightly or not.
bool ContentComparison::correspond(Link expected, Link actual, const Place& place) {
  std::uint32_t& forward = partner_of_expected_[expected.block];
  std::uint32_t& backward = partner_of_actual_[actual.block];
  if (forward == none && backward == none) {
    forward = actual.block;
    backward = expected.block;
    return true;
  }
  if (forward != actual.block) {
    differ(place, "identity", " shares its " + std::string(name(expected.cell.type)) + " with other places",
           describe_holders(expected_, expected.block), describe_holders(actual_, actual.block));
  }
  return false;
}

// False if the two have been paired before in this role. Less is compared of a property table.
bool ContentComparison::pair_arrays(Link expected, Link actual, const Place& place) {
  const bool as_properties = place.is_property_table();
  std::uint32_t& partner = (as_properties ? partner_of_properties_ : partner_of_expected_)[expected.block];
  if (partner == none) {
    partner = actual.block;
    return true;
  }
  return partner != actual.block &&
         further_array_pairs_.emplace(expected.block, actual.block, as_properties).second;
}

void ContentComparison::compare_slots(Link expected, Link actual, const Place& place) {
  if (!expected.cell.is_block() && expected.cell == actual.cell) return;
  if (is_shared_reference(expected_, expected) || is_shared_reference(actual_, actual)) {
    if (!expected.cell.is(actual.cell.type)) {
      const auto describe = [](const Snapshot& heap, Link slot) {
        return slot.cell.is(Type::reference) ? "a reference (" + describe_holders(heap, slot.block) + ")"
                                             : describe_value(heap, slot);
      };
      return differ(place, "reference", " is a reference on one side only", describe(expected_, expected),
                    describe(actual_, actual));
    }
    if (!correspond(expected, actual, place)) return;
  }
  expected = referent(expected_, expected);
  actual = referent(actual_, actual);

  bool same = expected.cell.is(actual.cell.type);
  if (same && expected.cell.is_block()) {
    const BlockFacts& want = expected_.block(expected).facts;
    const BlockFacts& have = actual_.block(actual).facts;
    same = want.text == have.text && want.open == have.open;
  } else if (same) {
    same = Summary::of_scalar(expected.cell) == Summary::of_scalar(actual.cell);
  }
  if (!same) {
    return differ(place, "value", " holds another value", describe_value(expected_, expected),
                  describe_value(actual_, actual));
  }

  bool is_new = false;
  if (expected.cell.is(Type::array)) {
    is_new = pair_arrays(expected, actual, place);
  } else if (expected.cell.is(Type::object) || expected.cell.is(Type::resource)) {
    is_new = correspond(expected, actual, place) && expected.cell.is(Type::object);
  }
  if (is_new) pairs_.push_back({expected.block, actual.block, place});
}

bool ContentComparison::same_key(Link expected, Link actual) const {
  if (!expected.cell.is(Type::string) || !actual.cell.is(Type::string)) return expected.cell == actual.cell;
  return expected_.block(expected).facts.text == actual_.block(actual).facts.text;
}

void ContentComparison::compare_arrays(std::uint32_t pair) {
  const auto [expected_index, actual_index, place] = pairs_[pair];
  const Snapshot::Block& expected = expected_.blocks()[expected_index];
  const Snapshot::Block& actual = actual_.blocks()[actual_index];
  const Entries want = expected_.entries(expected);
  const Entries have = actual_.entries(actual);
  const Link inside{expected.cell, expected_index};
  if (want.size() != have.size()) {
    return differ(place, "count", " has another number of elements", std::to_string(want.size()),
                  std::to_string(have.size()), inside);
  }
  for (std::size_t i = 0; i < want.size() && !finding_; ++i) {
    if (!same_key(want[i].key, have[i].key)) {
      const bool elsewhere =
          std::ranges::any_of(have, [&](const auto& entry) { return same_key(want[i].key, entry.key); });
      return differ(place, elsewhere ? "order" : "key", " has another key at position " + std::to_string(i),
                    describe_subscript(expected_, want[i].key), describe_subscript(actual_, have[i].key),
                    inside);
    }
    compare_slots(want[i].value, have[i].value, {nullptr, pair, want[i].key});
  }

  if (!positions_) return;
  // A cast to an array can hand out a property table as it is, with its pointer.
  if (!place.is_property_table() && expected.facts.next_key != actual.facts.next_key) {
    differ(place, "next-key", " would append at another key", std::to_string(expected.facts.next_key),
           std::to_string(actual.facts.next_key), inside);
  } else if (expected.facts.pointer != actual.facts.pointer) {
    const auto describe = [&](std::uint32_t pointer) {
      return pointer < want.size() ? "at " + describe_subscript(expected_, want[pointer].key) : "off the end";
    };
    differ(place, "pointer", " has its internal pointer elsewhere", describe(expected.facts.pointer),
           describe(actual.facts.pointer), inside);
  }
}

void ContentComparison::compare_objects(std::uint32_t pair) {
  const auto [want, want_dynamic] = split_properties(expected_, pairs_[pair].expected);
  const auto [have, have_dynamic] = split_properties(actual_, pairs_[pair].actual);
  for (std::size_t i = 0; i < std::max(want.size(), have.size()); ++i) {
    const Link number{Cell::of_integer(static_cast<std::int64_t>(i))};
    compare_slots(i < want.size() ? want[i].value : Link{}, i < have.size() ? have[i].value : Link{},
                  {nullptr, pair, number});
  }
  compare_slots(want_dynamic, have_dynamic, {nullptr, pair, Link{Cell::null()}});
}

std::string ContentComparison::path(const Place& place) const {
  if (place.root != nullptr) return describe_root(*place.root);
  const Pair& parent = pairs_[place.parent];
  return describe_entry(expected_, expected_.blocks()[parent.expected], path(parent.place), place.key);
}

// `inside` is the array at the place, when the difference lies within it.
void ContentComparison::differ(const Place& place, std::string topic, std::string_view complaint,
                               std::string expected, std::string actual, Link inside) {
  if (finding_) return;
  std::string where =
      place.is_property_table() ? "the property table of " + path(pairs_[place.parent].place) : path(place);
  finding_ = {Kind::mismatch, std::move(topic), where.append(complaint), std::move(expected),
              std::move(actual)};
  if (inside.block != none) finding_->oracle_path.push_back(inside.cell);
  for (const Place* at = &place; at->root == nullptr; at = &pairs_[at->parent].place) {
    finding_->oracle_path.push_back(expected_.blocks()[pairs_[at->parent].expected].cell);
  }
  std::ranges::reverse(finding_->oracle_path);
}

}  // namespace zvfuzz
