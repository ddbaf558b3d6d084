// The pass that makes numbers small and strings short.
#include <algorithm>

#include "fuzz/program/printer.hpp"
#include "fuzz/program/shrink/search.hpp"

namespace zvfuzz::shrinking {
namespace {

// Puts a literal in another's place, and says whether the program still fails.
using Replace = std::function<bool(const Scalar&)>;

// The least size at which `fails_at` holds, if it holds from some size up. Otherwise a smaller one, if any.
void bisect(std::uint64_t failing, const std::function<bool(std::uint64_t)>& fails_at) {
  // Past this a number is a seed or a key's bits rather than an amount, and small steps lead nowhere.
  constexpr std::uint64_t largest_amount = std::uint64_t{1} << 32;
  if (failing > largest_amount) {
    if (!fails_at(largest_amount)) return;
    failing = largest_amount;
  }
  // Most literals are at their least already, which two tries show.
  if (failing < 2) return;
  if (fails_at(failing / 2)) {
    failing /= 2;
  } else if (!fails_at(--failing)) {
    return;
  }
  for (std::uint64_t passing = 0; passing + 1 < failing;) {
    const std::uint64_t middle = passing + (failing - passing) / 2;
    (fails_at(middle) ? failing : passing) = middle;
  }
}

void shrink_integer(std::int64_t value, const Replace& replace) {
  // Tables tend to change form just past 8 elements.
  for (const std::int64_t small : {0, 1, -1, 2, 9}) {
    if (replace(Scalar::of_integer(small))) {
      value = small;
      break;
    }
  }
  const std::int64_t sign = value < 0 ? -1 : 1;
  bisect(value < 0 ? -static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value),
         [&](std::uint64_t size) {
           return replace(Scalar::of_integer(sign * static_cast<std::int64_t>(size)));
         });
}

void shrink_string(std::string text, const Replace& replace) {
  for (const std::string_view plain : {"", "a", "b", "aa"}) {
    if (replace(Scalar::of_string(plain))) return;
  }
  if (const std::string plain(text.size(), 'a'); replace(Scalar::of_string(plain))) text = plain;
  std::string_view kept = text;
  for (const bool from_end : {false, true}) {
    bisect(kept.size(), [&](std::uint64_t size) {
      const std::string_view part = from_end ? kept.substr(kept.size() - size) : kept.substr(0, size);
      if (!replace(Scalar::of_string(part))) return false;
      kept = part;
      return true;
    });
  }
}

void shrink_literal(const Scalar literal, const Replace& replace) {
  if (literal.kind == Scalar::Kind::integer) return shrink_integer(literal.integer, replace);
  if (replace(Scalar::of_integer(0)) || replace(Scalar::of_integer(1))) return;
  if (literal.kind == Scalar::Kind::string) shrink_string(std::string(literal.text), replace);
  if (literal.kind == Scalar::Kind::real) replace(Scalar::of_real(1.5));
}

// A key must usually change wherever it is used.
void shrink_together(Search& search, std::size_t index) {
  const std::string text = print(*search.parts().literals[index]);
  std::vector<std::size_t> equal;
  for (std::size_t i = 0; i < search.parts().literals.size(); ++i) {
    if (print(*search.parts().literals[i]) == text) equal.push_back(i);
  }
  if (equal.size() < 2 || equal.front() != index) return;
  shrink_literal(*search.parts().literals[index], [&](const Scalar& simpler) {
    return search.attempt([&](Draft& draft) {
      for (const std::size_t i : equal) Draft::edit(draft.parts.literals[i]) = simpler;
    });
  });
}

void shrink_numbers(Search& search, std::size_t index) {
  const Operation& row = operation(search.parts().statements[index]->op);
  for (std::size_t i = 0; i < search.parts().statements[index]->operands.size(); ++i) {
    const Parameter& parameter = row.parameter(i);
    if (parameter.role != Role::number) continue;
    shrink_integer(search.parts().statements[index]->operands[i].scalar.integer, [&](const Scalar& smaller) {
      return smaller.integer >= parameter.min && smaller.integer <= parameter.max &&
             search.attempt([&](Draft& draft) {
               Draft::edit(&draft.parts.statements[index]->operands[i]).scalar = smaller;
             });
    });
  }
}

// A fill and the drain that undoes most of it can only shrink together.
void halve_counts(Draft& draft) {
  for (const Statement* statement : draft.parts.statements) {
    if (operation(statement->op).family != Family::bulk) continue;
    std::int64_t& count = Draft::edit(&statement->operands[1]).scalar.integer;
    count -= count / 2;
  }
}

}  // namespace

void simplify_literals(Search& search) {
  while (search.attempt(halve_counts)) {
  }
  for (std::size_t i = 0; i < search.parts().statements.size(); ++i) shrink_numbers(search, i);
  for (std::size_t i = 0; i < search.parts().literals.size(); ++i) {
    shrink_together(search, i);
    shrink_literal(*search.parts().literals[i], [&](const Scalar& simpler) {
      return search.attempt([&](Draft& draft) { Draft::edit(draft.parts.literals[i]) = simpler; });
    });
  }
}

}  // namespace zvfuzz::shrinking
