// Walks the guess to build places, keys and values.
#include "fuzz/program/search/operands.hpp"

#include <algorithm>

#include "fuzz/program/names.hpp"

namespace zvfuzz {
namespace {

constexpr std::string_view container_variables = "abcde";
constexpr std::size_t longest_path = 4;
constexpr Place name_place{.name = name_variable};

}  // namespace

std::string_view Operands::container_variable() {
  return container_variables.substr(random_.below(swarm_.variables), 1);
}

Located Operands::variable(std::string_view name) {
  if (random_.percent(swarm_.variable_variables)) {
    const Scalar* held = guess_.variable(name_variable).literal;
    return {{.name_source = &name_place}, &guess_.variable(held == nullptr ? "" : held->text)};
  }
  return {{.name = name}, &guess_.variable(name)};
}

Located Operands::start() {
  if (in_script_ && random_.one_in(5)) {
    static Members no_members;
    static const Shape self{.type = Hint::object, .members = &no_members};
    return {{.name = "this"}, &self};
  }
  if (is_pinned_ || random_.percent(swarm_.locality)) return variable(focus_);
  const std::string_view name = container_variable();
  if (random_.one_in(2) && !in_script_) focus_ = name;
  return variable(name);
}

bool Operands::descend(Located& located) {
  const Shape& shape = *located.shape;
  if (!shape.is_container() || shape.members->used == 0 || located.place.steps.size() >= longest_path)
    return false;
  const Members::Member& member = random_.pick(shape.members->known());
  located = {with_key(located, member.key), member.shape};
  return true;
}

// An array, an object, or nothing yet: what a write below it succeeds on.
Located Operands::container() {
  Located located = start();
  if (random_.percent(swarm_.wild)) {
    descend(located);
    return located;
  }
  for (int tries = 0; tries < 3 && !located.shape->is_container() && located.shape->type != Hint::none;
       ++tries) {
    located = variable(focus_ = container_variable());
  }
  while (!is_pinned_ && random_.percent(swarm_.nesting)) {
    Located inner = located;
    if (descend(inner) && (inner.shape->is_container() || inner.shape->type == Hint::none)) {
      located = inner;
    } else if (random_.one_in(4) && located.place.steps.size() < longest_path) {
      static constexpr Shape missing;
      located = {with_key(located, new_key(*located.shape)), &missing};
    }
  }
  return located;
}

std::optional<Located> Operands::holding(Hint type) {
  const bool is_container = type == Hint::array || type == Hint::object;
  for (int tries = 0; tries < 4; ++tries) {
    Located located = tries == 0 || is_pinned_ ? start() : variable(container_variable());
    if (!is_container && random_.one_in(2))
      located = variable(type == Hint::string ? string_variable : scalar_variable);
    std::optional<Located> found;
    do {
      if (located.shape->type == type) found = located;
    } while ((!found || (!is_pinned_ && random_.percent(swarm_.nesting))) && descend(located));
    if (found) return found;
  }
  return std::nullopt;
}

Place Operands::existing() {
  const Located parent = container();
  const bool is_whole = !is_pinned_ && random_.one_in(swarm_.containers > 20 ? 10 : 40);
  if (is_whole && !is_bare_this(parent.place)) return parent.place;
  return with_key(parent, key_for(*parent.shape));
}

Place Operands::writable(bool may_append) {
  const Located parent = container();
  if (may_append && parent.shape->type != Hint::object && random_.percent(swarm_.appends)) {
    return with_step(parent.place, {});
  }
  return with_key(parent,
                  random_.percent(swarm_.overwrites) ? key_for(*parent.shape) : new_key(*parent.shape));
}

Place Operands::target(Hint type) {
  if (is_pinned_) return writable(true);
  if (type == Hint::array || type == Hint::object) {
    return random_.percent(std::max(swarm_.containers, 25U)) ? writable(true)
                                                             : variable(container_variable()).place;
  }
  if (random_.percent(swarm_.wild)) return variable(container_variable()).place;
  if (!random_.one_in(type == Hint::string ? 5 : 12)) return writable(true);
  if (random_.one_in(3)) return name_place;
  return variable(type == Hint::string ? string_variable : scalar_variable).place;
}

Place Operands::with_step(const Place& place, const Step& step) {
  const std::span<Step> steps = arena_.make<Step>(place.steps.size() + 1);
  if (!place.steps.empty()) std::ranges::copy(place.steps, steps.begin());
  steps.back() = step;
  return {place.name, place.name_source, steps};
}

Place Operands::with_key(const Located& parent, const Scalar& key) {
  const bool is_property = (parent.shape->type == Hint::object) != random_.percent(swarm_.wild / 2);
  const Hint named = guess_.variable(name_variable).type;
  const bool is_spelled = !is_property || is_identifier(key.text);
  if (!is_spelled || (named != Hint::none && random_.one_in(16))) {
    const Step::Kind kind = is_property ? Step::Kind::variable_property : Step::Kind::variable_key;
    return with_step(parent.place, {kind, string_scalar(name_variable)});
  }
  if (!is_property && guess_.variable(string_variable).type == Hint::string &&
      random_.percent(swarm_.variable_keys)) {
    // The table then shares the string's block and its cached hash, and the variable goes on changing.
    return with_step(parent.place, {Step::Kind::variable_key, string_scalar(string_variable)});
  }
  if (random_.percent(swarm_.wild)) {
    // A key that a variable holds can be of any type, and can be the very string that is being changed.
    const std::string_view name = random_.among({scalar_variable, string_variable, focus_});
    return with_step(parent.place, {Step::Kind::variable_key, string_scalar(name)});
  }
  last_key_ = key;
  return with_step(parent.place, {is_property ? Step::Kind::property : Step::Kind::key, key});
}

Scalar Operands::key_for(const Shape& container) {
  if (!container.is_container() || random_.one_in(8)) return new_key(container);
  const Members& members = *container.members;
  if (members.last_fill != nullptr && !random_.one_in(3)) return filled_key(members.last_fill);
  if (container.size > members.used && members.next_key > 0 && random_.one_in(2)) {
    return integer_scalar(members.next_key -
                          random_.between(1, std::min<std::int64_t>(members.next_key, container.size)));
  }
  if (members.used == 0) return new_key(container);
  // The ends are where positions rest and where a table trims itself.
  const std::span<const Members::Member> known = members.known();
  return random_.among({&known.front(), &known.back(), &random_.pick(known), &random_.pick(known)})->key;
}

Scalar Operands::new_key(const Shape& container) {
  if (container.type == Hint::object) return string_scalar(literals_.property_name());
  if (container.type == Hint::string) return integer_scalar(random_.between(-4, 12));
  switch (random_.below(16)) {
    case 0:
      return last_key_;
    case 1:
      return literals_.near(last_key_);
    case 2:
      if (!container.is_container()) break;
      return integer_scalar(wrapping_sum(container.members->next_key, random_.between(-2, 3)));
    default:
      break;
  }
  return literals_.key();
}

Scalar Operands::filled_key(const Operand* fill) {
  const std::int64_t count = fill[1].scalar.integer;
  const Scalar& first = fill[2].scalar;
  const std::int64_t index =
      random_.one_in(3) ? random_.among({std::int64_t{0}, count - 1, count}) : random_.between(0, count);
  const std::int64_t offset = index * fill[3].scalar.integer;
  if (first.kind == Scalar::Kind::string) return string_scalar(literals_.numbered(first.text, offset));
  return integer_scalar(wrapping_sum(first.integer, offset));
}

Operand Operands::value(Hint type) {
  if (type == Hint::any) return any_value();
  if (random_.percent(swarm_.wild))
    return random_.one_in(2) ? any_value() : scalar_operand(literals_.of_type(Hint::any));
  const bool has_literal = type != Hint::object && type != Hint::resource;
  if (!has_literal || random_.percent(type == Hint::array ? 85 : type == Hint::string ? 60 : 10)) {
    if (const auto found = holding(type == Hint::key ? Hint::string : type))
      return place_operand(found->place);
  }
  return type == Hint::array ? array_literal() : scalar_operand(literals_.of_type(type));
}

Operand Operands::any_value() {
  if (random_.percent(swarm_.containers)) {
    if (random_.one_in(3)) return array_literal();
    Located located = variable(container_variable());
    if (random_.one_in(3)) descend(located);
    return in_script_ && random_.one_in(2) ? place_operand({.name = "this"}) : place_operand(located.place);
  }
  if (!random_.percent(swarm_.odd_values)) return scalar_operand(literals_.value());
  return place_operand(random_.one_in(3)
                           ? variable(random_.among({scalar_variable, string_variable, name_variable})).place
                           : existing());
}

Operand Operands::property_literal() {
  const std::span<Element> elements = arena_.make<Element>(1 + random_.below(3));
  for (Element& element : elements)
    element = {true, string_scalar(literals_.property_name(50)), scalar_operand(literals_.value())};
  return {.kind = Operand::Kind::array, .elements = elements};
}

Operand Operands::array_literal(unsigned depth) {
  const std::size_t most = depth > 0 ? 3 : random_.among({1, 4, 4, 6, 10});
  const std::span<Element> elements = arena_.make<Element>(random_.below(most));
  const bool is_list = random_.percent(std::max(swarm_.appends, 20U));
  for (Element& element : elements) {
    element.has_key = !is_list && !random_.one_in(6);
    if (element.has_key) element.key = literals_.key();
    if (!random_.percent(swarm_.containers / 2)) {
      element.value.scalar = literals_.value();
    } else if (depth < 2 && random_.one_in(2)) {
      element.value = array_literal(depth + 1);
    } else {
      element.value = place_operand({.name = container_variable()});
    }
  }
  return {.kind = Operand::Kind::array, .elements = elements};
}

}  // namespace zvfuzz
