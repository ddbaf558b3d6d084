// The oracle's state in words: what the reporting functions of library.php must print, and its parts.
#pragma once

#include <string>

#include "fuzz/export/rehearsal.hpp"
#include "fuzz/harness/snapshot.hpp"

namespace zvfuzz {

inline constexpr std::string_view not_modelled = "the oracle has no model of what it calls";
// How far below a variable the pointers and next keys of arrays are checked.
inline constexpr int probe_depth = 2;

// For an ExportError.
std::string describe_statement(std::size_t number, const Statement& statement);
// Their numbers, with spaces between.
std::string list_nodes(std::span<const std::uint32_t> nodes);
// What var_dump prints. It spends the oracle's budget.
std::string dump_variable(Subject& oracle, std::string_view name);
// The elements whose own positions are checked, with `depth` levels to go.
std::span<const Snapshot::Entry> entries_to_probe(const Snapshot& heap, const Snapshot::Block& array,
                                                  int depth);
// What a reference holds, or else the value itself.
Snapshot::Link look_through(const Snapshot& heap, Snapshot::Link value);
// As zv_variables describes it.
std::string describe_variable(const Snapshot& heap, Snapshot::Link value);
std::string expected_report(const Rehearsal& rehearsal);

}  // namespace zvfuzz
