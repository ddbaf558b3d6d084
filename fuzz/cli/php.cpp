// The host's self-test, and the confirmation of a finding in a plain script.
#include "fuzz/cli/php.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/php_host.hpp"
#include "fuzz/export/experiment.hpp"
#include "fuzz/export/export.hpp"
#include "fuzz/php/environment.hpp"
#include "fuzz/program/codec.hpp"
#include "fuzz/program/parts.hpp"

namespace zvfuzz {
namespace {

constexpr auto subject_sources = std::to_array<std::string_view>({
    "fuzz/php/module.cpp",
    "fuzz/php/subject_host.cpp",
    "fuzz/subjects/zend/engine.cpp",
    "fuzz/subjects/zend/functions.cpp",
    "fuzz/subjects/zend/shapes.cpp",
    "fuzz/subjects/zend/subject.cpp",
    "fuzz/subjects/zend/values.cpp",
    "fuzz/subjects/zend/variables.cpp",
});

// Most ways in which the host can be broken look like a clean run.
void self_test(const fs::path& launcher) {
  const Operand list = Operand::of(Place{.name = "a"});
  const std::array fill{list, Operand::of(Scalar::of_integer(2)), Operand::of(Scalar::of_integer(0)),
                        Operand::of(Scalar::of_integer(1))};
  const std::array<Statement, 2> program{
      {{.op = Op::zv_fill, .operands = fill}, {.op = Op::array_pop, .operands = {&list, 1}}}};
  const fs::path corpus = launcher.parent_path() / "self-test";
  const Descriptor turn = lock_folder(launcher.parent_path());
  make_folder(corpus);
  write_file(corpus / "input", encode(program));

  const auto expect = [&](std::string_view what, const std::string& plant, std::string_view sign) {
    Command command{launcher,
                    {"-runs=0", "-exact_artifact_path=/dev/null", plant.empty() ? corpus : corpus / "input"}};
    command.environment["ASAN_OPTIONS"] = "symbolize=0";
    if (!plant.empty()) command.environment[plant_variable] = plant;
    const Completed ran = run_to_end(command);
    if (ran.output.contains(sign) && (ran.status == 0) == plant.empty()) return;
    const bool has_own_asan = ran.output.contains("incompatible ASan runtimes");
    throw std::runtime_error(
        std::format("the PHP host failed its self-test: {}{}\n{}", what,
                    has_own_asan ? "; build a PHP that has ASan with Clang 22 and -shared-libasan" : "",
                    last_lines(ran.output)));
  };
  expect("no feedback arrives", "", " ft: ");
  expect("a planted leak goes unseen", "leak", "zvfuzz: leak");
  expect("a planted use after free goes unseen", "use-after-free", "AddressSanitizer: use-after-poison");
}

// The subject does these with Zend's C API, and a script can only imitate them.
bool needs_c_api(const Program& program) {
  constexpr std::array ops{Op::zv_add,     Op::zv_clear,  Op::zv_reserve, Op::zv_compact,
                           Op::zv_iterate, Op::zv_intern, Op::zv_addref,  Op::zv_release};
  return std::ranges::any_of(Parts(program.statements).statements,
                             [&](const Statement* each) { return std::ranges::contains(ops, each->op); });
}

std::string confirm(const PhpInstallation& php, const Program& program, const fs::path& folder) {
  try {
    // For program.phpt, run-tests.php would overwrite and then delete the saved program.php.
    write_file(folder / "test.phpt", to_phpt(program, "PHP " + php.version + " departs from the model"));
  } catch (const ExportError& error) {
    return std::format("not tried as a plain script: {}", error.what());
  }
  const Experiment experiment = make_experiment(program);
  const fs::path script = folder / "experiment";
  write_file(script, experiment.code);
  Command command{php.php, {"-n", "-d", "max_execution_time=10", "-f", script}};
  const bool shows = run_to_end(command).output != experiment.expected;
  command.environment = {spoiling_environment.begin(), spoiling_environment.end()};
  const bool shows_with_malloc = !shows && run_to_end(command).output != experiment.expected;
  fs::remove(script);

  if (shows || shows_with_malloc) {
    return std::format("confirmed in a plain script: test.phpt fails on {}{}", php.version,
                       shows ? "" : " with " + spoiling_settings());
  }
  return needs_c_api(program) ? "reachable only through the C API: test.phpt passes"
                              : "seen only through the C API, by the audit: test.phpt passes";
}

}  // namespace

Engine php_engine(const EngineOptions& options) {
  const PhpInstallation php = find_php(options.php);
  Engine engine{
      .executable = build_host(php, "zend", subject_sources),
      .folder = "php-" + php.version,
      .flags = std::format("--php {} {}", shell_word(options.php), options.no_known ? "--no-known " : ""),
      // The other two are about the heap and failing allocations, which Zend does not offer.
      .default_targets = {"table", "refcount", "string", "iterate", "object", "request", "all"},
      .has_edge_coverage = false,
      .confirm = [php](const Program& shrunk, const fs::path& folder) {
        return confirm(php, shrunk, folder);
      }};
  self_test(engine.executable);
  if (options.no_known) engine.environment[no_known_variable] = "1";
  return engine;
}

}  // namespace zvfuzz
