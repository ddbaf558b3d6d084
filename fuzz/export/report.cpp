// Each function here mirrors the one of library.php that its comment names.
#include "fuzz/export/report.hpp"

#include <boost/crc.hpp>
#include <format>
#include <ranges>

#include "fuzz/program/names.hpp"
#include "fuzz/program/printer.hpp"
#include "oracle/numbers.hpp"

namespace zvfuzz {
namespace {

// zv_escape
std::string escape(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '\\';
    text += is_plain ? std::string(1, byte) : std::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return text;
}

// zv_describe
std::string in_words(const Summary& value) {
  const std::string_view text(value.text.data(), std::min<std::size_t>(value.bits, value.text.size()));
  const Cell cell{value.bits, value.type};
  switch (value.type) {
    case Type::undefined:
      return "done";
    case Type::null:
      return "NULL";
    case Type::boolean:
      return value.bits != 0 ? "true" : "false";
    case Type::integer:
      return std::to_string(cell.integer());
    case Type::real:
      return std::format("float({})", oracle::real_to_shortest(cell.real()));
    case Type::string:
      return std::format("string({}) \"{}\"", value.bits, escape(text));
    case Type::array:
      return std::format("array({})", value.bits);
    case Type::object:
      return std::format("object({})", text);
    default:
      return "resource";
  }
}

std::string in_words(const Snapshot& heap, Snapshot::Link value) {
  if (!value.cell.is_block()) return in_words(Summary::of_scalar(value.cell));
  const Snapshot::Block& block = heap.block(value);
  Summary summary = Summary::of_string(block.facts.text);
  summary.type = value.cell.type;
  return in_words(value.cell.is(Type::array) ? Summary::of_array(block.entry_count) : summary);
}

// zv_positions
std::string positions(const Snapshot& heap, const Snapshot::Block& array, int depth) {
  const std::span<const Snapshot::Entry> entries = heap.entries(array);
  const std::size_t pointer = array.facts.pointer;
  std::string text = std::format(" (pointer {}, next {}",
                                 pointer < entries.size() ? in_words(heap, entries[pointer].key) : "NULL",
                                 array.facts.next_key);
  for (const Snapshot::Entry& entry : entries_to_probe(heap, array, depth)) {
    const Snapshot::Link element = look_through(heap, entry.value);
    if (!element.cell.is(Type::array)) continue;
    text += "; " + in_words(heap, entry.key) + positions(heap, heap.block(element), depth - 1);
  }
  return text + ')';
}

std::string without_object_ids(std::string_view dump) {
  std::string text;
  while (!dump.empty()) {
    const bool at_id = dump.size() > 2 && dump.starts_with(")#") && is_digit(dump[2]);
    text += dump.front();
    dump.remove_prefix(at_id ? std::min(dump.find_first_not_of("0123456789", 2), dump.size()) : 1);
  }
  return text;
}

// ZvReport::section
std::string section(std::string heading, std::string_view dump) {
  std::string dumped = without_object_ids(dump);
  if (dumped.size() > 4096) {
    boost::crc_32_type crc;
    crc.process_bytes(dumped.data(), dumped.size());
    dumped = std::format("{} bytes, CRC-32 {}\n", dumped.size(), crc.checksum());
  }
  for (std::size_t start = 0, end = 0; (end = dumped.find('\n', start)) != std::string::npos;
       start = end + 1) {
    heading += "\n  " + escape(dumped.substr(start, end - start));
  }
  return heading + '\n';
}

// zv_variables
std::string variables(std::size_t after, const Scene& scene) {
  std::string text;
  if (!scene.before) return text;
  for (const Variable& each : scene.before->sorted) {
    if (each.name == "GLOBALS" || each.description == "NULL") continue;
    text += section(std::format("{} ${} {}", after, escape(each.name), each.description), each.dump);
  }
  return text;
}

// zv_report
std::string report(std::string_view label, const Scene& scene) {
  const Observation& seen = scene.seen;
  std::string heading =
      std::format("{} {}", label, seen.outcome == Outcome::error ? "error" : in_words(seen.result));
  std::vector<std::uint32_t> destructed = seen.destructed;
  if (scene.any_order) std::ranges::sort(destructed);
  if (!destructed.empty()) heading += ", destructs " + list_nodes(destructed);
  return section(heading, seen.output);
}

}  // namespace

std::string describe_statement(std::size_t number, const Statement& statement) {
  return std::format("statement {} ({:.60})", number, print(statement));
}

std::string list_nodes(std::span<const std::uint32_t> nodes) {
  return nodes | std::views::transform([](std::uint32_t node) { return std::to_string(node); }) |
         std::views::join_with(' ') | std::ranges::to<std::string>();
}

std::string dump_variable(Subject& oracle, std::string_view name) {
  const Operand operand = Operand::of(Place{.name = name});
  Observation seen;
  oracle.execute({.op = Op::var_dump, .operands = {&operand, 1}}, seen);
  return std::move(seen.output);
}

std::span<const Snapshot::Entry> entries_to_probe(const Snapshot& heap, const Snapshot::Block& array,
                                                  int depth) {
  return heap.entries(array).first(std::min<std::size_t>(array.entry_count, depth > 0 ? 8 : 0));
}

Snapshot::Link look_through(const Snapshot& heap, Snapshot::Link value) {
  return value.cell.is(Type::reference) ? heap.entries(heap.block(value)).front().value : value;
}

std::string describe_variable(const Snapshot& heap, Snapshot::Link value) {
  value = look_through(heap, value);
  return in_words(heap, value) +
         (value.cell.is(Type::array) ? positions(heap, heap.block(value), probe_depth) : "");
}

std::string expected_report(const Rehearsal& rehearsal) {
  std::string text;
  std::size_t last = 0;
  for (const Act& act : rehearsal.acts) {
    text += variables(last, act) + report(std::to_string(act.number), act);
    last = act.number;
  }
  text += variables(last, rehearsal.shutdown);
  return rehearsal.shutdown_is_known ? text + report("end", rehearsal.shutdown) : text;
}

}  // namespace zvfuzz
