// The check that two heaps hold the same values.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <optional>
#include <tuple>
#include <vector>

#include "fuzz/harness/finding.hpp"
#include "fuzz/harness/snapshot.hpp"

namespace zvfuzz {

// Machines may share strings and arrays differently, but objects, resources and references with several
// holders must correspond one to one. A null variable is as good as a missing one.
class ContentComparison {
 public:
  ContentComparison(const Snapshot& expected, const Snapshot& actual)
      : expected_(expected), actual_(actual) {}

  std::optional<Finding> run(const Capabilities& capabilities);

 private:
  using Link = Snapshot::Link;
  using Entries = std::span<const Snapshot::Entry>;
  static constexpr std::uint32_t none = Snapshot::no_block;

  // Where a value sits: in a root, or under a key of a pair that is being compared.
  struct Place {
    const Snapshot::Root* root = nullptr;
    std::uint32_t parent = none;
    Link key{};

    [[nodiscard]] bool is_property_table() const { return key.cell.is(Type::null); }
  };
  // Two containers whose insides are yet to compare.
  struct Pair {
    std::uint32_t expected;
    std::uint32_t actual;
    Place place;
  };

  void compare_roots();
  void compare_variables(const Snapshot::Root& expected, Link actual);
  void compare_slots(Link expected, Link actual, const Place& place);
  bool correspond(Link expected, Link actual, const Place& place);
  bool pair_arrays(Link expected, Link actual, const Place& place);
  void compare_arrays(std::uint32_t pair);
  void compare_objects(std::uint32_t pair);
  [[nodiscard]] bool same_key(Link expected, Link actual) const;
  [[nodiscard]] std::string path(const Place& place) const;
  void differ(const Place& place, std::string topic, std::string_view complaint, std::string expected,
              std::string actual, Link inside = {});

  const Snapshot& expected_;
  const Snapshot& actual_;
  bool positions_ = false;
  std::vector<Pair> pairs_;
  std::vector<std::uint32_t> partner_of_expected_;
  std::vector<std::uint32_t> partner_of_properties_;
  std::vector<std::uint32_t> partner_of_actual_;
  boost::unordered_flat_set<std::tuple<std::uint32_t, std::uint32_t, bool>> further_array_pairs_;
  std::vector<Snapshot::Entry> expected_variables_;
  std::vector<Snapshot::Entry> actual_variables_;
  std::optional<Finding> finding_;
};

}  // namespace zvfuzz
