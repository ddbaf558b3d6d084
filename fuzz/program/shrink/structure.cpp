// The pass that simplifies operations, operands and places.
#include <bit>
#include <set>

#include "fuzz/program/shrink/search.hpp"

namespace zvfuzz::shrinking {
namespace {

// Tries changes to one node of the program.
template <class Node>
struct Site {
  Search& search;
  std::vector<const Node*> Parts::* list;
  std::size_t index;

  // As it is in the best program.
  [[nodiscard]] Node node() const { return *(search.parts().*list)[index]; }
  template <class Change>
  bool attempt(const Change& change) const {
    return search.attempt([&](Draft& draft) { change(draft, Draft::edit((draft.parts.*list)[index])); });
  }
  bool replace(const Node& simpler) const {
    return attempt([&](Draft&, Node& original) { original = simpler; });
  }
  // Tries the node without each half of a list of its own, then without each quarter, and so on.
  template <class Item>
  bool drop_some(std::span<const Item> Node::* items) const {
    const std::size_t size = (node().*items).size();
    for (std::size_t chunk = std::bit_floor(size); chunk > 0; chunk /= 2) {
      for (std::size_t end = size; end >= chunk; end -= chunk) {
        if (attempt([&](Draft& draft, Node& each) {
              each.*items = draft.without(each.*items, end - chunk, chunk);
            })) {
          return true;
        }
      }
    }
    return false;
  }
};

template <class Node>
void each_site(Search& search, std::vector<const Node*> Parts::* list, bool (*simplify)(const Site<Node>&)) {
  Search::each([&] { return (search.parts().*list).size(); },
               [&](std::size_t index) { return simplify({search, list, index}); });
}

bool replace_operation(const Site<Statement>& site, Op op, const Operand& operand) {
  return site.attempt([&](Draft& draft, Statement& statement) {
    statement.op = op;
    statement.operands = draft.list({operand});
  });
}

// Most faults in separation show on any write, and `$a[] = 0` is the plainest.
bool replace_by_append(const Site<Statement>& site, Place array, std::size_t steps) {
  return site.attempt([&](Draft& draft, Statement& statement) {
    const std::span<Step> path = draft.arena.make<Step>(steps + 1);
    std::ranges::copy(array.steps.first(steps), path.begin());
    array.steps = path;
    statement = {.store = Store::assign, .target = array, .operands = draft.list({integer(0)})};
  });
}

bool simplify_write(const Site<Statement>& site, const Place& written) {
  const std::size_t steps = written.steps.size();
  return (steps > 0 && replace_by_append(site, written, steps - 1)) ||
         replace_by_append(site, written, steps);
}

bool simplify_result(const Site<Statement>& site, const Statement& statement) {
  if (site.attempt([](Draft&, Statement& each) { each.store = Store::discard; }) ||
      site.attempt([](Draft&, Statement& each) { each.store = Store::assign; }) ||
      simplify_write(site, statement.target) || replace_operation(site, Op::value, integer(0))) {
    return true;
  }
  for (const Operand& operand : statement.operands) {
    if (replace_operation(site, Op::value, operand)) return true;
  }
  // The plainest values that live on the heap.
  const Element zero{.value = integer(0)};
  return replace_operation(site, Op::value, {.kind = Operand::Kind::array, .elements = {&zero, 1}}) ||
         replace_operation(site, Op::to_string, integer(10));
}

// A short list reads better as a literal.
void spell_out_fill(Draft& draft, Statement& fill) {
  constexpr std::int64_t longest = 8;
  const std::int64_t count = fill.operands[1].scalar.integer;
  if (count > longest) return;
  const std::span<Element> elements = draft.arena.make<Element>(static_cast<std::size_t>(count));
  for (std::int64_t i = 0; Element& element : elements)
    element.value = fill.operands.size() > 4 ? fill.operands[4] : integer(i++);
  fill = {.store = Store::assign,
          .target = fill.operands[0].place,
          .operands = draft.list({Operand{.kind = Operand::Kind::array, .elements = elements}})};
}

bool simplify_statement(const Site<Statement>& site) {
  const Statement statement = site.node();
  const Operation& row = operation(statement.op);
  if (statement.store != Store::discard && simplify_result(site, statement)) return true;
  for (std::size_t i = 0; i < statement.operands.size(); ++i) {
    const Role role = row.parameter(i).role;
    if (role != Role::write_place && role != Role::unset_place) continue;
    if (simplify_write(site, statement.operands[i].place)) return true;
  }
  if (statement.op == Op::zv_fill && site.attempt(spell_out_fill)) return true;
  // Optional operands go from the end; repeated ones, from anywhere.
  for (std::size_t i = statement.operands.size(); statement.operands.size() > row.min_operands && i-- > 0;) {
    if (site.attempt(
            [&](Draft& draft, Statement& each) { each.operands = draft.without(each.operands, i); })) {
      return true;
    }
    if (row.max_operands == row.parameters.size()) break;
  }
  return statement.op == Op::call && site.attempt([](Draft&, Statement& each) {
    each = {Op::call, each.store, CallKind::construct, each.target, "stdClass"};
  });
}

bool simplify_operand(const Site<Operand>& site) {
  const Operand operand = site.node();
  if (operand.kind == Operand::Kind::scalar) return false;
  if (operand.kind == Operand::Kind::script) return site.drop_some(&Operand::script);
  if (site.replace(integer(0)) || site.drop_some(&Operand::elements)) return true;
  for (std::size_t i = 0; i < operand.elements.size(); ++i) {
    const Element& element = operand.elements[i];
    if (element.value.kind != Operand::Kind::scalar && site.replace(element.value)) return true;
    if (site.attempt([&](Draft&, Operand& each) { Draft::edit(&each.elements[i]).has_key = false; }))
      return true;
  }
  return false;
}

bool simplify_place(const Site<Place>& site) {
  const Place place = site.node();
  if (site.drop_some(&Place::steps)) return true;
  for (const std::string_view name : {"a", "b", "c"}) {
    if (place.name_source != nullptr && site.replace({.name = name, .steps = place.steps})) return true;
  }
  for (std::size_t i = 0; i < place.steps.size(); ++i) {
    for (const Step& simpler : {Step{}, Step{Step::Kind::key, Scalar::of_integer(0)},
                                Step{Step::Kind::property, Scalar::of_string("a")}}) {
      if (site.attempt([&](Draft&, Place& each) { Draft::edit(&each.steps[i]) = simpler; })) return true;
    }
  }
  return false;
}

// Changes that only work if every mention of a variable makes them together.
void simplify_variables(Search& search) {
  const std::set<std::string> names = search.parts().variable_names();
  for (const std::string& name : names) {
    const auto drop_first_steps = [&](Draft& draft) {
      for (const Place* place : draft.parts.places) {
        if (place->name == name && !place->steps.empty()) Draft::edit(place).steps = place->steps.subspan(1);
      }
    };
    while (search.attempt(drop_first_steps)) {
    }
    for (auto earlier = names.begin(); *earlier != name; ++earlier) {
      search.attempt([&](Draft& draft) {
        for (const std::string_view* mention : draft.parts.variables) {
          if (*mention == name) Draft::edit(mention) = *earlier;
        }
      });
    }
  }
}

}  // namespace

void simplify_structure(Search& search) {
  simplify_variables(search);
  each_site(search, &Parts::statements, simplify_statement);
  each_site(search, &Parts::operands, simplify_operand);
  each_site(search, &Parts::places, simplify_place);
}

}  // namespace zvfuzz::shrinking
