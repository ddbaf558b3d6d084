// Estimates costs from the guessed sizes of a statement's operands.
#include "fuzz/program/search/cost.hpp"

#include <algorithm>

namespace zvfuzz {
namespace {

std::uint64_t own_size(const Shape& shape) {
  return shape.type == Hint::string ? shape.size / bytes_per_element : shape.size;
}

// Sizes a value as a dump or a comparison walks it: a shared array counts each time that it is met.
class Walk {
 public:
  std::uint64_t size_of(const Shape& shape) {
    if (!shape.is_container() || shape.members->used == 0) return own_size(shape);
    if (std::find(path_.begin(), path_.begin() + depth_, shape.members) != path_.begin() + depth_) return 0;
    if (depth_ == path_.size() || ++visits_ > max_visits) return beyond_reach;
    path_[depth_++] = shape.members;
    std::uint64_t below = 0;
    for (const Members::Member& member : shape.members->known()) below += size_of(*member.shape);
    --depth_;
    return std::min(beyond_reach, shape.size + below * shape.size / shape.members->used);
  }

 private:
  static constexpr std::size_t max_visits = 48;
  static constexpr std::uint64_t beyond_reach = 1U << 24;

  std::array<const Members*, 12> path_;  // uninitialised past the depth
  std::size_t depth_ = 0;
  std::size_t visits_ = 0;
};

enum class Reach : std::uint8_t { shallow, deep };

std::uint64_t size_of(const Operand& operand, const Guess& guess, Reach reach) {
  if (operand.kind == Operand::Kind::scalar) return 0;
  if (operand.kind == Operand::Kind::place) {
    const Shape& shape = guess.at(operand.place);
    return reach == Reach::deep ? Walk().size_of(shape) : own_size(shape);
  }
  std::uint64_t size = 0;
  for (const Element& element : operand.elements) size += size_of(element.value, guess, reach);
  for (const Statement& statement : operand.script) size += cost_of(statement, guess);
  return size;
}

}  // namespace

std::uint64_t cost_of(const Statement& statement, const Guess& guess) {
  const auto number = [&](std::size_t index) {
    return static_cast<std::uint64_t>(statement.operands[index].scalar.integer);
  };
  const auto operands = [&](Reach reach) {
    std::uint64_t size = 0;
    for (const Operand& operand : statement.operands) size += size_of(operand, guess, reach);
    return size;
  };
  switch (statement.op) {
    case Op::unset:
    case Op::isset:
    case Op::count:
    case Op::array_key_exists:
    case Op::array_pop:
    case Op::zv_add:
    case Op::zv_cursor_open:
    case Op::reference:
      return 0;
    case Op::zv_fill:
    case Op::zv_drain:
      // Among colliding keys, each insert walks the table.
      return number(1) + (guess.keys_collide() ? number(1) * number(1) / 32 : 0);
    case Op::zv_reserve:
      return operands(Reach::shallow) + number(1) / 16;
    case Op::zv_nest:
      return 4 * number(1);
    case Op::zv_alloc:
    case Op::zv_realloc:
      return number(1) / bytes_per_element;
    case Op::zv_calloc:
      // A product that wraps is refused at once.
      return number(1) > UINT32_MAX ? 0 : number(1) * number(2) / bytes_per_element;
    case Op::zv_intern:
      return operands(Reach::deep);
    default:
      break;
  }
  switch (operation(statement.op).family) {
    case Family::pointer:
      return 0;
    case Family::compare:
      return operands(Reach::deep) / 2;
    case Family::dump:
    case Family::sort:
      return 2 * operands(Reach::deep);
    default:
      // A copy of an array is charged now for the separation that is likely to follow.
      return operands(Reach::shallow);
  }
}

}  // namespace zvfuzz
