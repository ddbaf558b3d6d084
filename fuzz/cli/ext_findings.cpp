// Symbolises sites, and chooses and tries the check that shows a finding.
#include "fuzz/cli/ext_findings.hpp"

#include <format>
#include <sstream>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/stopwatch.hpp"
#include "fuzz/export/call_test.hpp"

namespace zvfuzz {
namespace {

constexpr std::string_view extension_mark = "// zvfuzz extension: ";
constexpr std::string_view with_mark = "// zvfuzz with: ";
constexpr std::string_view php_mark = "// zvfuzz php: ";

std::string short_path(const fs::path& file) {
  const fs::path relative = file.lexically_normal().lexically_proximate(fs::current_path());
  return *relative.begin() == ".." ? file.lexically_normal() : relative;
}

// The symbolizer answers with a line for each frame, inlined ones first: `name at file:line:column`.
std::string code_site(const Extension& extension, std::istream& answer) {
  std::string found;
  for (std::string line; std::getline(answer, line) && !line.empty();) {
    const std::size_t at = line.rfind(" at ", line.find('/'));
    if (at == std::string::npos || !found.empty()) continue;
    const std::string place = line.substr(at + 4, line.rfind(':') - at - 4);
    const bool is_phps =
        place.starts_with(extension.php.include_folder.string()) || place.starts_with("/usr/include/");
    if (!is_phps && !place.ends_with(":0")) found = short_path(extension.binary.source / place);
  }
  return found;
}

// The answer is a variable's name, its extent, and where it is declared.
std::string data_site(const Extension& extension, std::istream& answer) {
  std::vector<std::string> lines;
  for (std::string line; std::getline(answer, line) && !line.empty();) lines.push_back(line);
  if (lines.empty() || lines[0] == "??") return {};
  const bool has_place = lines.size() > 2 && !lines[2].starts_with("??");
  return lines[0] + (has_place ? ", " + short_path(extension.binary.source / lines[2]) : "");
}

CallCheck check_for(const Finding& finding) {
  if (finding.topic == calls::topic::return_type) return CallCheck::return_type;
  if (finding.topic == calls::topic::persistent) return CallCheck::process_memory;
  if (finding.kind == Kind::leak || finding.topic == calls::topic::extra_addref) return CallCheck::memory;
  if (finding.kind == Kind::use_after_free || finding.topic == calls::topic::borrowed)
    return CallCheck::unfreed;
  const bool shows_in_variables = finding.kind == Kind::refcount || finding.topic == calls::topic::argument ||
                                  finding.topic == calls::topic::release;
  return shows_in_variables ? CallCheck::variables : CallCheck::finishes;
}

// How a script fails, or nothing if it passes.
std::optional<std::string> failure_of(const Command& command) {
  constexpr double patience_seconds = 20;
  Child child(command);
  std::string output;
  for (const Stopwatch waiting; child.read_output(output);) {
    if (interrupted() || waiting.seconds() > patience_seconds) return std::nullopt;
  }
  if (child.wait() == 0 && output.ends_with(call_test_output)) return std::nullopt;
  const auto says = [&](const std::string& error) { return output.contains("AddressSanitizer: " + error); };
  const bool needs_asan = says("") && !says("SEGV") && !says("stack-overflow");
  return needs_asan ? "fails under ASan; without it, try run-tests.php -m" : "fails in plain PHP too";
}

}  // namespace

std::vector<Row> source_rows(const Extension& extension, const Finding& finding) {
  if (finding.sites.empty() || interrupted()) return {};
  const fs::path& binary = extension.binary.library.empty() ? extension.php.php : extension.binary.library;
  Command command{ZVFUZZ_SYMBOLIZER, {"--pretty-print", "--no-debuginfod", "--obj=" + binary.string()}};
  for (const Site& site : finding.sites)
    command.arguments.push_back(std::format("{} {:#x}", site.is_data ? "DATA" : "CODE", site.offset));
  std::istringstream answers(run_to_end(command).output);
  std::vector<Row> rows;
  for (const Site& site : finding.sites) {
    const std::string text = site.is_data ? data_site(extension, answers) : code_site(extension, answers);
    if (!text.empty() && (rows.empty() || rows.back().label != site.label))
      rows.push_back({site.label, text});
  }
  return rows;
}

Failure without_bystanders(Replay& replay, Failure failure) {
  const Finding& finding = failure.finding;
  const auto calls_culprit = [&](const Statement& statement) {
    const std::string name(statement.callee);
    if (statement.call_kind == CallKind::method) return finding.function.ends_with("::" + name);
    return finding.function == (statement.call_kind == CallKind::construct ? name + "::__construct" : name);
  };
  while (calls::slip_of(finding) == calls::no_slip && finding.kind != Kind::hang) {
    Program program = failure.prefix();
    const auto last = std::find_if(program.statements.rbegin(), program.statements.rend(), calls_culprit);
    if (last == program.statements.rend() || last == program.statements.rbegin()) break;
    program.statements.erase(std::next(last).base());
    std::optional<Failure> next = as_failure(program, replay.diagnose(program));
    if (!next || next->finding.kind != finding.kind || next->finding.topic != finding.topic) break;
    failure = std::move(*next);
  }
  return failure;
}

bool is_phps_own(Replay& replay, const Failure& failure) {
  static constexpr Operand null{};
  Program program = failure.prefix();
  for (Statement& statement : program.statements) {
    const bool is_fixture = statement.callee.starts_with("zv_") || statement.callee.starts_with("Zv") ||
                            statement.callee == "stdClass";
    if (statement.op != Op::call || is_fixture) continue;
    statement = {.store = statement.store, .target = statement.target, .operands = {&null, 1}};
  }
  const std::optional<Finding> finding = replay.run(program).result.finding;
  return finding && finding->function == calls::php_itself && finding->kind == failure.finding.kind;
}

std::string culprit_in(std::string_view log) {
  const std::size_t at = log.rfind(calls::culprit_prefix);
  if (at == std::string_view::npos) return {};
  log.remove_prefix(at + calls::culprit_prefix.size());
  return std::string(log.substr(0, log.find('\n')));
}

CallTest test_for(const Extension& extension, const Failure& failure) {
  const Finding& finding = failure.finding;
  const CallCheck check = check_for(finding);
  const auto test = [&](bool uses_malloc, std::string outcome) {
    return CallTest{to_call_phpt(failure.prefix(), check, finding.function, failure.signature(), uses_malloc),
                    std::move(outcome)};
  };
  if (finding.kind == Kind::hang || interrupted()) return test(false, "");
  if (finding.topic == calls::topic::kept) return test(false, "a test has one request, so it may pass");

  const TemporaryFolder folder;
  const fs::path script = folder.path() / "script";
  write_file(script, to_call_script(failure.prefix(), check, finding.function));
  for (const auto allocator :
       {Extension::Allocator::zend, Extension::Allocator::malloc, Extension::Allocator::asan}) {
    const bool uses_malloc = allocator != Extension::Allocator::zend;
    // Only Zend's allocator counts the memory in use.
    if (uses_malloc && check == CallCheck::memory) break;
    if (const auto how = failure_of(extension.plain(script, allocator))) return test(uses_malloc, *how);
  }
  return test(check != CallCheck::memory, "passes in plain PHP: it takes the audit to see this");
}

std::string origin_note(const Extension& extension) {
  const auto line = [](std::string_view mark, const std::string& name) {
    const bool is_path =
        name.find_first_of("/.") != std::string::npos || fs::exists(fs::path(name) / "config.m4");
    const std::string text = is_path ? fs::absolute(name).lexically_normal().string() : name;
    // Any of these would end the comment.
    const bool stays_text = text.find_first_of("\r\n") == std::string::npos && !text.contains("?>");
    return stays_text ? std::format("{}{}\n", mark, text) : "";
  };
  std::string note = line(extension_mark, extension.options.extension.name);
  for (const std::string& other : extension.options.extension.with) note += line(with_mark, other);
  return extension.options.php.empty() ? note : note + line(php_mark, extension.php.config);
}

EngineOptions with_origin(EngineOptions options, const fs::path& file) {
  if (!options.extension.name.empty() || !options.fault.empty() || !options.table.empty() ||
      !options.build.empty())
    return options;
  const fs::path program = file.extension() == ".php" ? file : file.parent_path() / "program.php";
  if (std::error_code absent; !fs::is_regular_file(program, absent)) return options;
  std::istringstream lines(read_file(program));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.starts_with(extension_mark)) options.extension.name = line.substr(extension_mark.size());
    if (line.starts_with(with_mark)) options.extension.with.push_back(line.substr(with_mark.size()));
    // A file that someone sent must not get to name just any program.
    const bool names_php =
        line.starts_with(php_mark) && fs::path(line).filename().string().starts_with("php-config");
    if (names_php && options.php.empty()) options.php = line.substr(php_mark.size());
  }
  return options;
}

}  // namespace zvfuzz
