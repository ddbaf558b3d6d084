// Passes that remove, reorder and rename, and leave each statement's shape alone.
#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "fuzz/program/shrink/search.hpp"

namespace zvfuzz::shrinking {
namespace {

// Above this, passes that try every pair of statements cost more than they are likely to gain.
constexpr std::size_t most_for_pairs = 16;

void drop_tail(Search& search) {
  for (std::size_t too_short = 0; too_short + 1 < search.size();) {
    const std::size_t length = (too_short + search.size()) / 2;
    if (!search.attempt([&](Draft& draft) { draft.statements.resize(length); })) too_short = length;
  }
}

// From the back, since a statement depends only on those before it.
void drop_chunks(Search& search, std::size_t chunk) {
  for (std::size_t end = search.size(); end > 0;) {
    const std::size_t first = end - std::min(chunk, end);
    search.attempt([&](Draft& draft) { draft.erase(first, end - first); });
    end = first;
  }
}

// Statements that matter are scattered, but tend to share a few variables and families.
void drop_groups(Search& search) {
  for (const std::string& name : search.parts().variable_names()) {
    search.attempt([&](Draft& draft) {
      std::erase_if(draft.statements,
                    [&](const Statement& each) { return Parts({&each, 1}).variable_names().contains(name); });
    });
  }
  std::set<Family> families;
  for (const Statement& each : search.best().statements) families.insert(operation(each.op).family);
  for (const Family family : families) {
    search.attempt([&](Draft& draft) {
      std::erase_if(draft.statements,
                    [&](const Statement& each) { return operation(each.op).family == family; });
    });
  }
}

// An allocator that delays reuse shows a fault only after many more frees. One statement can make them all.
void replace_tail_by_churn(Search& search) {
  constexpr std::size_t shortest = 9;
  for (std::size_t kept = 1; search.size() >= shortest && kept + 2 < search.size(); ++kept) {
    for (const std::size_t spared : {0, 1}) {
      const auto churn = [&](Draft& draft) {
        draft.erase(kept + 1, draft.statements.size() - kept - 1 - spared);
        const std::int64_t depth = operation(Op::zv_nest).parameter(1).max;
        draft.statements[kept] = {.op = Op::zv_nest, .operands = draft.list({integer(0), integer(depth)})};
      };
      if (search.attempt(churn)) return;
    }
  }
}

// Names variables a, b, c in the order that they appear.
void rename_in_order(Draft& draft) {
  std::map<std::string_view, std::string_view> names{{"this", "this"}};
  for (const std::string_view* name : draft.parts.variables) {
    const std::size_t number = names.size() - 1;
    const std::string fresh =
        number < 26 ? std::string(1, static_cast<char>('a' + number)) : "v" + std::to_string(number);
    Draft::edit(name) = names.try_emplace(*name, draft.arena.copy(fresh)).first->second;
  }
}

void renumber_handles(Draft& draft) {
  std::map<std::string_view, std::map<std::int64_t, std::int64_t>> by_kind;
  for (const Statement* statement : draft.parts.statements) {
    if (statement->operands.empty()) continue;
    const Parameter& first = operation(statement->op).parameter(0);
    if (first.role != Role::number || first.max != handle_count - 1) continue;
    auto& numbers = by_kind[first.name];
    std::int64_t& handle = Draft::edit(statement->operands.data()).scalar.integer;
    handle = numbers.try_emplace(handle, std::ssize(numbers)).first->second;
  }
}

}  // namespace

void drop_statements(Search& search) {
  drop_tail(search);
  if (search.size() > most_for_pairs) drop_groups(search);
  for (std::size_t chunk = std::bit_floor(search.size() / 2); chunk > 1; chunk /= 2) {
    if (chunk < search.size()) drop_chunks(search, chunk);
  }
  // One removal often frees another, and nothing else is as cheap.
  for (std::size_t before = 0; before != search.size();) {
    before = search.size();
    drop_chunks(search, 1);
    replace_tail_by_churn(search);
  }
}

// Such as an insert and its erase, neither of which can go alone.
void drop_pairs(Search& search) {
  if (search.size() > most_for_pairs) return;
  for (std::size_t second = 1; second < search.size(); ++second) {
    for (std::size_t first = 0; first < second && second < search.size(); ++first) {
      search.attempt([&](Draft& draft) {
        draft.erase(second);
        draft.erase(first);
      });
    }
  }
}

void canonicalise(Search& search) {
  search.attempt(rename_in_order);
  search.attempt(renumber_handles);
  if (search.size() > most_for_pairs) return;
  // The last statement stays last: it is the one that shows the fault.
  for (std::size_t i = 0; i + 2 < search.size(); ++i) {
    search.attempt([&](Draft& draft) {
      std::swap(draft.statements[i], draft.statements[i + 1]);
      draft.parts = Parts(draft.statements);
      rename_in_order(draft);
    });
  }
}

}  // namespace zvfuzz::shrinking
