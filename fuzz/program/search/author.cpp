// Chooses which statement comes next.
#include "fuzz/program/search/author.hpp"

#include <algorithm>
#include <utility>

#include "fuzz/program/search/cost.hpp"

namespace zvfuzz {
namespace {

// Statements on this many elements or fewer are always affordable.
constexpr std::uint64_t free_elements = 20;
constexpr std::uint64_t base_budget = 200;
constexpr std::uint32_t usual_scale = 24;
constexpr std::uint32_t largest_colliding_scale = 100;
constexpr std::uint32_t largest_scale = 72'000;
constexpr std::size_t uncompared_tail = 40;

// A size is about as rare as it is costly, so that each order of magnitude gets a like share of the time.
// The largest gets more than its share, as only it passes 16 bits.
std::uint32_t draw_scale(const Profile& profile, Random& random) {
  if (random.below(16'000) < profile.weight(Family::bulk)) return largest_scale;
  std::uint32_t scale = usual_scale;
  while (2 * scale < largest_scale / 2 && random.percent(scale < 200 ? 28 : 48)) scale *= 2;
  return scale;
}

bool writes(const Operation& row) { return row.separates || row.op == Op::value || row.op == Op::reference; }

bool needs_elements(Family family) {
  using enum Family;
  return family == erase || family == find || family == pointer || family == cursor || family == sort ||
         family == reshape || family == derive;
}

// Integers beside words, or strings alone, almost always have a total order.
bool is_plainly_ordered(const Shape& array) {
  if (!array.is_container() || array.size < 4) return true;
  const auto is_string = [](const Members::Member& member) { return member.shape->type == Hint::string; };
  const auto is_plain = [&](const Members::Member& member) {
    const Scalar* literal = member.shape->literal;
    return member.shape->type == Hint::integer ||
           (is_string(member) && literal != nullptr && !literal->text.empty() && literal->text[0] > '9');
  };
  return std::ranges::all_of(array.members->known(), is_plain) ||
         std::ranges::all_of(array.members->known(), is_string);
}

bool may_end_comparison(const Statement& statement, const Guess& guess) {
  if (statement.op != Op::sort && statement.op != Op::asort) return statement.op == Op::zv_gc_threshold;
  return !is_plainly_ordered(guess.at(statement.operands[0].place));
}

// Whether the first step suits what the variable holds.
bool can_enter(const Place& place, const Guess& guess) {
  if (place.steps.empty() || place.name.empty()) return true;
  const Hint type = guess.variable(place.name).type;
  if (place.steps[0].is_property()) return type == Hint::object;
  return type == Hint::array || type == Hint::none || type == Hint::string;
}

Statement renamed(Statement statement, std::string_view from, std::string_view to, Arena& arena) {
  const std::span<Operand> operands = arena.copy(statement.operands);
  for (Operand& operand : operands) {
    if (operand.place.name == from) operand.place.name = to;
  }
  if (statement.target.name == from) statement.target.name = to;
  statement.operands = operands;
  return statement;
}

}  // namespace

Author::Author(const Profile& profile, Arena& arena, Random& random, Guess& guess,
               std::vector<Statement>& output)
    : arena_(arena),
      random_(random),
      guess_(guess),
      output_(output),
      swarm_(profile, random),
      composer_(arena, random, swarm_, guess),
      scale_(draw_scale(profile, random)),
      budget_(base_budget + std::uint64_t{scale_} * (scale_ == largest_scale ? 5 : 3)) {
  output_.clear();
  composer_.set_scale(scale_);
}

void Author::plan_length(std::size_t statements) {
  compared_length_ = random_.one_in(32) ? 0 : statements - std::min(statements, uncompared_tail);
}

bool Author::is_large() const { return scale_ > largest_colliding_scale; }

void Author::open() {
  if (!is_large() && random_.one_in(2)) add(composer_.compose(Op::zv_hash));
  if (scale_ == usual_scale || !swarm_.allows(Family::bulk) ||
      random_.percent(swarm_.profile->weight(Family::heap)))
    return;
  add(composer_.assignment({.name = composer_.operands().focus()}, {.kind = Operand::Kind::array}));
  composer_.operands().pin_focus(true);
  // A fill alone is so regular that a table may need no index for it.
  if (random_.one_in(2)) write_one(Op::value);
  // Sometimes just short of a power of two, so that single inserts cross it.
  const std::int64_t power = std::bit_floor(scale_);
  add(composer_.fill(random_.one_in(3) ? power - random_.between(-2, 4)
                                       : random_.between(power + 3, scale_)));
  // The few passes over it that the program can afford should not all go to plain copies.
  for (int left = is_large() ? 36 : 0; left > 0; --left) {
    const Operation& row = random_.pick(operations());
    if (row.separates && row.op != Op::zv_clear && swarm_.allows(row.family)) write_one(row.op);
  }
  composer_.operands().pin_focus(false);
}

void Author::write(std::size_t count) {
  for (const std::size_t end = output_.size() + count; output_.size() < end && count > 0; --count) {
    restore_focus();
    const Op op = draw_operation();
    const Operation& row = operation(op);
    if (writes(row) && random_.percent(swarm_.sharing)) share_focus();
    if (row.family == Family::failure) {
      write_failure(op);
    } else if (row.family == Family::compare && random_.one_in(6)) {
      write_twins(op);
    } else if (row.family == Family::compare && random_.one_in(5)) {
      write_relative(op);
    } else if (row.family != Family::request && random_.percent(swarm_.bursts)) {
      write_burst(op);
    } else {
      write_one(op);
    }
    if (op == Op::zv_enter && random_.one_in(2)) write_one(Op::zv_global);
    if (writes(row) && random_.percent(swarm_.checks)) check_focus();
  }
}

void Author::keep(const Statement& statement) {
  // One edit can turn all that follows into Errors.
  if (!can_enter(statement.target, guess_) && !random_.one_in(8)) return;
  add(statement);
  const bool has_place = !statement.operands.empty() && statement.operands[0].kind == Operand::Kind::place;
  const Place& used =
      statement.target.steps.empty() && has_place ? statement.operands[0].place : statement.target;
  if (guess_.variable(used.name).is_container()) composer_.operands().set_focus(used.name);
}

// Writes below a scalar only fail, so one that has taken the focus's place does not stay.
void Author::restore_focus() {
  const Place focus{.name = composer_.operands().focus()};
  const Shape& shape = guess_.variable(focus.name);
  if (shape.is_container() || shape.type == Hint::none || random_.one_in(4)) return;
  add(composer_.fresh_container(focus));
}

// An empty array has few states, so it is mostly given something to hold first.
Op Author::draw_operation() {
  const Op op = random_.pick(swarm_.operations);
  const bool is_idle = needs_elements(operation(op).family) && is_focus_empty();
  return is_idle && !random_.one_in(4) ? Op::value : op;
}

bool Author::is_focus_empty() { return guess_.variable(composer_.operands().focus()).size == 0; }

void Author::add(const Statement& statement) {
  if (output_.size() < compared_length_ && may_end_comparison(statement, guess_)) return;
  if (const std::uint64_t cost = cost_of(statement, guess_); cost > free_elements) {
    if (cost > budget_) return;
    budget_ -= cost;
  }
  if (lasting_failure_ && output_.size() >= lift_at_ && output_.size() < compared_length_) lift_failure();
  if (statement.op == Op::zv_memory_limit || statement.op == Op::zv_fail_allocation) note_failure(statement);
  output_.push_back(statement);
  guess_.observe(statement);
}

// A program that cannot allocate does little, and slowly, so a limit or a lasting failure is soon lifted.
void Author::note_failure(const Statement& armed) {
  if (lasting_failure_ == armed.op) lasting_failure_.reset();
  const bool has_all_operands = armed.operands.size() == operation(armed.op).parameters.size();
  if (!has_all_operands || armed.operands.back().scalar.integer == 0) return;
  if (lasting_failure_) lift_failure();
  lasting_failure_ = armed.op;
  lift_at_ = output_.size() + 1 + random_.among({1U, 1U, 2U, 4U});
}

void Author::lift_failure() {
  if (const std::optional<Op> op = std::exchange(lasting_failure_, std::nullopt))
    output_.push_back(composer_.plain(*op, {scalar_operand(integer_scalar(0))}));
}

void Author::write_one(Op op) {
  const Statement statement = composer_.compose(op);
  add(statement);
  if (statement.call_kind == CallKind::construct && statement.store == Store::assign)
    script_new_node(statement);
  // A dump is the only view of how an object's names are understood.
  const bool is_shown =
      op == Op::to_object && statement.store == Store::assign && statement.target.steps.empty();
  if (is_shown && swarm_.allows(Family::dump) && random_.one_in(3))
    add(composer_.plain(Op::var_dump, {place_operand(statement.target)}));
}

void Author::write_burst(Op op) {
  composer_.operands().pin_focus(true);
  const bool is_cheap = op == Op::value || op == Op::unset;
  for (std::uint32_t left = 1 + random_.any_magnitude(is_cheap ? 31 : 7); left > 0; --left) {
    write_one(op);
    if (is_focus_empty()) break;
  }
  composer_.operands().pin_focus(false);
}

void Author::write_failure(Op op) {
  if (random_.one_in(3)) share_focus();
  if (op == Op::zv_fail_allocation && random_.one_in(2)) return sweep_failures();
  add(composer_.compose(op));
  const Op next = random_.pick(swarm_.operations);
  write_one(operation(next).family == Family::failure ? Op::value : next);
}

// A statement that fails changes nothing, so it can be tried with each of its allocations failing in turn.
void Author::sweep_failures() {
  const Op op = random_.pick(swarm_.operations);
  const Statement tried = composer_.compose(operation(op).family == Family::failure ? Op::value : op);
  for (std::int64_t nth = 1, last = random_.between(2, 5); nth <= last; ++nth) {
    add(composer_.plain(Op::zv_fail_allocation, {scalar_operand(integer_scalar(nth))}));
    add(tried);
  }
}

// Two values that share nothing but were built by nearly the same statements take a comparison to their
// depths.
void Author::write_twins(Op comparison) {
  Operands& operands = composer_.operands();
  const std::string_view focus = operands.focus();
  const std::string_view twin = focus == "e" ? "d" : "e";
  const std::size_t start = output_.size();
  operands.pin_focus(true);
  add(composer_.fresh_container({.name = focus}));
  for (std::uint32_t left = random_.below(6); left > 0; --left) {
    write_one(random_.among({Op::value, Op::value, Op::value, Op::reference, Op::unset}));
  }
  operands.pin_focus(false);
  for (std::size_t index = start, end = output_.size(); index < end; ++index) {
    const Statement mirrored = renamed(output_[index], focus, twin, arena_);
    add(index > start && random_.one_in(8) ? composer_.redraw(mirrored) : mirrored);
  }
  add(composer_.plain(comparison, {place_operand({.name = focus}), place_operand({.name = twin})}));
}

// So does a value beside what a few changes have made of it, often in another layout.
void Author::write_relative(Op comparison) {
  Operands& operands = composer_.operands();
  const Operand original = place_operand({.name = operands.focus()});
  const Operand relative = place_operand({.name = operands.focus() == "e" ? "d" : "e"});
  Statement copy = composer_.assignment(relative.place, original);
  copy.op = random_.among({Op::value, Op::value, Op::array_values, Op::array_merge});
  if (!swarm_.allows(Family::derive) || guess_.variable(original.place.name).type != Hint::array)
    copy.op = Op::value;
  add(copy);
  operands.set_focus(relative.place.name);
  operands.pin_focus(true);
  for (std::uint32_t left = random_.below(3); left > 0; --left) {
    const Op op = random_.one_in(2) ? random_.pick(swarm_.operations) : random_.among({Op::value, Op::unset});
    if (writes(operation(op))) write_one(op);
  }
  operands.pin_focus(false);
  add(composer_.plain(comparison, {original, relative}));
  add(composer_.plain(comparison, {relative, original}));
}

void Author::share_focus() {
  const std::string_view focus = composer_.operands().focus();
  const std::string_view other = composer_.operands().container_variable();
  const std::string_view copy = other != focus ? other : focus == "e" ? "d" : "e";
  add(composer_.assignment({.name = copy}, place_operand({.name = focus})));
  if (random_.one_in(2)) return;
  composer_.operands().set_focus(copy);
  // What the original's references pointed at now has one holder fewer.
  if (random_.one_in(3)) add(composer_.plain(Op::unset, {place_operand({.name = focus})}));
}

// The audit sees only the final state, so a wrong order or position must be looked at before it is
// overwritten.
void Author::check_focus() {
  const std::string_view focus = composer_.operands().focus();
  if (guess_.variable(focus).type != Hint::array) return;
  add(composer_.plain(random_.one_in(2) ? Op::key : Op::zv_iterate, {place_operand({.name = focus})}));
}

void Author::script_new_node(const Statement& made) {
  if (made.callee != "Node" || !swarm_.allows(Family::object) || random_.one_in(3)) return;
  Place node = made.target;
  if (!node.steps.empty() && node.steps[0].kind == Step::Kind::append) {
    const Shape& list = guess_.variable(node.name);
    if (!list.is_container()) return;
    const std::span<Step> steps = arena_.copy(node.steps);
    steps[0] = {Step::Kind::key, integer_scalar(wrapping_sum(list.members->next_key, -1))};
    node.steps = steps;
  }
  const auto appends = [](const Step& step) { return step.kind == Step::Kind::append; };
  if (std::ranges::none_of(node.steps, appends)) add(composer_.destructor_for(node));
}

}  // namespace zvfuzz
