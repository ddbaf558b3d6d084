// The rows of the profile table.
#include "fuzz/program/profiles.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace zvfuzz {
namespace {

using Weights = std::array<std::uint8_t, family_count>;

constexpr Weights favour(std::initializer_list<std::pair<Family, std::uint8_t>> families) {
  Weights weights{};
  for (const auto& [family, weight] : families) weights[static_cast<std::size_t>(family)] = weight;
  return weights;
}

namespace rows {
using enum Family;

// clang-format off
constexpr std::array table{
  Profile{"table", "insert, find, erase and iterate, with forced collisions and large tables",
          favour({{assign, 100}, {erase, 50}, {find, 40}, {capacity, 6}, {bulk, 4}, {reshape, 6}, {sort, 3},
                  {derive, 3}, {pointer, 4}}), 3, 4, 35},
  Profile{"refcount", "sharing, nesting, references, cycles, raw addref and release",
          favour({{assign, 100}, {reference, 40}, {erase, 40}, {refcount, 16}, {collect, 10}, {derive, 16},
                  {reshape, 16}, {find, 6}, {compare, 6}, {convert, 4}, {string, 6}, {sort, 3}, {capacity, 3},
                  {bulk, 2}, {dump, 1}}), 35, 45, 40},
  Profile{"string", "key lifetimes, interning, appending in place, numeric strings and conversions",
          favour({{assign, 80}, {string, 80}, {convert, 30}, {compare, 20}, {erase, 25}, {find, 15},
                  {derive, 10}, {reference, 5}, {refcount, 4}, {sort, 4}, {reshape, 4}, {pointer, 4},
                  {bulk, 1}, {dump, 2}}), 8, 8, 80},
  Profile{"iterate", "cursors and the internal pointer while the array changes",
          favour({{assign, 80}, {cursor, 80}, {pointer, 50}, {erase, 50}, {reshape, 25}, {capacity, 10},
                  {sort, 5}, {find, 6}, {reference, 5}, {derive, 4}, {bulk, 3}}), 6, 15, 20},
  Profile{"heap", "the request heap: size classes, reallocation, persistent blocks, the memory limit",
          favour({{heap, 100}, {assign, 20}, {string, 12}, {erase, 8}, {capacity, 4}, {request, 3},
                  {failure, 2}, {bulk, 1}}), 5, 10, 60},
  Profile{"object", "properties, casts, clones, scripted destructors, resources and the cycle collector",
          favour({{assign, 100}, {call, 40}, {object, 30}, {erase, 45}, {convert, 20}, {reference, 16},
                  {collect, 14}, {resource, 6}, {compare, 8}, {find, 8}, {reshape, 10}, {refcount, 4},
                  {cursor, 6}, {derive, 4}, {string, 4}, {sort, 2}, {bulk, 1}, {dump, 2}}), 30, 60, 30},
  Profile{"request", "symbol tables, variable variables, module functions and the end of a request",
          favour({{assign, 80}, {request, 30}, {call, 60}, {reference, 20}, {erase, 25}, {object, 10},
                  {string, 12}, {find, 8}, {convert, 6}, {resource, 5}, {heap, 5}, {collect, 4}, {cursor, 4},
                  {refcount, 3}, {dump, 1}}), 15, 35, 50},
  Profile{"oom", "every operation, with the nth allocation failing once or from then on",
          favour({{assign, 80}, {failure, 16}, {erase, 20}, {reference, 15}, {reshape, 20}, {derive, 20},
                  {string, 20}, {convert, 15}, {call, 20}, {object, 10}, {cursor, 15}, {sort, 8},
                  {capacity, 6}, {pointer, 5}, {heap, 6}, {request, 5}, {compare, 5}, {collect, 3},
                  {resource, 3}, {refcount, 3}, {bulk, 3}, {dump, 2}, {find, 2}}), 25, 35, 45},
  Profile{"all", "everything together",
          favour({{assign, 100}, {erase, 45}, {reference, 18}, {find, 15}, {convert, 14}, {compare, 10},
                  {string, 20}, {pointer, 18}, {cursor, 28}, {reshape, 20}, {derive, 14}, {sort, 6},
                  {capacity, 6}, {bulk, 3}, {dump, 2}, {refcount, 6}, {collect, 6}, {object, 12}, {call, 20},
                  {resource, 3}, {heap, 6}, {failure, 3}, {request, 4}}), 18, 30, 40},
};
// clang-format on
}  // namespace rows

}  // namespace

std::span<const Profile> profiles() { return rows::table; }

const Profile* find_profile(std::string_view name) {
  const auto* const found = std::ranges::find(rows::table, name, &Profile::name);
  return found == rows::table.end() ? nullptr : found;
}

}  // namespace zvfuzz
