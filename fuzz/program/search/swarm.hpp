// Swarm testing: each program switches some operations off and skews the rest.
//
// A uniform mix keeps every table small and every state shallow, since erasing undoes inserting and clearing
// undoes both. Leaving things out is what lets a program get somewhere.
#pragma once

#include <array>
#include <cstdint>

#include "fuzz/program/profiles.hpp"
#include "fuzz/program/search/random.hpp"

namespace zvfuzz {

enum class IntegerKind : std::uint8_t { small, negative, boundary, same_low_half, shifted, any };
enum class StringKind : std::uint8_t { word, numeric, near_numeric, real, name, sized, binary };

struct Swarm {
  Swarm(const Profile& profile, Random& random);

  [[nodiscard]] bool allows(Family family) const { return profile->weight(family) != 0; }

  const Profile* profile;
  // Each of these is drawn from uniformly.
  std::array<Op, 256> operations{};  // NOLINT(bugprone-invalid-enum-default-initialization): filled later
  std::array<IntegerKind, 4> integer_kinds{};
  std::array<StringKind, 4> string_kinds{};

  std::uint32_t variables;  // that hold arrays and objects
  std::uint32_t handles;    // cursors, raw holders and heap blocks
  std::uint32_t key_range;  // how many small integers and words there are

  // Shares in percent.
  unsigned appends;             // of element writes
  unsigned overwrites;          // of the other element writes
  unsigned string_keys;         // of new keys
  unsigned string_values;       // of stored values
  unsigned odd_values;          // of stored values, that are floats, booleans, null or read from elsewhere
  unsigned variable_keys;       // of keys
  unsigned containers;          // of stored values
  unsigned objects;             // of containers
  unsigned nesting;             // of places
  unsigned locality;            // of places, that start at the variable last used
  unsigned sharing;             // of writes, that come just after their array is copied
  unsigned bursts;              // of statements, that start a run of the same operation
  unsigned checks;              // of writes, that are followed by a look at their array
  unsigned variable_variables;  // of places
  unsigned wild;                // of choices, that ignore the guess and so tend to end in an Error
};

}  // namespace zvfuzz
