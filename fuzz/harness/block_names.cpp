// Spells places as PHP would, by following each block's first holder back to a root.
#include "fuzz/harness/block_names.hpp"

#include <algorithm>

#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

// Keeps a message to a line or two.
constexpr std::size_t longest_text = 40;
constexpr std::size_t longest_path = 12;
constexpr std::size_t most_holders = 4;

std::string abbreviate(std::string_view text) {
  return quote_as_dump(text.substr(0, longest_text)) + (text.size() > longest_text ? "..." : "");
}

std::string bare_or_braced(std::string_view name) {
  const std::string quoted = abbreviate(name);
  const bool is_word =
      !name.empty() && quoted.size() == name.size() + 2 && std::isdigit(name[0]) == 0 &&
      std::ranges::all_of(name, [](char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
  return is_word ? std::string(name) : "{" + quoted + "}";
}

// Holders are listed in breadth-first order, so the first one leads back to a root by a shortest path.
std::vector<std::string> holders_of(const Snapshot& snapshot, std::uint32_t block, std::size_t most,
                                    std::size_t depth) {
  if (depth == longest_path) return {"..."};
  std::vector<std::string> places;
  const auto place_of = [&](std::uint32_t owner) -> std::string {
    const Snapshot::Block& holder = snapshot.blocks()[owner];
    if (!holder.reachable) return "(unreachable " + std::string(name(holder.cell.type)) + ")";
    return holders_of(snapshot, owner, 1, depth + 1).front();
  };
  for (const Snapshot::Root& root : snapshot.roots()) {
    if (root.value.block == block && places.size() < most) places.push_back(describe_root(root));
  }
  for (std::uint32_t owner = 0; owner < snapshot.blocks().size() && places.size() < most; ++owner) {
    const Snapshot::Block& holder = snapshot.blocks()[owner];
    for (const auto& [key, value] : snapshot.entries(holder)) {
      if (key.block == block && places.size() < most) {
        places.push_back("the key of " + describe_entry(snapshot, holder, place_of(owner), key));
      }
      if (value.block == block && places.size() < most) {
        places.push_back(describe_entry(snapshot, holder, place_of(owner), key));
      }
    }
  }
  for (const auto& [owner, held] : snapshot.possessions()) {
    if (held.block == block && places.size() < most) places.push_back("the inside of " + place_of(owner));
  }
  return places;
}

}  // namespace

std::string describe_value(const Snapshot& snapshot, Snapshot::Link value) {
  if (!value.cell.is_block()) return describe(Summary::of_scalar(value.cell));
  const Snapshot::Block& block = snapshot.block(value);
  const bool has_referent = value.cell.is(Type::reference) && block.entry_count > 0;
  return has_referent ? describe_value(snapshot, snapshot.entries(block)[0].value)
                      : describe_block(snapshot, block);
}

std::string describe_block(const Snapshot& snapshot, const Snapshot::Block& block) {
  switch (block.cell.type) {
    case Type::string:
      return "string " + abbreviate(block.facts.text);
    case Type::array:
      return describe(Summary::of_array(block.entry_count));
    case Type::object:
      return describe(Summary::of_object(block.facts.text));
    case Type::resource:
      return describe(Summary::of_resource(block.facts.open));
    case Type::reference:
      return block.entry_count == 0
                 ? "a reference"
                 : "a reference to " + describe_value(snapshot, snapshot.entries(block)[0].value);
    default:
      return block.facts.size == 0 ? "a heap block"
                                   : "a block of " + std::to_string(block.facts.size) + " bytes";
  }
}

std::string describe_subscript(const Snapshot& snapshot, Snapshot::Link key) {
  return "[" +
         (key.cell.is(Type::string) ? abbreviate(snapshot.block(key).facts.text)
                                    : std::to_string(key.cell.integer())) +
         "]";
}

std::string describe_root(const Snapshot::Root& root) {
  const std::string number = std::to_string(root.number);
  switch (root.kind) {
    case RootKind::variables:
      return root.number == 0 ? "" : "call " + number + ":";
    case RootKind::held:
      return "(holder " + number + ")";
    case RootKind::cursor_variable:
      return "(array of cursor " + number + ")";
    case RootKind::cursor_element:
      return "(element of cursor " + number + ")";
    case RootKind::heap_block:
      return "(block " + number + ")";
    default:
      return "(the engine)";
  }
}

std::string describe_entry(const Snapshot& snapshot, const Snapshot::Block& owner, const std::string& path,
                           Snapshot::Link key) {
  if (owner.cell.is(Type::reference)) return path;
  if (owner.cell.is(Type::object)) {
    return path +
           (key.cell.is(Type::null) ? "->" : "->(property " + std::to_string(key.cell.integer() + 1) + ")");
  }
  const bool is_variable = path.empty() || path.ends_with(':');
  if (!key.cell.is(Type::string) || !(is_variable || path.ends_with("->")))
    return path + describe_subscript(snapshot, key);
  return path + (is_variable ? "$" : "") + bare_or_braced(snapshot.block(key).facts.text);
}

std::string describe_holders(const Snapshot& snapshot, std::uint32_t block) {
  std::string list;
  for (const std::string& place : holders_of(snapshot, block, most_holders, 0)) {
    list.append(list.empty() ? "" : ", ").append(place.empty() ? "the globals" : place);
  }
  return snapshot.blocks()[block].holders > most_holders ? list + ", ..." : list;
}

}  // namespace zvfuzz
