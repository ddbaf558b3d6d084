// Writes a rehearsed program as a PHP script: plain, as a .phpt test, or as an experiment.
#include <format>

#include "fuzz/export/experiment.hpp"
#include "fuzz/export/export.hpp"
#include "fuzz/export/library.hpp"
#include "fuzz/export/report.hpp"
#include "fuzz/export/runnable.hpp"
#include "fuzz/program/names.hpp"
#include "fuzz/program/parts.hpp"

namespace zvfuzz {
namespace {

class ScriptWriter {
 public:
  ScriptWriter(const Program& program, const Rehearsal& rehearsal, bool reports)
      : rehearsal_(rehearsal), reports_(reports) {
    const std::set<std::string> taken = Parts(program.statements).variable_names();
    while (taken.contains(php_.error_variable)) php_.error_variable += '_';
    php_.orders_ids = rehearsal.shutdown.seen.destructed.size() > 1;
    if (reports) php_.result_function = "zv_result";
  }

  std::string write() && {
    php_.text = "<?php\n";
    table_starts_.push_back(php_.text.size());
    php_.text += reports_ ? "zv_start();\nzv_observe();\n" : "zv_start();\n";
    start_request();
    for (const Act& act : rehearsal_.acts) {
      write(act);
      last_number_ = act.number;
    }
    variables(rehearsal_.shutdown);
    if (!rehearsal_.shutdown_is_known)
      php_.text += reports_ ? "zv_stop_observing();\n" : "zv_forget_scripts();\n";
    end_tables(rehearsal_.shutdown, true);
    if (php_.text.contains("zv_cursor_open") || php_.text.contains("zv_addref")) {
      php_.text += "zv_drop_handles();\n";
    }
    return php_.text + definitions_for(php_.text, php_library());
  }

 private:
  void write(const Act& act) {
    variables(act);
    end_tables(act, false);
    const Op op = act.statement->op;
    if (op == Op::zv_enter) {
      php_.text += "(function () {\n";
      table_starts_.push_back(php_.text.size());
    } else if (op != Op::zv_leave) {
      php_.guarded(*act.statement,
                   reports_ ? "zv_failed();" : std::format("echo \"Error in statement {}\\n\";", act.number));
      php_.text += reports_ ? ' ' : '\n';
    }
    if (reports_) php_.text += std::format("zv_report({}{});\n", act.number, act.any_order ? ", true" : "");
    if (op == Op::zv_end_request) start_request();
  }

  void start_request() {
    if (!rehearsal_.opens_resources) return;
    php_.text += std::format("zv_number_resources_from({});\n", first_resource_id(requests_++));
  }

  void variables(const Scene& scene) {
    if (!scene.before) return;
    php_.text += std::format("zv_variables({}, get_defined_vars(){});\n", last_number_,
                             scene.before->dumped ? "" : ", false");
  }

  void end_tables(const Scene& scene, bool is_shutdown) {
    for (std::size_t i = scene.ending_tables.size(); i-- > 0;) {
      const bool is_global = table_starts_.size() == 1;
      if (scene.seen.destructed.size() > 1 && (is_shutdown || !is_global)) declare(scene.ending_tables[i]);
      if (is_global) break;
      table_starts_.pop_back();
      php_.text += "})();\n";
    }
  }

  // PHP releases variables in the order that it compiled them, and the model in the order that they were set.
  void declare(const std::vector<std::string>& names) {
    std::vector<std::string> variables;
    for (const std::string& name : names) {
      if (!is_superglobal(name))
        variables.push_back(is_identifier(name) ? "$" + name : "${" + quote(name) + "}");
    }
    if (variables.size() < 2) return;
    php_.text.insert(table_starts_.back(),
                     std::format("unset({:n:s}); // sets the order of their release\n", variables));
  }

  const Rehearsal& rehearsal_;
  bool reports_;
  RunnablePrinter php_;
  std::vector<std::size_t> table_starts_;  // where the code of each open symbol table begins
  std::size_t last_number_ = 0;
  std::size_t requests_ = 0;
};

Rehearsal rehearse_whole(const Program& program, Watch watch) {
  Rehearsal rehearsal = rehearse(program, watch);
  if (rehearsal.refusal) throw *rehearsal.refusal;
  return rehearsal;
}

}  // namespace

std::string to_script(const Program& program) {
  const Rehearsal rehearsal = rehearse_whole(program, Watch::nothing);
  return ScriptWriter(program, rehearsal, false).write();
}

std::string to_phpt(const Program& program, std::string_view title) {
  const Rehearsal rehearsal = rehearse_whole(program, Watch::results);
  // No line may look like a section's name. Each statement starts with `$`, a letter, a digit or one minus.
  const std::string listing = print(program.statements).substr(std::string_view("<?php\n").size());
  return std::format("--TEST--\nzvfuzz: {}\n--DESCRIPTION--\n{}--FILE--\n{}?>\n--EXPECT--\n{}", quote(title),
                     listing, ScriptWriter(program, rehearsal, true).write(), expected_report(rehearsal));
}

Experiment make_experiment(const Program& program, bool variables_throughout) {
  const Rehearsal rehearsal =
      rehearse(program, variables_throughout ? Watch::every_statement : Watch::results);
  return {ScriptWriter(program, rehearsal, true).write(), expected_report(rehearsal), rehearsal.acts.size(),
          rehearsal.refusal ? rehearsal.refusal->what() : ""};
}

std::string batch_script(std::span<const Experiment> experiments) {
  std::string script = "<?php\neval(zv_fork_each([\n";
  for (const Experiment& experiment : experiments) script += quote(experiment.code) + ",\n";
  return script + "]));\n" + definitions_for("zv_fork_each", php_library());
}

std::vector<std::string> split_batch_output(std::string_view output) {
  std::vector<std::string> outputs;
  for (std::size_t end = 0; (end = output.find('\0')) != std::string_view::npos;
       output.remove_prefix(end + 1)) {
    outputs.emplace_back(output.substr(0, end));
  }
  return outputs;
}

}  // namespace zvfuzz
