// The conditions that a known difference may name. Each is a fact about the oracle's state and the statement,
// defined where one of the *_conditions.cpp files says that it holds.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "oracle/value.hpp"

namespace zvfuzz {

inline constexpr auto condition_names = std::to_array<std::string_view>({
    "abandoned-properties-collected",
    "argument-of-wrong-type",
    "array-holding-itself-sorted",
    "cleared-under-loop",
    "collection-during-statement",
    "collection-runs-destructor",
    "converted-key-looked-up",
    "destructed-holds-collected-properties",
    "element-of-scalar-unset",
    "element-of-scalar-written",
    "emptied-array-cast-to-object-and-back",
    "empty-array-under-loop-collected",
    "empty-string-assigned-to-offset",
    "empty-substring",
    "extreme-key-popped",
    "first-integer-key-is-negative",
    "first-integer-key-is-negative-after-empty",
    "float-rounded-down-to-a-zero",
    "holes-closed-under-loop",
    "holes-closed-under-several-loops",
    "holes-closed-with-pointer-off-end",
    "holes-closed-with-pointer-on-hole",
    "huge-and-string-keys-sorted",
    "huge-splice-empties-array-under-loop",
    "illegal-key",
    "illegal-string-offset",
    "integer-and-word-keys-sorted",
    "keys-of-empty-array",
    "leading-number-refused",
    "length-is-null",
    "list-grows-below-next-key",
    "long-integer-with-empty-exponent-used",
    "loop-steps-on-copy",
    "loop-steps-on-shared-array",
    "merged-onto-empty-array",
    "merged-with-empty-array",
    "minimum-integer-with-tail-used",
    "named-property-added-through-itself",
    "nan-compared-in-shared-array",
    "next-key-taken",
    "non-number-added",
    "number-compared-with-word",
    "object-freed-during-unset",
    "object-used-as-name",
    "object-with-lone-reference-cast",
    "object-with-unset-property-compared",
    "once-shared-properties-collected",
    "popped-and-dropped-value-collected",
    "properties-holding-themselves-collected",
    "property-of-scalar-written",
    "recursion-depends-on-operand-order",
    "recursive-values-compared",
    "script-during-assignment",
    "script-during-collection",
    "script-during-concatenation",
    "script-during-discarded-splice",
    "script-during-property-assignment",
    "script-during-refused-element",
    "separated-empty-under-loop",
    "separated-with-loop-among-holes",
    "separated-with-pointer-off-end",
    "separated-with-pointer-on-hole",
    "shared-properties-traced",
    "shifted-with-loop-on-no-element",
    "sorted-with-loop-among-holes",
    "spaced-number-used",
    "splice-length-overflows",
    "splice-moves-loop",
    "subclass-properties-listed",
    "tail-removed-under-loop",
    "tied-objects-sorted",
    "ties-sorted",
    "unshifted-with-loop-among-holes",
    "values-of-list",
});

// Made from its name, which is checked at compile time.
struct Condition {
  consteval Condition(const char* name) : index(index_of(name)) { std::ignore = condition_names.at(index); }

  static constexpr std::size_t index_of(std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(condition_names, name) - condition_names.begin());
  }

  std::size_t index;
};

// The oracle has no layout. These bits of an array's notes say what Zend's table for it may be like.
namespace history {
// An element was erased, or an integer key skipped some, since the array was last renumbered.
inline constexpr std::uint64_t may_have_holes = 1;
// The internal pointer has not moved since its element was erased, or a key skipped its slot.
inline constexpr std::uint64_t pointer_on_hole = 2;
// It began as `[]`, or as the empty result of a function.
inline constexpr std::uint64_t began_empty = 4;
// Zend may still share the table that the oracle has copied, and so separate it at the next write.
inline constexpr std::uint64_t copied_early = 8;
// It was cast to an object when it had no element, but a next key.
inline constexpr std::uint64_t cast_while_empty = 16;
// An object that shared it as its properties has been freed.
inline constexpr std::uint64_t abandoned = 32;
inline constexpr std::uint64_t first_free_note = 1 << 8;
}  // namespace history

inline bool has(const oracle::Array& array, std::uint64_t notes) { return (array.notes & notes) != 0; }

// Either way an append would use 0.
inline bool has_zero_or_no_next_key(const oracle::Array& array) {
  return array.next_key == 0 || array.next_key == oracle::Array::no_next_key;
}

inline bool holds_reference(oracle::Array& array) {
  return std::any_of(array.table.begin(), array.table.end(),
                     [](const auto& element) { return element.second.value.is(oracle::Type::reference); });
}

inline bool is_off_end(oracle::Array& array, oracle::Age position) {
  return array.table.at(position) == array.table.end();
}

// Told what has held.
class Holdings {
 public:
  // Whether a difference of this version names it. A costly condition is worked out only then.
  [[nodiscard]] virtual bool matters(Condition condition) const = 0;
  // For that array, or with none for the statement.
  virtual void hold(Condition condition, oracle::Array* array = nullptr) = 0;
  // The statement separates the array, or steps a loop on it.
  virtual void used(oracle::Array& array, bool by_loop) = 0;
  // No loop stands in the array, in PHP either, so what misplaced one there is over.
  virtual void has_no_loop(oracle::Array& array) = 0;
  // The key that the statement's loop yields is compared. If PHP agrees, that loop is in its place again.
  virtual void loop_is_seen() = 0;
  // It gets a key below -1, which tells a next key of 0 from none at all.
  virtual void takes_negative_key(oracle::Array& array) = 0;
  virtual void copied(const oracle::Array& source, oracle::Array& copy) = 0;
  // Only a splice moves a lone reference, which either machine may have unwrapped, into another array.
  virtual void spliced(const oracle::Array& from, oracle::Array& to) = 0;
  // What held for the array held for the statement: it is a literal, or the statement's store can
  // carry the difference elsewhere.
  virtual void widen_to_statement(const oracle::Array& array) = 0;

 protected:
  ~Holdings() = default;
};

}  // namespace zvfuzz
