// Orders programs by simplicity, and runs the passes until none helps.
#include "fuzz/program/shrink/search.hpp"

#include <array>
#include <cmath>

#include "fuzz/program/codec.hpp"

namespace zvfuzz {
namespace shrinking {
namespace {

// `$a[] = 0` must weigh less than any other write to an array, and plain PHP less than a zv_ function.
std::size_t weight(const Statement& statement) {
  const std::size_t store = static_cast<std::size_t>(statement.store) + statement.callee.size() / 4;
  if (statement.op == Op::value) return store;
  if (statement.op == Op::to_string || statement.op == Op::unset) return store + 4;
  return store + (operation(statement.op).spelling.starts_with("zv_") ? 7 : 5);
}

std::size_t weight(const Operand& operand) {
  const auto keys = static_cast<std::size_t>(std::ranges::count(operand.elements, true, &Element::has_key));
  return (operand.kind == Operand::Kind::array ? 2 : 1) + keys;
}

std::size_t weight(const Place& place) {
  std::size_t total = place.name_source == nullptr ? 1 : 3;
  for (const Step& step : place.steps) total += 1 + static_cast<std::size_t>(step.kind);
  return total;
}

// Logarithmic, so that a step on one literal is not lost in the rounding of a huge one.
double weight(const Scalar& literal) {
  switch (literal.kind) {
    case Scalar::Kind::integer:
      return std::log2(1 + std::abs(static_cast<double>(literal.integer) - 0.25));
    case Scalar::Kind::string:
      return 2 + static_cast<double>(2 * literal.text.size()) -
             static_cast<double>(std::ranges::count(literal.text, 'a'));
    default:
      return literal.kind == Scalar::Kind::real ? 4 : 1;
  }
}

}  // namespace

Search::Search(const Program& program, const StillFails& still_fails)
    : still_fails_(still_fails),
      best_(decode(encode(program.statements))),
      parts_(best_.statements),
      cost_(cost_of(best_)) {}

Search::Cost Search::cost_of(const Program& program) {
  const Parts parts(program.statements);
  Cost cost{.statements = parts.statements.size(), .bytes = encode(program.statements)};
  cost.length = cost.bytes.size();
  for (const Statement* statement : parts.statements) {
    cost.structure += weight(*statement);
    for (std::size_t i = 0; i < statement->operands.size(); ++i) {
      if (operation(statement->op).parameter(i).role != Role::number) continue;
      cost.literals += weight(statement->operands[i].scalar);
    }
  }
  for (const Operand* operand : parts.operands) cost.structure += weight(*operand);
  for (const Place* place : parts.places) cost.structure += weight(*place);
  for (const Scalar* literal : parts.literals) cost.literals += weight(*literal);
  // Moving a literal must not change the sum by its rounding.
  cost.literals = std::round(cost.literals * 1e6);
  return cost;
}

bool Search::attempt(const std::function<void(Draft&)>& change) {
  decode(cost_.bytes, scratch_);
  Draft draft{scratch_.statements, *scratch_.arena, Parts(scratch_.statements)};
  change(draft);
  const std::string changed = encode(draft.statements);
  if (changed == cost_.bytes) return false;

  decode(changed, scratch_);
  Cost cost = cost_of(scratch_);
  if (!(cost < cost_) || !tried_.insert(std::hash<std::string>()(cost.bytes)).second) return false;
  if (!still_fails_(scratch_)) return false;
  cost_ = std::move(cost);
  best_ = decode(cost_.bytes);
  parts_ = Parts(best_.statements);
  ++successes_;
  return true;
}

}  // namespace shrinking

Program shrink(const Program& program, const StillFails& still_fails) {
  using namespace shrinking;
  Search search(program, still_fails);
  constexpr std::array passes{drop_statements,   fold_statements, simplify_structure,
                              simplify_literals, drop_pairs,      canonicalise};
  for (std::size_t pass = 0, fruitless = 0; fruitless < passes.size(); pass = (pass + 1) % passes.size()) {
    const std::size_t before = search.successes();
    passes[pass](search);
    fruitless = search.successes() == before ? fruitless + 1 : 0;
  }
  return search.best();
}

}  // namespace zvfuzz
