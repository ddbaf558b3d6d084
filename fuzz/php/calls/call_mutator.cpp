// One mutation copies the program, and changes, drops or adds something at one statement.
#include "fuzz/php/calls/call_mutator.hpp"

#include "fuzz/php/calls/call_writer.hpp"

namespace zvfuzz::calls {
namespace {

// Enough to fill an object past its first few sizes.
constexpr std::size_t max_statements = 48;

}  // namespace

class CallMutator::Rewrite {
 public:
  Rewrite(CallMutator& owner, Arena& arena, std::uint64_t seed)
      : owner_(owner),
        arena_(arena),
        random_(seed),
        scalars_(owner.catalogue_, arena, random_, owner.mutate_bytes_),
        writer_(owner.catalogue_, owner.table_, scalars_, arena, random_, owner.output_),
        avoids_costs_(!random_.one_in(8)),
        keeps_bulk_(random_.one_in(3)) {}

  void mutate(std::span<const Statement> statements) {
    if (statements.empty() || random_.one_in(16)) return add_calls();
    if (statements.size() < max_statements && random_.one_in(5)) {
      copy(statements);
      return add_calls();
    }
    const std::size_t at = random_.below(statements.size());
    copy(statements.first(at));
    const std::size_t used = change(statements.subspan(at), statements.size() >= max_statements);
    copy(statements.subspan(at + used));
    if (random_.one_in(2)) add_calls_on_variables();
  }

  void cross_over(std::span<const Statement> statements, std::span<const Statement> donor) {
    const std::size_t kept = random_.below(std::min(statements.size(), max_statements / 2) + 1);
    copy(statements.first(kept));
    copy(donor.first(std::min(donor.size(), max_statements - kept)));
  }

 private:
  // A costly callee would take most of the time, and a known leak hides others, so most inputs do without.
  [[nodiscard]] bool is_wanted(const Callee& callee, bool is_repeated = false) const {
    const CallTable& table = owner_.table_;
    const CallRow& row = table.rows[owner_.catalogue_.number(callee)];
    if (!table.may_repeat(row, is_repeated && callee.kind == CallKind::construct)) return false;
    const auto is_cheap = [&](const CallRow& other) {
      return other.is_chosen && !other.is_costly() && table.may_call(other);
    };
    return !avoids_costs_ || !row.is_costly() || std::ranges::none_of(table.rows, is_cheap);
  }

  void copy(std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
      const Callee* callee = writer_.callee_of(statement);
      if (callee != nullptr && !is_wanted(*callee, true)) continue;
      if (callee != nullptr && writer_.is_futile(statement, *callee) && !random_.one_in(4)) continue;
      // It costs as much as a hundred calls, so it must not spread through the corpus.
      if (statement.op == Op::zv_end_request && !random_.one_in(32)) continue;
      if (callee != nullptr) latest_ = callee;
      writer_.add(keeps_bulk_ ? statement : lightened(statement));
    }
  }

  // One large array takes as long as all the rest of an input, and is seldom what the input was kept for.
  Statement lightened(Statement statement) {
    constexpr std::int64_t few = 4;
    const bool is_bulk = statement.op == Op::zv_fill || statement.op == Op::zv_nest;
    if (!is_bulk || statement.operands[1].scalar.integer <= few) return statement;
    const std::span<Operand> operands = arena_.copy(statement.operands);
    operands[1].scalar.integer = random_.between(1, few);
    statement.operands = operands;
    return statement;
  }

  // Returns how many of the statements it has dealt with.
  std::size_t change(std::span<const Statement> rest, bool is_full) {
    const Statement& statement = rest.front();
    const unsigned choice = random_.below(20);
    if (choice < 2 || (is_full && choice >= 10))
      return random_.any_magnitude(static_cast<std::uint32_t>(rest.size()));
    const Callee* callee = writer_.callee_of(statement);
    if (callee != nullptr && !is_wanted(*callee)) return 0;
    scalars_.callee = callee;
    if (callee != nullptr && choice >= 10 && choice < 15) {
      writer_.vary(statement, *callee);
      return 1;
    }
    if (choice < 15) {
      if (const std::optional<Statement> changed = with_other_literal(statement)) {
        copy({&*changed, 1});
        return 1;
      }
    }
    if (choice == 15) {
      for (unsigned times = random_.any_magnitude(16); times > 0; --times) copy(rest.first(1));
    } else if (choice < 18) {
      writer_.disturb();
    } else {
      add_calls();
    }
    return 0;
  }

  void add_calls() {
    for (unsigned count = random_.any_magnitude(7); count > 0; --count) {
      if (random_.one_in(6)) writer_.disturb();
      latest_ = next_callee();
      if (latest_ != nullptr) writer_.call(*latest_);
    }
  }

  // The input's values are built by now, so each further call on them costs little.
  void add_calls_on_variables() {
    writer_.reuses_variables = true;
    while (owner_.output_.size() < max_statements / 2 && !random_.one_in(12)) {
      latest_ = next_callee();
      if (latest_ != nullptr) writer_.call(*latest_);
    }
  }

  // Often the same again or a neighbour, as a class's methods and a pair of functions are declared together.
  const Callee* next_callee() {
    const std::vector<Callee>& callees = owner_.catalogue_.callees;
    const Callee* found = nullptr;
    unsigned total = 0;
    const bool stays_near = latest_ != nullptr && random_.percent(60);
    // The corpus favours some callees, so new calls favour the others.
    const std::uint64_t fair_share = 4 * *owner_.table_.inputs / callees.size();
    for (const Callee& callee : callees) {
      const CallRow& row = owner_.table_.rows[owner_.catalogue_.number(callee)];
      if (!row.is_chosen) continue;
      const bool is_near = stays_near && callee.owner == latest_->owner &&
                           (!callee.owner.empty() || std::abs(&callee - latest_) <= 2);
      const auto neglect =
          static_cast<unsigned>(std::clamp<std::uint64_t>(fair_share / (row.calls + 1), 1, 16));
      const unsigned weight =
          (row.is_costly() ? 1U : neglect) * (is_near ? 64U : 1U) * (callee.is_operators() ? 3U : 1U);
      if (!is_wanted(callee)) continue;
      total += weight;
      if (random_.below(total) < weight) found = &callee;
    }
    return found;
  }

  std::optional<Statement> with_other_literal(Statement statement) {
    const std::span<Operand> operands = arena_.copy(statement.operands);
    const std::size_t start = random_.below(operands.size());
    for (std::size_t tried = 0; tried < operands.size(); ++tried) {
      const std::size_t index = (start + tried) % operands.size();
      if (operation(statement.op).parameter(index).role != Role::value || !change_literal(operands[index]))
        continue;
      statement.operands = operands;
      return statement;
    }
    return std::nullopt;
  }

  bool change_literal(Operand& operand) {
    if (operand.kind == Operand::Kind::scalar) operand.scalar = scalars_.changed(operand.scalar);
    if (operand.kind != Operand::Kind::array) return operand.kind == Operand::Kind::scalar;
    const bool grows = operand.elements.empty() || random_.one_in(4);
    const std::span<Element> elements = arena_.make<Element>(operand.elements.size() + (grows ? 1 : 0));
    std::ranges::copy(operand.elements, elements.begin());
    operand.elements = elements;
    Element& element = grows ? elements.back() : elements[random_.below(elements.size())];
    if (random_.one_in(3)) {
      element.key = element.has_key ? scalars_.changed(element.key) : scalars_.key();
      element.has_key = true;
      if (!grows) return true;
    }
    if (!change_literal(element.value)) element.value = Operand::of(scalars_.any());
    return true;
  }

  CallMutator& owner_;
  Arena& arena_;
  Random random_;
  Scalars scalars_;
  CallWriter writer_;
  bool avoids_costs_;
  bool keeps_bulk_;
  const Callee* latest_ = nullptr;
};

void CallMutator::operator()(Program& program, std::span<const Statement> donor, std::uint64_t seed) {
  output_.clear();
  Rewrite rewrite(*this, *program.arena, seed);
  donor.empty() ? rewrite.mutate(program.statements) : rewrite.cross_over(program.statements, donor);
  program.statements.swap(output_);
}

}  // namespace zvfuzz::calls
