// Puts the statements in a function, with the check before, after or around them.
#include "fuzz/export/call_test.hpp"

#include <format>

#include "fuzz/export/library.hpp"
#include "fuzz/export/runnable.hpp"
#include "fuzz/program/parts.hpp"

namespace zvfuzz {
namespace {

class CallPrinter final : public RunnablePrinter {
 public:
  // A plain literal is interned.
  void statement(const Statement& statement) override {
    if (statement.op != Op::zv_intern) return RunnablePrinter::statement(statement);
    Statement plain = statement;
    plain.op = Op::value;
    Printer printer;
    printer.statement(plain);
    text += printer.text;
  }

  void line(const Statement& statement) {
    if (statement.op == Op::zv_end_request) {
      text += "    // A new request starts here. A test has only one, so `zvfuzz repro` shows more.\n";
      return;
    }
    text += "    try { ";
    this->statement(statement);
    text += "; } catch (Throwable $zv_error) { unset($zv_error); }\n";
  }

  // Gives each literal argument a variable, which the check can then look at.
  Statement with_variables(Statement call, Arena& arena) {
    if (call.op != Op::call) return call;
    const std::span<Operand> operands = arena.copy(call.operands);
    for (std::size_t index = 0; index < operands.size(); ++index) {
      Operand& operand = operands[index];
      if (operand.kind == Operand::Kind::place) continue;
      const Place variable{.name = arena.copy(std::format("argument{}", index + 1))};
      line({.store = Store::assign, .target = variable, .operands = {&operand, 1}});
      operand = Operand::of(variable);
    }
    call.operands = operands;
    return call;
  }
};

// What the last statement may rightly change is left out: its target, and an object that it is called on.
std::string watched_variables(std::span<const Statement> earlier, const Statement& last) {
  std::set<std::string> names = Parts(earlier).variable_names();
  names.merge(Parts({&last, 1}).variable_names());
  names.erase(std::string(last.target.name));
  if (last.op != Op::call || last.call_kind == CallKind::method) {
    if (!last.operands.empty()) names.erase(std::string(last.operands[0].place.name));
  }
  std::string list;
  for (const std::string& name : names) list += std::format("{}${} ?? null", list.empty() ? "" : ", ", name);
  return "zv_state([" + list + "])";
}

std::string body(const Program& program, CallCheck check, std::string_view function) {
  if (program.statements.empty()) return {};
  const std::span earlier = std::span(program.statements).first(program.statements.size() - 1);
  Statement last = program.statements.back();
  CallPrinter printer;
  for (const Statement& statement : earlier) printer.line(statement);
  if (check == CallCheck::variables) {
    last = printer.with_variables(last, *program.arena);
    if (last.op == Op::call) last.store = Store::discard;
    const std::string state = watched_variables(earlier, last);
    printer.text += std::format("    $zv_before = {};\n", state);
    printer.line(last);
    printer.text +=
        std::format("    $zv_fillers = zv_reuse_memory();\n    zv_check_state($zv_before, {});\n", state);
  } else if (check == CallCheck::return_type || (check == CallCheck::unfreed && last.op == Op::call)) {
    last.store = Store::assign;
    last.target = {.name = "zv_result"};
    printer.line(last);
    printer.text += "    if (array_key_exists('zv_result', get_defined_vars())) ";
    printer.text += check == CallCheck::unfreed
                        ? "zv_check_unfreed($zv_result);\n"
                        : std::format("zv_check_type($zv_result, {});\n", quote(function));
  } else {
    printer.line(last);
  }
  return std::move(printer.text);
}

}  // namespace

std::string to_call_script(const Program& program, CallCheck check, std::string_view function) {
  const char* const run = check == CallCheck::memory           ? "zv_check_memory('zv_run');"
                          : check == CallCheck::process_memory ? "zv_check_process_memory('zv_run');"
                                                               : "zv_run();\ngc_collect_cycles();";
  const std::string code = std::format(
      "function zv_run()\n{{\n{}}}\n\nerror_reporting(E_ERROR);\nset_time_limit(3);\n{}\necho {};\n",
      body(program, check, function), run, quote(call_test_output));
  // A class that implements an interface exists only once its definition has run.
  return "<?php" + definitions_for(code, call_library()) + "\n" + code;
}

std::string to_call_phpt(const Program& program, CallCheck check, std::string_view function,
                         std::string_view title, bool uses_malloc) {
  const std::size_t scope = function.find("::");
  std::string text = std::format(
      "--TEST--\n{}\n--SKIPIF--\n<?php if (!{}_exists({})) die('skip the extension is not loaded'); ?>\n",
      title, scope == std::string_view::npos ? "function" : "class", quote(function.substr(0, scope)));
  if (uses_malloc) {
    text += "--ENV--\n";
    for (const auto& [name, value] : malloc_environment) text += std::format("{}={}\n", name, value);
  }
  return text + std::format("--INI--\nhard_timeout=1\n--FILE--\n{}?>\n--EXPECTF--\n%A{}",
                            to_call_script(program, check, function), call_test_output);
}

}  // namespace zvfuzz
