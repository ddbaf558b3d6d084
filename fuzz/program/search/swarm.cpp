// Draws a program's swarm from its profile.
#include "fuzz/program/search/swarm.hpp"

#include <algorithm>

namespace zvfuzz {
namespace {

// An operation's weight within its family. Those that wipe out the state built so far are kept rare.
constexpr unsigned weight_in_family(Op op) {
  switch (op) {
    case Op::value:
    case Op::unset:
      return 160;
    case Op::zv_cursor_next:
    case Op::zv_fail_allocation:
    case Op::gc_collect_cycles:
      return 64;
    case Op::isset:
    case Op::next:
    case Op::concat:
    case Op::zv_fill:
    case Op::zv_realloc:
    case Op::zv_on_destruct:
      return 32;
    case Op::count:
    case Op::strlen:
    case Op::reset:
    case Op::zv_memory_limit:
    case Op::zv_end_request:
      return 8;
    case Op::zv_clear:
    case Op::zv_nest:
    case Op::zv_cursor_close:
    case Op::zv_gc_threshold:
      return 4;
    case Op::zv_hash:  // only ever the first statement
      return 0;
    default:
      return 16;
  }
}

using FamilyWeights = std::array<unsigned, family_count>;

// What turns `weight_in_family` into a share of the family, so that a family's size does not matter.
const FamilyWeights& family_scales() {
  static const FamilyWeights scales = [] {
    FamilyWeights sums{};
    for (const Operation& row : operations())
      sums[static_cast<std::size_t>(row.family)] += weight_in_family(row.op);
    for (unsigned& sum : sums) sum = 4096 / sum;
    return sums;
  }();
  return scales;
}

FamilyWeights skew_families(const Profile& profile, Random& random) {
  const unsigned left_out = random.among({10U, 30U, 50U, 70U});
  FamilyWeights weights = family_scales();
  for (std::size_t family = 0; family < family_count; ++family) {
    const bool is_on = static_cast<Family>(family) == Family::assign || !random.percent(left_out);
    weights[family] *= is_on ? profile.weights[family] * random.among({1U, 1U, 2U, 4U}) : 0;
  }
  return weights;
}

// Systematic sampling: an operation too rare for a whole slot still gets one in its share of programs.
void deal_operations(const Profile& profile, Random& random, std::span<Op> slots) {
  const FamilyWeights families = skew_families(profile, random);
  const std::span<const Operation> rows = operations();
  std::array<std::uint32_t, 256> running_totals;
  std::uint32_t total = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const unsigned skew = rows[row].op == Op::value ? 1 : random.among({0U, 1U, 1U, 1U, 1U, 3U});
    total += skew * weight_in_family(rows[row].op) * families[static_cast<std::size_t>(rows[row].family)];
    running_totals[row] = total;
  }
  const auto step = static_cast<std::uint32_t>(total / slots.size());
  std::uint32_t point = random.below(step);
  std::size_t row = 0;
  for (Op& slot : slots) {
    while (running_totals[row] <= point) ++row;
    slot = rows[row].op;
    point += step;
  }
}

unsigned stray_from(unsigned share, Random& random) {
  return std::min(100U, share * random.among({0U, 1U, 2U, 2U, 2U, 4U}) / 2);
}

unsigned object_share(const Profile& profile, Random& random) {
  if (profile.weight(Family::object) == 0) return 0;
  return stray_from(2 * profile.weight(Family::object), random);
}

unsigned variable_variable_share(const Profile& profile, Random& random) {
  return random.percent(2 * profile.weight(Family::request)) ? random.among({3U, 15U}) : 0;
}

}  // namespace

Swarm::Swarm(const Profile& favoured, Random& random)
    : profile(&favoured),
      variables(random.among({1U, 2U, 2U, 3U, 3U, 5U})),
      handles(random.among({1U, 2U, 2U, static_cast<unsigned>(handle_count)})),
      key_range(random.among({3U, 8U, 8U, 16U, 40U, 200U})),
      appends(random.among({0U, 10U, 30U, 60U, 90U, 100U})),
      overwrites(random.among({5U, 25U, 50U})),
      string_keys(stray_from(favoured.strings, random)),
      string_values(stray_from(favoured.strings, random)),
      odd_values(random.among({0U, 8U, 25U, 25U})),
      variable_keys(stray_from(favoured.strings / 6, random)),
      containers(stray_from(favoured.containers, random)),
      objects(object_share(favoured, random)),
      nesting(std::min(70U, stray_from(favoured.nesting, random))),
      locality(random.among({30U, 70U, 90U})),
      sharing(random.among({0U, 0U, 2U, 12U})),
      bursts(random.among({0U, 2U, 5U, 12U})),
      checks(random.among({0U, 3U, 12U})),
      variable_variables(variable_variable_share(favoured, random)),
      wild(random.among({0U, 0U, 1U, 6U})) {
  deal_operations(favoured, random, operations);
  // Arrays of one kind of key or value take paths of their own, which a single exception closes.
  if (random.percent(favoured.strings / 3)) {
    string_keys = 100;
    appends = 0;
  }
  if (random.percent(favoured.strings / 4)) {
    string_values = 100;
    odd_values = containers = 0;
  }
  for (IntegerKind& kind : integer_kinds) {
    kind = random.percent(70) ? IntegerKind::small : static_cast<IntegerKind>(random.between(1, 5));
  }
  for (StringKind& kind : string_kinds) {
    kind = random.percent(45) ? StringKind::word : static_cast<StringKind>(random.between(1, 6));
  }
}

}  // namespace zvfuzz
