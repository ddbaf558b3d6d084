// Copies a program front to back with a few edits, so that the guess is current wherever one is made.
#include "fuzz/program/mutator.hpp"

#include <algorithm>
#include <bit>

#include "fuzz/program/search/author.hpp"

namespace zvfuzz {
namespace {

// A run has a fixed cost worth some dozens of statements, so short programs waste time. Long ones overwrite
// more of their own evidence before the audit.
constexpr std::int64_t shortest_program = 80;
constexpr std::int64_t longest_program = 400;
constexpr std::size_t longest_mutated_string = 96;
// A parent that touches n elements keeps its costly statements once in n / this many mutations.
constexpr std::uint64_t affordable_work = 30;

}  // namespace

class Mutator::Rewrite {
 public:
  Rewrite(Mutator& mutator, Program& program, std::uint64_t seed)
      : mutator_(mutator),
        program_(program),
        random_(seed),
        author_(mutator.profile_, *program.arena, random_, *mutator.guess_, mutator.output_),
        length_(static_cast<std::size_t>(random_.between(shortest_program, longest_program))) {
    mutator.guess_->start(mutator.callables_);
    author_.plan_length(length_);
    author_.allow_work((affordable_work << 16) / (random_.below(1U << 16) + 1));
  }

  void mutate() {
    if (program_.statements.empty() || author_.is_large() || random_.one_in(5)) {
      author_.open();
    } else {
      copy_with_edits(some_prefix(program_.statements));
    }
    finish();
  }

  void cross_over(std::span<const Statement> donor) {
    const std::span<const Statement> own = program_.statements;
    const std::size_t cut = random_.below(own.size() + 1);
    keep(own.first(cut));
    donor = donor.subspan(random_.below(donor.size()));
    const bool is_insertion = random_.one_in(2);
    keep(is_insertion ? donor.first(std::min<std::size_t>(donor.size(), random_.any_magnitude(63))) : donor);
    if (is_insertion) keep(own.subspan(cut));
    finish();
  }

 private:
  [[nodiscard]] std::size_t written() const { return mutator_.output_.size(); }

  void finish() {
    if (written() < length_) author_.write(length_ - written());
    program_.statements.swap(mutator_.output_);
  }

  std::span<const Statement> some_prefix(std::span<const Statement> statements) {
    return random_.one_in(2) ? statements : statements.first(1 + random_.below(statements.size()));
  }

  void keep(std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
      if (written() >= longest_program) return;
      if (statement.op != Op::zv_hash || written() == 0) author_.keep(statement);
    }
  }

  void copy_with_edits(std::span<const Statement> rest) {
    // Another hash moves every key to another slot.
    if (random_.one_in(8)) author_.keep(author_.composer().compose(Op::zv_hash));
    const std::size_t mean_gap = rest.size() / random_.any_magnitude(15) + 1;
    while (!rest.empty()) {
      const std::size_t gap = std::min<std::size_t>(random_.below(2 * mean_gap), rest.size() - 1);
      keep(rest.first(gap));
      rest = rest.subspan(gap);
      rest = rest.subspan(edit(rest));
    }
  }

  // Returns how many of the statements it has used up.
  std::size_t edit(std::span<const Statement> rest) {
    const std::size_t run = std::min<std::size_t>(random_.any_magnitude(15), rest.size());
    if (rest[0].op == Op::zv_hash || written() >= longest_program) {
      keep(rest.first(1));
      return 1;
    }
    switch (random_.below(8)) {
      case 0:
        return run;
      case 1:
        for (std::uint32_t left = 1 + random_.any_magnitude(7); left > 0; --left) keep(rest.first(run));
        return run;
      case 2:
        keep({&random_.pick(program_.statements), 1});
        return 0;
      case 3:
        author_.keep(author_.composer().redraw(rest[0]));
        return 1;
      case 4:
        author_.keep(with_other_literal(rest[0]));
        return 1;
      default:
        author_.write(random_.any_magnitude(15));
        return random_.below(2);
    }
  }

  Statement with_other_literal(Statement statement) {
    Arena& arena = *program_.arena;
    if (statement.operands.empty() || (!statement.target.steps.empty() && random_.one_in(2))) {
      change_last_key(statement.target);
      return statement;
    }
    const std::span<Operand> operands = arena.copy(statement.operands);
    statement.operands = operands;
    const std::size_t index = random_.below(operands.size());
    const Parameter& parameter = operation(statement.op).parameter(index);
    Operand& operand = operands[index];
    if (parameter.role == Role::number) {
      const std::int64_t nudged = wrapping_sum(operand.scalar.integer, random_.between(-3, 3));
      operand.scalar.integer = std::clamp(nudged, parameter.min, parameter.max);
    } else if (operand.kind == Operand::Kind::scalar) {
      operand.scalar = changed(operand.scalar);
    } else if (operand.kind == Operand::Kind::place) {
      change_last_key(operand.place);
    }
    return statement;
  }

  void change_last_key(Place& place) {
    if (place.steps.empty() || place.steps.back().kind != Step::Kind::key) return;
    const std::span<Step> steps = program_.arena->copy(place.steps);
    steps.back().scalar = changed(steps.back().scalar);
    place.steps = steps;
  }

  Scalar changed(Scalar scalar) {
    if (scalar.kind == Scalar::Kind::integer && random_.one_in(2)) {
      auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof scalar.integer>>(scalar.integer);
      mutator_.mutate_bytes_(bytes.data(), bytes.size(), bytes.size());
      return integer_scalar(std::bit_cast<std::int64_t>(bytes));
    }
    if (scalar.text.empty() || scalar.text.size() > longest_mutated_string || random_.one_in(3)) {
      return author_.composer().operands().literals().near(scalar);
    }
    const std::span<char> text = program_.arena->make<char>(scalar.text.size() + 8);
    std::ranges::copy(scalar.text, text.begin());
    auto* const bytes = reinterpret_cast<std::uint8_t*>(text.data());
    return string_scalar({text.data(), mutator_.mutate_bytes_(bytes, scalar.text.size(), text.size())});
  }

  Mutator& mutator_;
  Program& program_;
  Random random_;
  Author author_;
  std::size_t length_;
};

Mutator::Mutator(const Profile& profile, std::span<const Callable> callables, ByteMutator mutate_bytes)
    : profile_(profile),
      callables_(callables),
      mutate_bytes_(mutate_bytes),
      guess_(std::make_unique<Guess>()) {}

Mutator::~Mutator() = default;

void Mutator::mutate(Program& program, std::uint64_t seed) { Rewrite(*this, program, seed).mutate(); }

void Mutator::cross_over(Program& program, std::span<const Statement> donor, std::uint64_t seed) {
  Rewrite(*this, program, seed).cross_over(donor);
}

}  // namespace zvfuzz
