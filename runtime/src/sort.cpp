// sort, asort and ksort. They order a list on the side and touch the array only at the end, so a comparison
// that throws or contradicts itself can do no harm.
//
// Each element gets a 64-bit digest that never disagrees with compare(): an integer is its own, a word gives
// its first bytes, and in any other array all are the same. A radix sort orders the digests, and a merge
// sort then settles each run of equal ones.
#include <algorithm>
#include <bit>
#include <zv/array_functions.hpp>
#include <zv/compare.hpp>
#include <zv/convert.hpp>
#include <zv/numeric.hpp>

#include "scratch.hpp"

namespace zv {
namespace {

struct Item {
  std::uint64_t digest;
  std::uint32_t position;
};
using Items = std::span<Item>;

// Equal integers cannot be told apart, so in a list of them no position need follow the digest.
struct Number {
  std::uint64_t digest;
};

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

constexpr std::size_t few_items = 16;
// A pass uses up at least 5 bits of the digest, so at most 13 tables of counts are on the stack.
constexpr unsigned max_radix_bits = 10;

template <class Item>
void insertion_sort(std::span<Item> items) noexcept {
  for (std::size_t next = 1; next < items.size(); ++next) {
    const Item item = items[next];
    std::size_t at = next;
    for (; at > 0 && items[at - 1].digest > item.digest; --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

// For a few items in no order, counting those that go before each one beats mispredicted branches.
template <class Item>
void rank_sort(std::span<Item> items, Item* spare) noexcept {
  std::ranges::copy(items, spare);
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::size_t rank = 0;
    for (std::size_t earlier = 0; earlier < i; ++earlier) rank += spare[earlier].digest <= spare[i].digest;
    for (std::size_t later = i + 1; later < items.size(); ++later)
      rank += spare[later].digest < spare[i].digest;
    items[rank] = spare[i];
  }
}

// Leaves each item within `few_items` of its place.
template <class Item>
void distribute(std::span<Item> items, Item* spare) noexcept {
  std::uint64_t base = UINT64_MAX;
  std::uint64_t highest = 0;
  for (const Item& item : items) {
    base = std::min(base, item.digest);
    highest = std::max(highest, item.digest);
  }
  const std::uint64_t spread = highest - base;
  if (spread == 0) return;
  const auto spread_bits = static_cast<unsigned>(std::bit_width(spread));
  const unsigned bits =
      std::min({static_cast<unsigned>(std::bit_width(items.size())), max_radix_bits, spread_bits});
  const unsigned shift = spread_bits - bits;

  std::uint32_t table[1U << max_radix_bits];
  const std::span<std::uint32_t> ends(table, (spread >> shift) + 1);
  std::ranges::fill(ends, 0);
  for (const Item& item : items) ++ends[(item.digest - base) >> shift];
  std::uint32_t start = 0;
  for (std::uint32_t& end : ends) start += std::exchange(end, start);
  for (const Item& item : items) spare[ends[(item.digest - base) >> shift]++] = item;
  std::copy_n(spare, items.size(), items.data());

  start = 0;
  for (const std::uint32_t end : ends) {
    if (end - start > few_items) distribute(items.subspan(start, end - start), spare);
    start = end;
  }
}

template <class Item>
void order_digests(std::span<Item> items, Item* spare) noexcept {
  if (items.size() <= few_items) return rank_sort(items, spare);
  distribute(items, spare);
  insertion_sort(items);
}

// Its steps depend on the number of items alone, so no answer of `before` can take it out of bounds.
template <class Before>
void merge_sort(Items items, Item* spare, Before before) {
  Item* const data = items.data();
  for (std::size_t width = 1; width < items.size(); width *= 2) {
    for (std::size_t start = 0; start + width < items.size(); start += 2 * width) {
      Item* const middle = data + start + width;
      Item* const end = data + std::min(start + 2 * width, items.size());
      std::copy(spare, std::merge(data + start, middle, middle, end, spare, before), data + start);
    }
  }
}

bool digest_int(const Value& value, std::uint64_t& digest) noexcept {
  if (!value.is_int()) return false;
  digest = static_cast<std::uint64_t>(value.as_int()) ^ sign_bit;
  return true;
}

// Up to 8 bytes, the first one highest, padded with zeros.
std::uint64_t leading_bytes(std::string_view word) noexcept {
  const std::size_t size = std::min<std::size_t>(word.size(), 8);
  std::uint64_t bytes = 0;
  if (size >= 4) {
    const std::uint64_t last = detail::load<std::uint32_t>(&word[size - 4]);
    bytes = detail::load<std::uint32_t>(&word.front()) | last << (size - 4) * 8;
  } else {
    for (std::size_t at = 0; at < size; ++at)
      bytes |= std::uint64_t{static_cast<std::uint8_t>(word[at])} << at * 8;
  }
  return std::byteswap(bytes);
}

// Strings that are not numeric compare byte by byte.
bool digest_word(const Value& value, std::uint64_t& digest) noexcept {
  if (!value.is_string()) return false;
  const std::string_view word = value.as_string();
  digest = leading_bytes(word);
  if (digest >> 56 > '9') return true;
  return parse_numeric(word).form != NumericString::Form::whole;
}

bool digest_nothing(const Value& /*value*/, std::uint64_t& digest) noexcept {
  digest = 0;
  return true;
}

const Value& value_of(const Element& element) noexcept { return element.value.deref(); }
Value key_of(const Element& element) { return to_value(element.key); }

// False if some element has no such digest.
template <auto operand, auto digest>
bool list_items(const Array& array, Item* item) {
  for (auto at = array.begin(), end = array.end(); at != end; ++at, ++item) {
    item->position = at.position();
    if (!digest(operand(*at), item->digest)) return false;
  }
  return true;
}

template <class Settle>
void for_each_tie(Items items, Settle settle) {
  for (std::size_t start = 0, end = 0; start < items.size(); start = end) {
    while (end < items.size() && items[end].digest == items[start].digest) ++end;
    if (end - start > 1) settle(items.subspan(start, end - start));
  }
}

template <auto operand>
void settle_values(const Array& array, Items tie, Item* spare) {
  // Asked as PHP asks, earlier element first, which matters for values that have no order.
  merge_sort(tie, spare, [&array](const Item& later, const Item& earlier) {
    return compare(operand(array.at_position(earlier.position)), operand(array.at_position(later.position))) >
           0;
  });
}

// Words often share their first 8 bytes, so the next 8 get a turn as the digest.
template <auto operand>
void settle_words(const Array& array, Items tie, Item* spare) {
  // The array holds the string, so the view outlives a key's temporary Value.
  const auto word = [&array](const Item& item) {
    return operand(array.at_position(item.position)).as_string().view();
  };
  for (Item& item : tie) {
    const std::string_view bytes = word(item);
    item.digest = leading_bytes(bytes.substr(std::min(bytes.size(), sizeof item.digest)));
  }
  order_digests(tie, spare);
  for_each_tie(tie, [&](Items rest) {
    merge_sort(rest, spare,
               [&](const Item& later, const Item& earlier) { return word(later) < word(earlier); });
  });
}

// False, with nothing changed, unless the array is a list of integers alone.
bool sort_numbers(Array& array) {
  const std::size_t count = array.size();
  if (!array.block()->is_packed() || count != array.block()->used || count == 0 ||
      !array.block()->values()[0].is_int())
    return false;
  detail::Scratch<Number, 2 * few_items> scratch;
  scratch.reserve(2 * count);
  const std::span<Number> numbers(scratch.data(), count);
  const Value* value = array.block()->values();
  for (Number& number : numbers)
    if (!digest_int(*value++, number.digest)) return false;
  order_digests(numbers, scratch.data() + count);

  array.pointer_reset();
  array.block()->next_key = static_cast<std::int64_t>(count);
  Value* slot = array.block()->values();
  for (const Number number : numbers)
    (slot++)->raw().payload.integer = static_cast<std::int64_t>(number.digest ^ sign_bit);
  return true;
}

template <auto operand>
void sort_by(Array& array, Array::Keys keys) {
  const std::size_t count = array.size();
  // As in PHP, a lone element that keeps its key keeps the internal pointer too.
  if (count == 1 && keys == Array::Keys::Keep) return array.separate();
  detail::Scratch<Item, 2 * few_items> scratch;
  scratch.reserve(2 * count);
  const Items items(scratch.data(), count);
  Item* const spare = scratch.data() + count;

  const bool all_ints = list_items<operand, digest_int>(array, items.data());
  const bool all_words = !all_ints && list_items<operand, digest_word>(array, items.data());
  if (!all_ints && !all_words) list_items<operand, digest_nothing>(array, items.data());
  order_digests(items, spare);
  if (!all_ints) {
    for_each_tie(items, [&](Items tie) {
      all_words ? settle_words<operand>(array, tie, spare) : settle_values<operand>(array, tie, spare);
    });
  }

  auto* const order = new (spare) std::uint32_t[count];
  std::ranges::transform(items, order, &Item::position);
  array.reorder({order, count}, keys);
}

}  // namespace

void sort(Array& array) {
  if (!sort_numbers(array)) sort_by<value_of>(array, Array::Keys::Renumber);
}

void asort(Array& array) { sort_by<value_of>(array, Array::Keys::Keep); }

void ksort(Array& array) { sort_by<key_of>(array, Array::Keys::Keep); }

}  // namespace zv
