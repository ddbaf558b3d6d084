// Checks the oracle, and the stepper that it shares with the runtime, against plain scripts in the real php.
// ZVFUZZ_PROGRAMS says how many programs to generate.
#include <algorithm>
#include <format>
#include <map>
#include <print>
#include <regex>

#include "fuzz/export/experiment.hpp"
#include "fuzz/harness/oracle_subject.hpp"
#include "fuzz/known/matcher.hpp"
#include "fuzz/program/parts.hpp"
#include "tests/php/php_test.hpp"
#include "tests/program/text_support.hpp"

namespace zvfuzz {
namespace {

// A script can only imitate these, with another layout than Zend's C API gives, so the subject could not
// explain what PHP does next. The subject checks them itself.
bool sets_layout(const Statement& statement) {
  constexpr std::array ops{Op::zv_clear, Op::zv_reserve, Op::zv_compact, Op::zv_intern};
  return std::ranges::any_of(Parts({&statement, 1}).statements,
                             [&](const Statement* each) { return std::ranges::contains(ops, each->op); });
}

Program plain_program(std::uint64_t seed) {
  Program program = generated(seed);
  std::erase_if(program.statements, sets_layout);
  return program;
}

// These need not show in the Zend subject, which compares no dumps, and shares inline caches between
// statements. Each has what it does to the first line that differs.
constexpr auto seen_only_in_scripts = std::to_array<std::pair<const char*, const char*>>({
    {"assigned-value-outlives-destructor", ", destructs "},
    {"loop-writes-to-copy", R"(^ +(&|\*RECURSION))"},
    {"merge-returns-argument", R"(^ +(&|\*RECURSION))"},
    {"values-returns-argument", R"(^ +(&|\*RECURSION))"},
});

std::optional<std::size_t> first_to_meet(const Difference& difference, const Program& program) {
  OracleSubject oracle;
  Matcher matcher(difference.first, {&difference, 1});
  matcher.follow(oracle);
  oracle.start(program.statements);
  std::size_t index = 0;
  for (; index < program.statements.size() && oracle.gave_up_because().empty(); ++index) {
    Observation seen;
    matcher.next_statement();
    oracle.execute(program.statements[index], seen);
    if (matcher.may_show()) break;
  }
  const bool has_met = matcher.may_show();
  oracle.finish();
  return has_met ? std::optional(index) : std::nullopt;
}

// The first line that differs, on each side.
std::array<std::string, 2> first_difference(const std::string& expected, const std::string& actual) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(expected, actual).in1 - expected.begin());
  const std::size_t start = expected.substr(0, same).rfind('\n') + 1;
  const auto line = [&](const std::string& text) {
    return text.substr(start, text.find('\n', start) - start);
  };
  return {line(expected), line(actual)};
}

class Conformance : public PhpTest {
 protected:
  using Programs = std::map<std::uint64_t, Program>;  // by seed

  // Dumping every variable after every statement shows more, but could itself hide a difference.
  static Experiment experiment_for(std::uint64_t seed, const Program& program) {
    return make_experiment(program, seed % 4 == 0);
  }

  void drop_agreeing(Programs& programs) {
    std::vector<Experiment> experiments;
    for (const auto& [seed, program] : programs) experiments.push_back(experiment_for(seed, program));
    write("batch", batch_script(experiments));
    std::vector<std::string> outputs = split_batch_output(expect_status(0, R"("$PHP" -n batch)").out);
    EXPECT_EQ(outputs.size(), experiments.size());
    outputs.resize(experiments.size());
    auto program = programs.begin();
    for (std::size_t i = 0; i < experiments.size(); ++i) {
      const bool agrees = outputs[i] == experiments[i].expected;
      if (agrees) statements_ += experiments[i].statements;
      if (!agrees) lines_[program->first] = first_difference(experiments[i].expected, outputs[i]);
      program = agrees ? programs.erase(program) : std::next(program);
    }
  }

  // Where a program departs from the oracle, the Zend subject must name a listed difference. The statements
  // before that one must then agree.
  void explain(Programs departing) {
    departing_ = departing.size();
    while (!departing.empty()) {
      cut_before_differences(departing);
      drop_agreeing(departing);
    }
  }

  void print_summary(std::size_t count) {
    std::println(
        "PHP {}: {} of {} programs agree throughout, and {} up to a listed difference; {} statements agree",
        php_version(), count - departing_, count, departing_ - unexplained_, statements_);
    for (const auto& [name, times] : met_) std::println("{:>8}  {}", times, name);
  }

  std::size_t departing_ = 0;
  std::size_t statements_ = 0;

 private:
  void cut_before_differences(Programs& programs) {
    std::filesystem::remove_all(here() / "departing");
    for (const auto& [seed, program] : programs)
      write(std::format("departing/{}.php", seed), print(program.statements));
    const std::string notes = sh(R"(zvfuzz repro --php "$PHP" departing)").err;
    const std::regex note(R"((\d+)\.php:(\d+):\d+: meets the known difference ([a-z-]+))");
    Programs cut;
    for (std::sregex_iterator match(notes.begin(), notes.end(), note), end; match != end; ++match) {
      Program& program = cut.insert(programs.extract(std::stoull((*match)[1]))).position->second;
      // Line 1 is the opening tag.
      program.statements.resize(std::stoul((*match)[2]) - 2);
      ++met_[(*match)[3]];
    }
    for (auto& [seed, program] : programs) {
      if (cut_before_script_difference(seed, program)) {
        cut.emplace(seed, std::move(program));
      } else {
        report_unexplained(seed, program);
      }
    }
    programs = std::move(cut);
  }

  bool cut_before_script_difference(std::uint64_t seed, Program& program) {
    for (const auto& [name, sign] : seen_only_in_scripts) {
      const std::regex pattern(sign);
      if (std::ranges::none_of(lines_[seed],
                               [&](const std::string& line) { return std::regex_search(line, pattern); }))
        continue;
      if (const std::optional<std::size_t> index = first_to_meet(*find_difference(name), program)) {
        program.statements.resize(*index);
        ++met_[name];
        return true;
      }
    }
    return false;
  }

  void report_unexplained(std::uint64_t seed, const Program& program) {
    ++unexplained_;
    const Experiment experiment = experiment_for(seed, program);
    const std::string name = std::format("unexplained/{}", seed);
    write(name + ".php", print(program.statements));
    write(name + ".script", experiment.code);
    write(name + ".expected", experiment.expected);
    ADD_FAILURE() << "no listed difference explains " << (here() / name).string() << ".php:\n"
                  << sh(std::format(R"("$PHP" -n {0}.script | diff {0}.expected - | head)", name)).out;
  }

  std::map<std::uint64_t, std::array<std::string, 2>> lines_;  // the first that differ, by seed
  std::map<std::string, std::size_t> met_;
  std::size_t unexplained_ = 0;
};

TEST_F(Conformance, GeneratedProgramsAgreeWithPhp) {
  use_release("8.5.9");
  const char* const asked = std::getenv("ZVFUZZ_PROGRAMS");
  const std::size_t count = asked != nullptr ? std::stoul(asked) : 1000;
  // Each script runs in a fork, which is slower for a larger batch.
  constexpr std::size_t batch_size = 200;
  Programs departing;
  for (std::uint64_t seed = 0; seed < count;) {
    Programs batch;
    for (; seed < count && batch.size() < batch_size; ++seed) batch.emplace(seed, plain_program(seed));
    drop_agreeing(batch);
    departing.merge(batch);
  }
  explain(std::move(departing));
  print_summary(count);
  // Neither empty scripts nor a broad excuse may pass for agreement.
  EXPECT_GT(statements_, 20 * count);
  EXPECT_LT(departing_, count / 5);
}

}  // namespace
}  // namespace zvfuzz
