// A path becomes nested calls, one for each step, chosen by what is done at its end.
#include "fuzz/export/cpp_printer.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <vector>

#include "fuzz/program/fixtures.hpp"
#include "fuzz/program/printer.hpp"

namespace zvfuzz {
namespace {

// The functions that find a variable and take a step, for one purpose.
struct Walk {
  std::string_view variable;
  std::string_view element;
  std::string_view property;
  std::string_view extra{};
};
constexpr Walk reading{"get", "element", "property"};
constexpr Walk testing{"get", "element", "property", ", true"};
constexpr Walk writing{"variable", "element_slot", "property_slot"};
constexpr Walk binding{"variable", "element_slot", "bindable_slot"};
constexpr Walk unsetting{"found_variable", "found_element", "found_property"};

std::string path(const Place& place, std::size_t steps, const Walk& walk, std::string_view early_name = {});

std::string read(const Place& place) { return path(place, place.steps.size(), reading); }

std::string name_of(const Place& place, std::string_view early_name = {}) {
  if (place.name_source == nullptr) return cpp_string(place.name);
  return std::format("zv::to_string({})", early_name.empty() ? read(*place.name_source) : early_name);
}

std::string key_of(const Step& step) {
  if (step.kind == Step::Kind::key || step.kind == Step::Kind::property) return cpp_scalar(step.scalar);
  return step.scalar.text == "this" ? "self" : std::format("key_in({})", cpp_string(step.scalar.text));
}

std::string take_step(std::string_view container, const Step& step, const Walk& walk) {
  if (step.kind == Step::Kind::append) return std::format("appended_slot({})", container);
  return std::format("{}({}, {}{})", step.is_property() ? walk.property : walk.element, container,
                     key_of(step), walk.extra);
}

std::string path(const Place& place, std::size_t steps, const Walk& walk, std::string_view early_name) {
  const bool only_tests = &walk == &testing && place.steps.empty();
  const bool may_read_this = place.name_source != nullptr && walk.variable == reading.variable && !only_tests;
  std::string code = place.name == "this" ? "self"
                                          : std::format("{}({})", may_read_this ? "get_named" : walk.variable,
                                                        name_of(place, early_name));
  for (const Step& step : place.steps.first(steps)) code = take_step(code, step, walk);
  return code;
}

std::string reference_to(const Place& place) {
  return path(place, place.steps.size(), writing) + ".make_reference()";
}

std::string operand(const Operand& node) {
  if (node.kind == Operand::Kind::place) return read(node.place);
  if (node.kind == Operand::Kind::scalar) return cpp_scalar(node.scalar);
  std::vector<std::string> items;
  for (const Element& element : node.elements) {
    const std::string value = operand(element.value);
    items.push_back(element.has_key ? std::format("{{{}, {}}}", cpp_scalar(element.key), value) : value);
  }
  return std::format("array_of({{{:n:s}}})", items);
}

std::string arguments(const Statement& statement) {
  std::vector<std::string> values;
  for (const Operand& each : statement.operands) {
    const bool by_reference = operation(statement.op).parameter(values.size()).role == Role::write_place;
    values.push_back(by_reference ? reference_to(each.place) : operand(each));
  }
  return std::format("{{{:n:s}}}", values);
}

// `verb_element(container, key)` or `verb_property(container, name)`.
std::string last_step(std::string_view verb, const Place& place, const Walk& walk) {
  const Step& last = place.steps.back();
  return std::format("{}_{}({}, {})", verb, last.is_property() ? "property" : "element",
                     path(place, place.steps.size() - 1, walk), key_of(last));
}

std::string class_entry(std::string_view name) {
  std::string call = std::format("class_{}()", name);
  for (char& letter : call)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return call;
}

std::string call(const Statement& statement) {
  const std::string_view name = find_fixture(statement)->name;
  const std::size_t colons = name.find("::");
  switch (statement.call_kind) {
    case CallKind::function:
      return std::format("{}({})", name, arguments(statement));
    case CallKind::construct:
      return std::format("construct({}, {})", class_entry(name), arguments(statement));
    case CallKind::method:
      return std::format("call_method({}, {})", cpp_string(name), arguments(statement));
    default:
      return std::format("zv::call_static({}, {}, Arguments{})", class_entry(name.substr(0, colons)),
                         cpp_string(name.substr(colons + 2)), arguments(statement));
  }
}

std::string infix(const Statement& statement) {
  const std::string left = operand(statement.operands[0]);
  const std::string right = operand(statement.operands[1]);
  if (statement.op == Op::concat)
    return std::format("zv::String::concat(zv::to_string({}), zv::to_string({}))", left, right);
  const Op op = statement.op;
  return std::format("zv::{}({}, {})",
                     op == Op::add       ? "add"
                     : op == Op::equal   ? "equal"
                     : op == Op::compare ? "compare"
                                         : "identical",
                     left, right);
}

std::string store(const Statement& statement, std::string_view early_name, std::string_view value) {
  const Place& target = statement.target;
  if (statement.op == Op::reference)
    return std::format("{} = {}", path(target, target.steps.size(), binding, early_name), value);
  const bool assigns = statement.store == Store::assign;
  if (target.steps.empty()) {
    const std::string slot = path(target, target.steps.size(), writing, early_name);
    return assigns ? std::format("{}.assign({})", slot, value) : std::format("append_text({}, value)", slot);
  }
  const Step& last = target.steps.back();
  const std::string container = path(target, target.steps.size() - 1, writing, early_name);
  if (!assigns && !last.is_property()) {
    const std::string array = std::format("refuse_if_object({}, value)", container);
    return std::format("append_text({}, value)", take_step(array, last, writing));
  }
  if (last.kind == Step::Kind::append) return std::format("append({}, {})", container, value);
  const std::string_view verb = !last.is_property() ? "set_element"
                                : assigns           ? "set_property"
                                                    : "append_text_to_property";
  return std::format("{}({}, {}, {})", verb, container, key_of(last), value);
}

// Walking a path again would append again.
bool appends(std::span<const Step> steps) {
  return std::ranges::contains(steps, Step::Kind::append, &Step::kind);
}

}  // namespace

std::string cpp_string(std::string_view bytes) {
  std::string literal = "\"";
  for (const char byte : bytes) {
    if (byte == '\n') {
      literal += "\\n";
    } else if (byte < ' ' || byte > '~') {
      literal += std::format("\\{:03o}", static_cast<unsigned char>(byte));
    } else {
      if (byte == '"' || byte == '\\' || (byte == '?' && literal.back() == '?')) literal += '\\';
      literal += byte;
    }
  }
  return literal + (bytes.contains('\0') ? "\"sv" : "\"");
}

std::string cpp_scalar(const Scalar& scalar) {
  if (scalar.kind == Scalar::Kind::null) return "nullptr";
  if (scalar.kind == Scalar::Kind::string) return cpp_string(scalar.text);
  std::string php = print(scalar);
  if (php == "PHP_INT_MIN" || php == "PHP_INT_MAX") return "INT64" + php.substr(php.rfind('_'));
  if (php == "NAN") return "std::numeric_limits<double>::quiet_NaN()";
  if (php.ends_with("INF")) return php.substr(0, php.size() - 3) + "std::numeric_limits<double>::infinity()";
  return php;
}

std::string indented(std::string_view lines) {
  std::string text;
  for (const char letter : lines) {
    if (text.empty() || text.back() == '\n') text += letter == '\n' ? "" : "  ";
    text += letter;
  }
  return text;
}

std::string CppPrinter::statement(const Statement& statement, std::string_view checks) const {
  const bool repeats = statement.op != Op::reference || !appends(statement.operands[0].place.steps);
  if (operation(statement.op).result == Hint::none) {
    const bool on_engine =
        operation(statement.op).family == Family::failure || statement.op == Op::zv_end_request;
    return (on_engine ? expression(statement) : guarded(expression(statement), repeats)) + ";\n";
  }
  std::string code;
  const Place* source = statement.target.name_source;
  // PHP reads such a name before the right-hand side.
  const bool early = source != nullptr && (source->name_source != nullptr || !source->steps.empty());
  if (early) code = std::format("const Value name = {};\n", guarded(read(*source), true));
  // Making a Value of a string literal allocates too.
  const std::string result =
      retries_ ? std::format("Value({})", expression(statement)) : expression(statement);
  code += std::format("Value value = {};\n{}", guarded(result, repeats), checks);
  if (statement.store == Store::discard) return code;

  std::span<const Step> walked = statement.target.steps;
  if (!walked.empty() && statement.store == Store::assign) walked = walked.first(walked.size() - 1);
  const bool keeps_value = retries_ || holds_bound_reference(statement);
  return code +
         guarded(store(statement, early ? "name" : "", keeps_value ? "value" : "std::move(value)"),
                 !appends(walked)) +
         ";\n";
}

std::string CppPrinter::guarded(const std::string& expression, bool can_repeat) const {
  if (!retries_) return expression;
  return std::format("{}([&] {{ return {}; }})", can_repeat ? "retried" : "without_failures", expression);
}

std::string CppPrinter::expression(const Statement& statement) const {
  const Operation& row = operation(statement.op);
  const Operand& first = statement.operands.empty() ? Operand{} : statement.operands.front();
  switch (statement.op) {
    case Op::value:
      return operand(first);
    case Op::reference:
      return reference_to(first.place);
    case Op::clone:
      return std::format("numbered(object_in({}).clone())", operand(first));
    case Op::call:
      return call(statement);
    case Op::isset:
      return first.place.steps.empty() ? std::format("!{}.is_null()", path(first.place, 0, testing))
                                       : last_step("has", first.place, testing);
    case Op::unset:
      if (first.place.steps.empty())
        return std::format("zv::SymbolTable::active().unset({})", name_of(first.place));
      return last_step("unset", first.place, unsetting);
    case Op::zv_on_destruct:
      return std::format("zv_on_destruct({}, {})", operand(first), script(statement.operands[1].script));
    case Op::zv_fail_allocation:
      return first.scalar.integer == 0 ? "state.countdown = 0" : "state.countdown = nth";
    case Op::zv_end_request:
      return "end_request();\n" + start_request_;
    default:
      if (row.syntax == Syntax::cast) return std::format("zv::to_{}({})", row.spelling, operand(first));
      if (row.syntax == Syntax::infix) return infix(statement);
      return std::format("{}{}({})", row.spelling.starts_with("zv_") ? "" : "php_", row.spelling,
                         arguments(statement));
  }
}

std::string CppPrinter::script(std::span<const Statement> statements) const {
  std::string code;
  for (const Statement& each : statements)
    code += std::format("throws_error([&] {{\n{}}});\n", indented(statement(each, "")));
  return std::format("[]([[maybe_unused]] Value self) {{\n{}}}", indented(code));
}

}  // namespace zvfuzz
