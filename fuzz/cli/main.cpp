// The zvfuzz command line.
#include <CLI/CLI.hpp>
#include <csignal>
#include <thread>

#include "fuzz/cli/commands.hpp"
#include "fuzz/cli/console.hpp"

namespace zvfuzz {
namespace {

constexpr const char* overview = R"(Examples:
  zvfuzz run                       fuzz every target, for a minute in all
  zvfuzz run --fault leak          see it catch a seeded fault
  zvfuzz ext path/to/extension     fuzz your own PHP extension
  zvfuzz repro crash-1a2b          explain a crash file
  zvfuzz min crash-1a2b -o t.php   shrink it to a few lines of PHP

A file ending in .php is a program as text; any other is bytes.
Exit status: 0 nothing found, 1 a finding, 2 could not do the job.)";

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "zvfuzz " ZVFUZZ_VERSION);
    app_.require_subcommand(0, 1);
    add_run();
    add_ext();
    add_repro();
    add_min();
    add_show_and_eval();
    add_corpus_commands();
    add_faults();
    app_.footer(overview);
    refuse_empty_values();
  }

  Status execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return Status::clean;
    } catch (const CLI::ParseError& error) {
      throw std::runtime_error(std::string(error.what()) + " (see --help)");
    }
    if (app_.get_subcommands().empty()) note(app_.help());
    return status_;
  }

 private:
  CLI::App& add(const char* name, const char* summary, const std::string& examples,
                const std::function<Status()>& action) {
    return *app_.add_subcommand(name, summary)->footer("Examples:\n" + examples)->callback([this, action] {
      status_ = action();
    });
  }

  // An unset shell variable in `--fault "$name"` must not mean a clean run without the fault.
  void refuse_empty_values() {
    for (CLI::App* const command : app_.get_subcommands({})) {
      for (CLI::Option* const option : command->get_options()) {
        option->check([](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
      }
    }
  }

  static void add_engine(CLI::App& command, EngineOptions& engine) {
    CLI::Option* const fault =
        command.add_option("--fault", engine.fault, "Test the runtime with this seeded fault")
            ->type_name("NAME");
    CLI::Option* const php = command.add_option("--php", engine.php, "Test this PHP installation")
                                 ->type_name("PHP_CONFIG")
                                 ->excludes(fault);
    command.add_flag("--no-known", engine.no_known, "Report that PHP's known bugs too")->needs(php);
    CLI::Option* const build =
        command.add_option("--build", engine.build, "Test this other build of the runtime")
            ->check(CLI::IsMember({"portable", "release"}))
            ->excludes(fault, php);
    command.add_option("--table", engine.table, "Test your own ordered map, built by zvfuzz_add_table")
        ->type_name("BINARY")
        ->excludes(fault, php, build);
  }

  static void add_hosting(CLI::App& command, ExtensionOptions& extension) {
    command.add_option("--with", extension.with, "Other extensions that it needs loaded first")
        ->type_name("A,B")
        ->delimiter(',')
        ->allow_extra_args(false);
    command.add_flag("--no-sandbox", extension.no_sandbox, "Let it reach your files and the network");
  }

  static void add_replayed_extension(CLI::App& command, ExtensionOptions& extension) {
    command.add_option("--ext", extension.name, "Test this PHP extension; a saved finding names its own")
        ->type_name("EXTENSION")
        ->excludes("--fault", "--table");
    add_hosting(command, extension);
  }

  static void add_reports(CLI::App& command, ReportFiles& files) {
    command.add_option("--junit", files.junit, "Also write the results as JUnit XML")->type_name("FILE");
    command.add_option("--sarif", files.sarif, "Also write them as SARIF")->type_name("FILE");
    command.add_option("--markdown", files.markdown, "Also write a summary in Markdown")->type_name("FILE");
  }

  static void add_work(CLI::App& command, std::string& work) {
    command.add_option("--work", work, "Where the corpus and the findings are kept")
        ->type_name("DIR")
        ->capture_default_str();
  }

  static void add_effort(CLI::App& command, double& seconds, const char* meaning, unsigned& jobs) {
    const auto is_duration = [](const std::string& text) {
      constexpr double a_year = 365 * 24 * 3600;
      double value = 0;
      const bool valid = CLI::detail::lexical_cast(text, value) && value > 0 && value <= a_year;
      return valid ? "" : text + " is not a number of seconds, above 0 and up to a year";
    };
    command.add_option("--time", seconds, meaning)
        ->type_name("SECONDS")
        ->check(is_duration)
        ->capture_default_str();
    jobs = std::max(1U, std::thread::hardware_concurrency());
    command.add_option("-j,--jobs", jobs, "Processes at once; by default, one for each core")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
  }

  void add_run() {
    CLI::App& command = add("run", "Fuzz, then shrink and save what is found",
                            "  zvfuzz run table iterate --time 600\n"
                            "  zvfuzz run --fault double-free --no-seeds --time 10\n"
                            "  zvfuzz run --php php-config --json",
                            [this] { return run_targets(run_); });
    command.add_option("TARGET", run_.targets, "By default all of them, or the one that suits the fault");
    add_engine(command, run_.engine);
    add_campaign(command, "In all, building excluded", "Leave out the seeds and regressions in corpus/");
  }

  void add_ext() {
    ExtensionOptions& extension = run_.engine.extension;
    CLI::App& command = add("ext", "Fuzz a PHP extension's functions and methods",
                            "  zvfuzz ext path/to/my-extension\n"
                            "  zvfuzz ext json --only json_encode,json_decode --time 300\n"
                            "  zvfuzz ext modules/my.so --skip 'Client::*' --php /usr/bin/php-config8.3",
                            [&] {
                              extension.work = run_.work;
                              return run_targets(run_);
                            });
    command
        .add_option("EXTENSION", extension.name,
                    "A source folder, a library, or an installed extension's name")
        ->required()
        ->check([](const std::string& name) { return name.empty() ? "it is empty" : ""; });
    command.add_option("--php", run_.engine.php, "The PHP to run it in; by default, php-config on the path")
        ->type_name("PHP_CONFIG");
    const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* meaning) {
      return command.add_option(name, list, meaning)->allow_extra_args(false);
    };
    add_list("--only", extension.only, "Call just these functions, classes or methods; * matches anything")
        ->type_name("A,B")
        ->delimiter(',');
    add_list("--skip", extension.skip, "Never call these")->type_name("A,B")->delimiter(',');
    add_list("--seeds", extension.seeds, "A program to start from, or a folder of them")->type_name("PATH");
    command.add_option("--dict", extension.dictionary, "Words for its strings, in libFuzzer's format")
        ->type_name("FILE");
    add_hosting(command, extension);
    add_campaign(command, "In all, building and explaining new findings excluded", "Leave out --seeds");
  }

  void add_campaign(CLI::App& command, const char* time, const char* no_seeds) {
    add_effort(command, run_.seconds, time, run_.jobs);
    command.add_option("--seed", run_.seed, "For the random choices; by default a new one")->type_name("N");
    add_work(command, run_.work);
    command.add_flag("--no-seeds", run_.no_seeds, no_seeds);
    command.add_option("--ignore", run_.ignore, "Signatures to pass over, in place of corpus/ignored.txt")
        ->type_name("FILE");
    command.add_flag("--json", run_.json, "Print the summary as JSON");
    add_reports(command, run_.reports);
  }

  void add_repro() {
    CLI::App& command = add("repro", "Replay files or folders, and explain each failure",
                            "  zvfuzz repro crash-1a2b --report\n"
                            "  zvfuzz repro corpus/regressions\n"
                            "  zvfuzz repro --debug program.php",
                            [this] { return reproduce(repro_); });
    command.add_option("PATH", repro_.paths, "Programs, as text or bytes")->required();
    command.add_flag("--report", repro_.report, "Print the sanitizer's symbolised report too");
    command.add_flag("--debug", repro_.debug, "Open GDB just before the guilty statement");
    add_engine(command, repro_.engine);
    add_replayed_extension(command, repro_.engine.extension);
    add_reports(command, repro_.reports);
  }

  void add_min() {
    CLI::App& command = add("min", "Shrink an input, keeping the same finding",
                            "  zvfuzz min crash-1a2b\n"
                            "  zvfuzz min crash-1a2b -o corpus/regressions/stale-key.php",
                            [this] { return minimise_file(min_); });
    command.add_option("FILE", min_.file, "It is never changed")->required();
    command.add_option("-o,--output", min_.output, "Write the result here, not to standard output")
        ->type_name("FILE");
    add_engine(command, min_.engine);
    add_replayed_extension(command, min_.engine.extension);
  }

  void add_show_and_eval() {
    CLI::App& show = add("show", "Print a program, or export it as a test",
                         "  zvfuzz show crash-1a2b\n"
                         "  zvfuzz show program.php --as phpt > bug.phpt",
                         [this] { return show_file(file_, format_); });
    show.add_option("FILE", file_, "A program, as text or bytes")->required();
    show.add_option("--as", format_, "The format")
        ->check(CLI::IsMember({"php", "phpt", "gtest", "bytes"}))
        ->capture_default_str();
    add("eval", "Run a program on the runtime and the oracle, and print its var_dumps",
        "  zvfuzz eval program.php", [this] { return evaluate_file(file_); })
        .add_option("FILE", file_, "A program, as text or bytes")
        ->required();
  }

  void add_corpus_commands() {
    add_work(add("targets", "List the targets, what each is for, and where its corpus is", "  zvfuzz targets",
                 [this] { return list_targets(corpus_); }),
             corpus_.work);
    CLI::App& cov = add("cov", "Report how much of the runtime the corpus covers, as a table and as HTML",
                        "  zvfuzz cov\n"
                        "  zvfuzz cov table iterate",
                        [this] { return report_coverage(corpus_); });
    CLI::App& prune = add("prune", "Drop the inputs that add no coverage from the grown corpus",
                          "  zvfuzz prune\n"
                          "  zvfuzz prune table --php php-config",
                          [this] { return prune_corpus(corpus_, pruned_); });
    for (CLI::App* const command : {&cov, &prune}) {
      command->add_option("TARGET", corpus_.targets, "By default all of them");
      add_work(*command, corpus_.work);
    }
    add_engine(prune, pruned_);
  }

  void add_faults() {
    CLI::App& command = add("faults", "Measure the time to find each seeded fault",
                            "  zvfuzz faults --list\n"
                            "  zvfuzz faults leak wrong-order",
                            [this] { return hunt_faults(faults_); });
    command.add_option("NAME", faults_.names, "By default all of them");
    command.add_flag("--list", faults_.list, "Only list them");
    add_effort(command, faults_.seconds, "The CPU time after which a trial is a miss", faults_.jobs);
    command.add_option("--seed", faults_.seed, "The first trial's seed; the others count on from it")
        ->type_name("N")
        ->capture_default_str();
    command.add_option("--trials", faults_.trials, "For each fault; their median is reported")
        ->type_name("N")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    command.add_flag("--no-plain", faults_.no_plain, "Leave out the comparison with plain mode");
    add_work(command, faults_.work);
    command.add_flag("--json", faults_.json, "Print the results as JSON");
  }

  CLI::App app_{"Finds leaks, double frees, dangling strings and wrong iteration in PHP-style values.",
                "zvfuzz"};
  Status status_ = Status::trouble;
  RunOptions run_;
  ReproOptions repro_;
  MinOptions min_;
  CorpusOptions corpus_;
  EngineOptions pruned_;
  FaultsOptions faults_;
  std::string file_;
  std::string format_ = "php";
};

}  // namespace
}  // namespace zvfuzz

int main(int argc, char** argv) {
  using namespace zvfuzz;
  // A file size limit then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return static_cast<int>(CommandLine().execute(argc, argv));
  } catch (const std::exception& error) {
    complain(error);
    return static_cast<int>(Status::trouble);
  }
}
