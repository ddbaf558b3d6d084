// The shrinker's state: the best program so far, and the one way to try another.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <unordered_set>

#include "fuzz/program/parts.hpp"
#include "fuzz/program/shrink.hpp"

namespace zvfuzz::shrinking {

// A fresh copy of the best program. It shares no node, so any may be changed in place through `edit`.
struct Draft {
  std::vector<Statement>& statements;
  Arena& arena;
  Parts parts;  // stale once `statements` changes size

  template <class Node>
  static Node& edit(const Node* node) {
    return *const_cast<Node*>(node);
  }
  template <class Node>
  std::span<const Node> list(std::initializer_list<Node> nodes) {
    return arena.copy<Node>(nodes);
  }
  template <class Node>
  std::span<const Node> without(std::span<const Node> nodes, std::size_t first, std::size_t count = 1) {
    const std::span<Node> rest = arena.make<Node>(nodes.size() - count);
    std::ranges::copy(nodes.subspan(first + count), std::ranges::copy(nodes.first(first), rest.begin()).out);
    return rest;
  }
  void erase(std::size_t first, std::size_t count = 1) {
    const auto begin = statements.begin() + static_cast<std::ptrdiff_t>(first);
    statements.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
  }
};

class Search {
 public:
  Search(const Program& program, const StillFails& still_fails);

  // These and their nodes last until an attempt succeeds.
  [[nodiscard]] const Program& best() const { return best_; }
  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] std::size_t size() const { return best_.statements.size(); }
  [[nodiscard]] std::size_t successes() const { return successes_; }

  // Keeps the changed program if it is simpler and still fails. The change need not leave it valid.
  bool attempt(const std::function<void(Draft&)>& change);

  // Calls `simplify(i)` for each i below `count()`, and again after each success.
  template <class Count, class Simplify>
  static void each(const Count& count, const Simplify& simplify) {
    for (std::size_t i = 0; i < count();) i += simplify(i) ? 0 : 1;
  }

 private:
  // Less is simpler. No chain of ever simpler programs is endless, so shrinking stops.
  struct Cost {
    std::size_t statements = 0;
    std::size_t structure = 0;
    double literals = 0;
    std::size_t length = 0;
    std::string bytes;
    auto operator<=>(const Cost&) const = default;
  };
  static Cost cost_of(const Program& program);

  const StillFails& still_fails_;
  Program best_;
  Parts parts_;
  Cost cost_;
  std::size_t successes_ = 0;
  Program scratch_;
  std::unordered_set<std::size_t> tried_;
};

inline Operand integer(std::int64_t value) { return Operand::of(Scalar::of_integer(value)); }

// The passes, cheapest and most rewarding first.
void drop_statements(Search& search);
void fold_statements(Search& search);
void simplify_structure(Search& search);
void simplify_literals(Search& search);
void drop_pairs(Search& search);
void canonicalise(Search& search);

}  // namespace zvfuzz::shrinking
