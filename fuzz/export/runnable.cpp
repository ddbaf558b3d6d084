// Where runnable PHP differs from the text form.
#include "fuzz/export/runnable.hpp"

#include <cmath>
#include <utility>

#include "fuzz/program/fixtures.hpp"

namespace zvfuzz {
namespace {

// Whether the compiler would make the array, once its strings and inner arrays are made at run time.
bool is_constant(std::span<const Element> elements) {
  return !elements.empty() && std::ranges::all_of(elements, [](const Element& element) {
    return element.value.kind == Operand::Kind::scalar && element.value.scalar.kind != Scalar::Kind::string;
  });
}

// Whether its variable is fetched for writing.
bool is_changed(const Place& place, const Statement& statement) {
  if (&place == &statement.target) return true;
  for (std::size_t i = 0; i < statement.operands.size(); ++i) {
    if (&place != &statement.operands[i].place) continue;
    const Role role = operation(statement.op).parameter(i).role;
    return role == Role::write_place || (role == Role::unset_place && !place.steps.empty());
  }
  return false;
}

bool may_make_node(const Statement& statement) {
  return statement.op == Op::clone ||
         (statement.op == Op::call && statement.call_kind == CallKind::construct);
}

}  // namespace

bool has_no_effect_in_php(Op op) {
  const Family family = operation(op).family;
  return op == Op::zv_hash || op == Op::zv_gc_threshold || family == Family::failure ||
         (family == Family::heap && op != Op::zv_calloc && op != Op::zv_strdup);
}

void RunnablePrinter::guarded(const Statement& statement, std::string_view on_error) {
  if (has_no_effect_in_php(statement.op)) {
    text.append("/* ").append(print(statement)).append(" has no effect in PHP */");
    return;
  }
  if (orders_ids && may_make_node(statement)) text += "zv_use_up_old_ids(); ";
  text += "try { ";
  this->statement(statement);
  text.append("; } catch (Error $").append(error_variable).append(") { ").append(on_error);
  text += on_error.empty() ? "}" : " }";
}

void RunnablePrinter::statement(const Statement& statement) {
  current_ = &statement;
  if (statement.op != Op::zv_global || in_script_) return Printer::statement(statement);
  text += "global ${zv_writable_name(zv_as_string";
  arguments(statement.operands);
  text += ")}";
}

void RunnablePrinter::expression(const Statement& statement) {
  const bool wraps = !result_function.empty() && !in_script_ && statement.op != Op::reference &&
                     operation(statement.op).result != Hint::none;
  if (wraps) text.append(result_function).append("(");
  // The library is searched for names as it spells them.
  Statement spelled = statement;
  if (const Callable* fixture = statement.op == Op::call ? find_fixture(statement) : nullptr) {
    spelled.callee = fixture->name;
  }
  Printer::expression(spelled);
  if (wraps) text += ')';
}

void RunnablePrinter::operand(const Operand& operand) {
  if (operand.kind == Operand::Kind::script) return script(operand.script);
  if (is_constant(operand.elements)) wraps_next_scalar_ = true;
  Printer::operand(operand);
}

void RunnablePrinter::scalar(const Scalar& scalar) {
  // PHP 8.5 would warn of a NAN as it compiles, before warnings are off.
  const bool is_nan = scalar.kind == Scalar::Kind::real && std::isnan(scalar.real);
  const bool wraps =
      std::exchange(wraps_next_scalar_, false) || scalar.kind == Scalar::Kind::string || is_nan;
  if (wraps) text += "zv_fresh(";
  Printer::scalar(scalar);
  if (wraps) text += ')';
}

void RunnablePrinter::script(std::span<const Statement> statements) {
  in_script_ = true;
  text += "function () {\n";
  for (const Statement& each : statements) {
    text += "    ";
    guarded(each, "");
    text += '\n';
  }
  text += '}';
  in_script_ = false;
}

// `global` would make a reference of the variable, and could not unset or rebind it.
void RunnablePrinter::place(const Place& place) {
  if (!in_script_ || place.name == "this") return Printer::place(place);
  text += "$GLOBALS[";
  if (place.name_source == nullptr) {
    text += quote(place.name);
  } else {
    const bool changed = is_changed(place, *current_);
    text += changed ? "zv_writable_name(" : "(string) ";
    this->place(*place.name_source);
    if (changed) text += ')';
  }
  text += ']';
  const bool is_written = is_changed(place, *current_) && current_->op != Op::unset;
  for (const Step& step : place.steps) {
    if (is_written && step.kind == Step::Kind::variable_key && step.scalar.text == place.name) {
      text.append("[zv_own_key($GLOBALS[").append(quote(place.name)).append("])]");
    } else {
      steps({&step, 1});
    }
  }
}

}  // namespace zvfuzz
