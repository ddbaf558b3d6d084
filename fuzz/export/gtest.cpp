// Writes a program as a GoogleTest case, with what the oracle does as its expectations.
#include <algorithm>
#include <format>

#include "fuzz/export/cpp_printer.hpp"
#include "fuzz/export/export.hpp"
#include "fuzz/export/library.hpp"
#include "fuzz/export/report.hpp"
#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/program/names.hpp"
#include "fuzz/program/parts.hpp"
#include "fuzz/program/printer.hpp"
#include "oracle/numbers.hpp"

namespace zvfuzz {
namespace {

// Each allocation up to this one fails in turn, as the test's own do not number as the fuzzer's did.
constexpr std::size_t most_failures = 1000;

std::string expect_text(std::string_view actual, std::string_view expected) {
  constexpr std::size_t longest_spelled = 2000;
  if (expected.size() <= longest_spelled)
    return std::format("EXPECT_EQ({}, {});\n", actual, cpp_string(expected));
  std::uint32_t sum = 0;
  for (const char byte : expected) sum = sum * 31 + static_cast<unsigned char>(byte);
  return std::format("EXPECT_EQ(checksum({}), {}U);\n", actual, sum);
}

std::string expect_result(const Summary& result) {
  const std::string_view text(result.text.data(), std::min<std::size_t>(result.bits, result.text.size()));
  const Cell cell{result.bits, result.type};
  switch (result.type) {
    case Type::null:
      return expect_text("dump(value)", "NULL\n");
    case Type::boolean:
      return expect_text("dump(value)", std::format("bool({})\n", result.bits != 0));
    case Type::integer:
      return expect_text("dump(value)", std::format("int({})\n", cell.integer()));
    case Type::real:
      return expect_text("dump(value)", std::format("float({})\n", oracle::real_to_shortest(cell.real())));
    case Type::string:
      if (text.size() == result.bits) return expect_text("value.as_string().view()", text);
      return std::format("EXPECT_EQ(value.as_string().size(), {}U);\n", result.bits);
    case Type::array:
      return std::format("EXPECT_EQ(value.as_array().size(), {}U);\n", result.bits);
    case Type::object:
      return expect_text("value.as_object().class_entry().name()", text);
    default:
      return {};
  }
}

// The arrays near the start of a variable, as zv_positions takes them.
std::string expect_positions(const Snapshot& heap, Snapshot::Link value, const std::string& code, int depth) {
  value = look_through(heap, value);
  if (!value.cell.is(Type::array)) return {};
  const Snapshot::Block& array = heap.block(value);
  std::string checks = std::format("EXPECT_EQ(pointer_and_next_key({}), Positions({}, {}));\n", code,
                                   array.facts.pointer, cpp_scalar(Scalar::of_integer(array.facts.next_key)));
  for (const Snapshot::Entry& entry : entries_to_probe(heap, array, depth)) {
    const Scalar key = entry.key.cell.is_block() ? Scalar::of_string(heap.block(entry.key).facts.text)
                                                 : Scalar::of_integer(entry.key.cell.integer());
    checks +=
        expect_positions(heap, entry.value, std::format("element({}, {})", code, cpp_scalar(key)), depth - 1);
  }
  return checks;
}

std::string start_request(std::span<const Statement> statements) {
  constexpr std::array colliding{"SameGroup", "SameTag", "AllEqual", "TwoGroups"};
  if (statements.empty() || statements.front().op != Op::zv_hash)
    return "start_request(0, zv::HashMode::Full)";
  const std::span<const Operand> operands = statements.front().operands;
  const auto mode = static_cast<std::size_t>(operands[1].scalar.integer);
  return std::format("start_request({}, zv::HashMode::{})", operands[0].scalar.integer,
                     mode == 0 ? "Full" : colliding[(mode - 1) % colliding.size()]);
}

std::string test_name(std::string_view title) {
  std::string name;
  bool starts_word = true;
  for (const char letter : title) {
    const bool is_kept = continues_name(letter) && letter != '_';
    if (is_kept) name += starts_word && letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
    starts_word = !is_kept;
  }
  return name.empty() ? "Program" : name;
}

class TestWriter {
 public:
  explicit TestWriter(std::span<const Statement> statements)
      : statements_(statements),
        printer_(start_request(statements), std::ranges::any_of(statements, [](const Statement& each) {
                   return operation(each.op).family == Family::failure;
                 })) {}

  TestWriter(const TestWriter&) = delete;
  TestWriter& operator=(const TestWriter&) = delete;
  ~TestWriter() { oracle_.finish(); }

  std::string body() && {
    const std::string contents = final_contents();
    oracle_.start(statements_);
    std::string code = start_request(statements_) + ";\n";
    for (std::size_t index = 0; index < statements_.size(); ++index) code += step(index);
    code += "\naudit_heap();\n";
    if (predictable_) code += contents;
    if (std::ranges::any_of(Parts(statements_).statements, [](const Statement* each) {
          return operation(each->op).family == Family::heap;
        })) {
      code += "for (int block = 0; block < 4; ++block) zv_free({block});\n";
    }
    Observation seen;
    oracle_.drop_roots(seen);
    refuse_if_given_up("the shutdown");
    return code + "end_request();\n" + events(seen, true);
  }

 private:
  void refuse_if_given_up(std::string_view what) const {
    if (!oracle_.gave_up_because().empty()) throw ExportError(what, oracle_.gave_up_because());
  }

  std::string step(std::size_t index) {
    const Statement& statement = statements_[index];
    const std::string what = describe_statement(index + 1, statement);
    if (!oracle_.supports(statement)) throw ExportError(what, not_modelled);
    Observation seen;
    oracle_.execute(statement, seen);
    refuse_if_given_up(what);
    if (seen.outcome == Outcome::skipped || statement.op == Op::zv_hash) return {};
    predictable_ = predictable_ && statement.op != Op::zv_gc_threshold && !oracle_.order_is_open();

    // A literal's value needs no check.
    const bool checks =
        predictable_ && (statement.op != Op::value || statement.operands[0].kind == Operand::Kind::place);
    const std::string inner = printer_.statement(statement, checks ? expect_result(seen.result) : "");
    std::string code = std::format("\n// {}\n", print(statement));
    if (!predictable_ || seen.outcome == Outcome::error) {
      code += std::format("{}throws_error([&] {{\n{}}}){};\n", predictable_ ? "EXPECT_TRUE((" : "",
                          indented(inner), predictable_ ? "))" : "");
    } else {
      code +=
          operation(statement.op).result == Hint::none ? inner : std::format("{{\n{}}}\n", indented(inner));
    }
    return code + events(seen, false);
  }

  // An event that comes too early shows at the next check, and the last check is always made.
  [[nodiscard]] std::string events(const Observation& seen, bool is_last) const {
    std::string code;
    if (!predictable_ || oracle_.order_is_open())
      return is_last ? "state.output = state.destructed = \"\";\n" : "";
    if (!seen.output.empty()) code += expect_text("std::exchange(state.output, {})", seen.output);
    if (seen.destructed.empty() && !is_last) return code;
    return code + expect_text("std::exchange(state.destructed, {})", list_nodes(seen.destructed));
  }

  // A run of its own, as dumping spends the oracle's budget.
  std::string final_contents() {
    oracle_.start(statements_);
    Observation seen;
    for (const Statement& statement : statements_) {
      if (oracle_.supports(statement) && oracle_.gave_up_because().empty()) oracle_.execute(statement, seen);
    }
    Snapshot heap;
    heap.take(oracle_);
    std::span<const Snapshot::Entry> variables;
    for (const Snapshot::Root& root : heap.roots()) {
      if (root.kind == RootKind::variables) variables = heap.entries(heap.block(root.value));
    }
    std::string code =
        std::format("EXPECT_EQ(zv::SymbolTable::active().variables().size(), {}U);\n", variables.size());
    for (const Snapshot::Entry& variable : variables) {
      const std::string_view name = heap.block(variable.key).facts.text;
      const std::string value = std::format("get({})", cpp_string(name));
      const std::string dumped = dump_variable(oracle_, name);
      if (oracle_.gave_up_because().empty()) code += expect_text(std::format("dump({})", value), dumped);
      code += expect_positions(heap, variable.value, value, probe_depth);
    }
    oracle_.finish();
    return code;
  }

  std::span<const Statement> statements_;
  CppPrinter printer_;
  OracleSubject oracle_;
  bool predictable_ = true;
};

}  // namespace

std::string to_gtest(const Program& program, std::string_view title) {
  std::string body = TestWriter(program.statements).body();
  if (std::ranges::contains(program.statements, Op::zv_fail_allocation, &Statement::op)) {
    body =
        std::format("for (std::size_t nth = 1; nth <= {} && !HasFailure(); ++nth) {{\n{}}}\n", most_failures,
                    indented("SCOPED_TRACE(\"failing allocation \" + std::to_string(nth));\n" + body +
                             "if (!std::exchange(state.met_failure, false)) break;\n"));
  }
  const std::string test = std::format("TEST(Zvfuzz, {}) {{\n{}}}\n", test_name(title), indented(body));
  return std::format("{}namespace replay {{\n{}\n{}\n}}  // namespace replay\n", cpp_preamble(),
                     definitions_for(test, cpp_library()), test);
}

}  // namespace zvfuzz
