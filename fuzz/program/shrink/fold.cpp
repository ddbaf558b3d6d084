// Passes that make one statement do the work of several.
#include <array>
#include <optional>
#include <utility>

#include "fuzz/program/printer.hpp"
#include "fuzz/program/shrink/search.hpp"

namespace zvfuzz::shrinking {
namespace {

bool is_variable(const Place& place) { return place.name_source == nullptr && place.steps.empty(); }
bool same(const Place& left, const Place& right) { return print(left) == print(right); }
bool assigns_value(const Statement& each) { return each.op == Op::value && each.store == Store::assign; }

// The array of `place[...]`.
std::optional<Place> container_of(Place place) {
  if (place.steps.empty() || place.steps.back().is_property()) return std::nullopt;
  place.steps = place.steps.first(place.steps.size() - 1);
  return place;
}

// `place` with its variable replaced by another place.
Place rebased(Draft& draft, const Place& place, Place base) {
  std::vector<Step> steps(base.steps.begin(), base.steps.end());
  steps.insert(steps.end(), place.steps.begin(), place.steps.end());
  base.steps = draft.arena.copy<Step>(steps);
  return base;
}

// `$x = operand; ... $x ...` becomes `... operand ...`, and likewise `$x = &place`.
void inline_variable(Draft& draft, std::size_t index) {
  const Statement definition = draft.statements[index];
  if (!(assigns_value(definition) || definition.op == Op::reference) || !is_variable(definition.target))
    return;
  const Operand& value = definition.operands.front();
  const std::string_view name = definition.target.name;
  const Parts later(std::span(draft.statements).subspan(index + 1));
  for (const Place* place : later.places) {
    if (value.kind == Operand::Kind::place && place->name == name) {
      Draft::edit(place) = rebased(draft, *place, value.place);
    }
    for (const Step& step : place->steps) {
      if (value.kind != Operand::Kind::scalar || step.scalar.text != name) continue;
      if (step.kind == Step::Kind::variable_key) Draft::edit(&step) = {Step::Kind::key, value.scalar};
      if (step.kind == Step::Kind::variable_property)
        Draft::edit(&step) = {Step::Kind::property, value.scalar};
    }
  }
  for (const Operand* use : later.operands) {
    if (value.kind != Operand::Kind::place && is_variable(use->place) && use->place.name == name) {
      Draft::edit(use) = value;
    }
  }
  draft.erase(index);
}

// `$x = f(...); target = $x;` becomes `target = f(...);`.
void forward_result(Draft& draft, std::size_t index) {
  const Statement definition = draft.statements[index];
  if (definition.store != Store::assign) return;
  for (Statement& use : std::span(draft.statements).subspan(index + 1)) {
    if (use.op != Op::value || use.operands[0].kind != Operand::Kind::place) continue;
    if (!same(use.operands[0].place, definition.target)) continue;
    const Statement original = std::exchange(use, definition);
    use.store = original.store;
    use.target = original.target;
    return draft.erase(index);
  }
}

// The element that `array[key] = value` adds.
std::optional<Element> element_for(const Statement& insert, const Place& array) {
  const std::optional<Place> container = container_of(insert.target);
  if (!assigns_value(insert) || !container || !same(*container, array)) return std::nullopt;
  const Step& last = insert.target.steps.back();
  if (last.kind == Step::Kind::variable_key) return std::nullopt;
  return Element{last.kind == Step::Kind::key, last.scalar, insert.operands.front()};
}

// `$a = [1]; $a[] = 2;` or `$a[] = 1; $a[] = 2;` becomes `$a = [1, 2];`, where either of them stood.
void merge_inserts(Draft& draft, std::size_t index, bool at_second) {
  const Statement first = draft.statements[index];
  if (!assigns_value(first)) return;
  Place array = first.target;
  std::vector<Element> elements(first.operands[0].elements.begin(), first.operands[0].elements.end());
  if (first.operands[0].kind != Operand::Kind::array) {
    array = container_of(first.target).value_or(array);
    const std::optional<Element> element = element_for(first, array);
    if (!element) return;
    elements.push_back(*element);
  }
  for (std::size_t second = index + 1; second < draft.statements.size(); ++second) {
    const std::optional<Element> element = element_for(draft.statements[second], array);
    if (!element) continue;
    elements.push_back(*element);
    const Operand literal{.kind = Operand::Kind::array, .elements = draft.arena.copy<Element>(elements)};
    draft.statements[at_second ? second : index] = {
        .store = Store::assign, .target = array, .operands = draft.list({literal})};
    return draft.erase(at_second ? index : second);
  }
}

// How many elements a statement adds to an array, or removes if negative.
struct Change {
  Place array;
  std::int64_t elements = 0;
};

Change change_of(const Statement& statement) {
  const std::span<const Operand> operands = statement.operands;
  switch (statement.op) {
    case Op::zv_fill:
      return {operands[0].place, operands[1].scalar.integer};
    case Op::zv_drain:
      return {operands[0].place, -operands[1].scalar.integer};
    case Op::array_unshift:
      return {operands[0].place, std::ssize(operands) - 1};
    case Op::zv_add:
      return {operands[0].place, 1};
    case Op::array_pop:
    case Op::array_shift:
      return {operands[0].place, -1};
    case Op::unset:
      if (const std::optional<Place> array = container_of(operands[0].place)) return {*array, -1};
      return {};
    default:
      if (const std::optional<Place> array = container_of(statement.target)) return {*array, 1};
      if (assigns_value(statement)) return {statement.target, std::ssize(operands[0].elements)};
      return {};
  }
}

// Replaces the run of inserts that starts at `index`, up to the array's next erase, by one zv_fill; or the
// run of erases by one zv_drain. The last statement is left to show the fault.
void fold_run(Draft& draft, std::size_t index, const Scalar& first_key, std::int64_t stride) {
  const Change first = change_of(draft.statements[index]);
  if (first.elements == 0) return;
  std::int64_t total = first.elements;
  for (std::size_t next = index + 1; next + 1 < draft.statements.size();) {
    const Change change = change_of(draft.statements[next]);
    if (change.elements == 0 || !same(change.array, first.array)) {
      ++next;
    } else if ((change.elements > 0) == (total > 0)) {
      total += change.elements;
      draft.erase(next);
    } else {
      break;
    }
  }
  draft.statements[index] = {.op = total > 0 ? Op::zv_fill : Op::zv_drain,
                             .operands = draft.list({Operand::of(first.array), integer(std::abs(total)),
                                                     Operand::of(first_key), integer(stride)})};
}

// Drops a statement, and has an earlier zv_fill or zv_drain of its array cover as many more keys.
void absorb_into_bulk(Draft& draft, std::size_t index) {
  const Change change = change_of(draft.statements[index]);
  for (std::size_t earlier = index; change.elements != 0 && earlier-- > 0;) {
    const Statement& bulk = draft.statements[earlier];
    if (bulk.op != (change.elements > 0 ? Op::zv_fill : Op::zv_drain)) continue;
    if (!same(bulk.operands[0].place, change.array)) continue;
    Draft::edit(&bulk.operands[1]).scalar.integer += std::abs(change.elements);
    return draft.erase(index);
  }
}

// The fault may not need a destructor at all.
void inline_script(Draft& draft, std::size_t index) {
  if (draft.statements[index].op != Op::zv_on_destruct) return;
  const std::span<const Statement> script = draft.statements[index].operands.back().script;
  draft.erase(index);
  draft.statements.insert(draft.statements.end(), script.begin(), script.end());
}

bool fold_at(Search& search, std::size_t index) {
  for (const auto fold : {inline_variable, forward_result, absorb_into_bulk, inline_script}) {
    if (search.attempt([&](Draft& draft) { fold(draft, index); })) return true;
  }
  // A list, a hashed table of integers, and one of strings.
  constexpr std::array<std::pair<Scalar, std::int64_t>, 3> runs{
      {{Scalar::of_integer(0), 1}, {Scalar::of_integer(-1), -1}, {Scalar::of_string("a"), 1}}};
  for (const auto& run : runs) {
    if (search.attempt([&](Draft& draft) { fold_run(draft, index, run.first, run.second); })) return true;
  }
  return search.attempt([&](Draft& draft) { merge_inserts(draft, index, false); }) ||
         search.attempt([&](Draft& draft) { merge_inserts(draft, index, true); });
}

}  // namespace

void fold_statements(Search& search) {
  Search::each([&] { return search.size(); }, [&](std::size_t index) { return fold_at(search, index); });
}

}  // namespace zvfuzz::shrinking
