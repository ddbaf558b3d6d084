// PHP's functions that make a new array or string from another, and its sorts.
//
// A new array is never one of the arguments. It shares an element's reference only if that has another
// holder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <zv/array.hpp>

namespace zv {

struct Range {
  std::size_t offset;
  std::size_t length;
};

// The part of `size` items that substr(), array_slice() and array_splice() take for these arguments: a
// negative one counts from the end, and no length means all the rest.
Range clamp_range(std::size_t size, std::int64_t offset, std::optional<std::int64_t> length) noexcept;

String substr(const String& string, std::int64_t offset, std::optional<std::int64_t> length = std::nullopt);

// String keys are always kept.
Array array_slice(const Array& array, std::int64_t offset, std::optional<std::int64_t> length = std::nullopt,
                  Array::Keys keys = Array::Keys::Renumber);
Array array_merge(std::span<const Array> arrays);
Array array_keys(const Array& array);
Array array_values(const Array& array);

// Stable, in the order of compare(), as with PHP's default flags. Values on which that order is not
// transitive end up in some permutation. If a comparison throws, the array is as it was.
void sort(Array& array);
void asort(Array& array);
void ksort(Array& array);

}  // namespace zv
