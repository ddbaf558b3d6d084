// Starts PHP for `zvfuzz ext`, and keeps the table that its processes share.
#include "fuzz/cli/extension.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <format>
#include <sstream>

#include "fuzz/cli/console.hpp"
#include "fuzz/export/call_test.hpp"
#include "fuzz/program/parser.hpp"

namespace zvfuzz {
namespace {

constexpr auto host_sources = std::to_array<std::string_view>({
    "fuzz/php/audit/argument_audit.cpp",
    "fuzz/php/audit/auditor.cpp",
    "fuzz/php/audit/borrows.cpp",
    "fuzz/php/audit/call_shapes.cpp",
    "fuzz/php/audit/call_watch.cpp",
    "fuzz/php/audit/holder_audit.cpp",
    "fuzz/php/audit/host.cpp",
    "fuzz/php/audit/reflection.cpp",
    "fuzz/php/audit/request.cpp",
    "fuzz/php/audit/survivors.cpp",
    "fuzz/php/audit/trail.cpp",
    "fuzz/php/module.cpp",
    "fuzz/subjects/zend/engine.cpp",
    "fuzz/subjects/zend/functions.cpp",
    "fuzz/subjects/zend/shapes.cpp",
    "fuzz/subjects/zend/values.cpp",
});

constexpr const char* table_file = "calls";
constexpr const char* dictionary_file = "dictionary";

std::optional<Sandbox> sandbox_for(const EngineOptions& options, const PhpInstallation& php) {
  if (options.extension.no_sandbox) return std::nullopt;
  return Sandbox({php.php, {"-n", "-r", ";"}});
}

std::string ini_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '$') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

// A class's name stands for all its members.
bool matches(std::string pattern, const std::string& title) {
  pattern.erase(0, pattern.find_first_not_of(" \\"));
  pattern.erase(pattern.find_last_not_of(" ()") + 1);
  const auto is = [&](const std::string& glob) {
    return ::fnmatch(glob.c_str(), title.c_str(), FNM_NOESCAPE | FNM_CASEFOLD) == 0;
  };
  return is(pattern) || is(pattern + "::*");
}

}  // namespace

Extension::Extension(const EngineOptions& chosen)
    : options(chosen),
      php(find_php(chosen.php.empty() ? "php-config" : chosen.php)),
      sandbox_(sandbox_for(chosen, php)),
      binary(find_extension(chosen.extension.name, php, chosen.extension.work)) {
  copy_dictionary();
  const auto load = [this](const ExtensionBinary& each) {
    libraries_.push_back(each.library);
    needs_preload_ |= each.has_asan || each.has_coverage;
  };
  for (const std::string& other : options.extension.with)
    load(find_extension(other, php, options.extension.work));
  load(binary);
  std::erase(libraries_, fs::path());
  host_ = build_host(php, "ext", host_sources).parent_path();
  if (sandbox_) {
    sandbox_->expose(host_);
    for (const fs::directory_entry& entry : fs::directory_iterator(host_)) {
      if (entry.is_symlink() && entry.path().extension() == ".so")
        sandbox_->expose_binary(fs::read_symlink(entry));
    }
    for (const fs::path& library : libraries_) sandbox_->expose_binary(library);
  }
  list_callees();
  choose_callees();
  check_dictionary();
}

Command Extension::php_command(bool has_preload) const {
  Command command{php.php, {"-n", "-d", "display_errors=stderr", "-d", "log_errors=0"}};
  for (const fs::path& library : libraries_)
    command.arguments.insert(command.arguments.end(), {"-d", "extension=" + ini_string(library)});
  if (has_preload) {
    // LD_PRELOAD cannot name a path that holds a space.
    command.environment = {
        {"LD_LIBRARY_PATH", host_},
        {"LD_PRELOAD", std::format("{} {} {}", preload_name, ZVFUZZ_ASAN_LIBRARY, standard_library_name)}};
  }
  return command;
}

Command Extension::confined(const Command& command) const {
  if (sandbox_) return sandbox_->around(command);
  // Through env, so that nothing else gets the preloaded libraries. Relative paths still lead somewhere
  // harmless.
  Command outer{"env", {"-C", files_.path()}};
  for (const auto& [name, value] : command.environment)
    outer.arguments.push_back(std::format("{}={}", name, value));
  outer.arguments.push_back(command.program);
  outer.arguments.insert(outer.arguments.end(), command.arguments.begin(), command.arguments.end());
  return outer;
}

Command Extension::hosted(const Command& target) const {
  Command command = php_command(true);
  command.arguments.insert(
      command.arguments.end(),
      {"-d", "extension=" + ini_string(host_ / "zvfuzz.so"), "-d", "zend.exception_ignore_args=1", "-d",
       "register_argc_argv=0", "-d", "variables_order=G", host_ / "zvfuzz-php"});
  command.arguments.insert(command.arguments.end(), target.arguments.begin(), target.arguments.end());
  command.environment.insert(target.environment.begin(), target.environment.end());
  command.environment[calls::extension_variable] =
      binary.library.empty() ? binary.name : binary.library.string();
  // Below libFuzzer's own limit, so that a huge malloc ends one input instead of being a finding.
  command.environment["ASAN_OPTIONS"] += ":max_allocation_size_mb=1024";
  command.readable = target.readable;
  command.writable = target.writable;
  if (const auto symbolizer = command.environment.find("ASAN_SYMBOLIZER_PATH");
      symbolizer != command.environment.end()) {
    symbolizer->second = command.readable.emplace_back(fs::canonical(find_program(symbolizer->second)));
  }
  if (!table_.rows.empty())
    command.environment[calls::table_variable] = command.writable.emplace_back(files_.path() / table_file);
  if (!dictionary_.empty()) {
    command.arguments.push_back("-dict=" + command.readable.emplace_back(dictionary_).string());
  }
  return confined(command);
}

Command Extension::plain(const fs::path& script, Allocator allocator) const {
  Command command = php_command(allocator == Allocator::asan || needs_preload_);
  command.arguments.insert(command.arguments.end(), {"-d", "hard_timeout=1", "-f", script});
  if (allocator != Allocator::zend)
    command.environment.insert(malloc_environment.begin(), malloc_environment.end());
  command.environment["ASAN_OPTIONS"] = "symbolize=0";
  command.readable = {script};
  return confined(command);
}

// libFuzzer reads it, and takes no byte-order mark.
void Extension::copy_dictionary() {
  if (options.extension.dictionary.empty()) return;
  const std::string text = read_file(options.extension.dictionary);
  const std::string_view words = std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  // It would refuse an empty file.
  if (!words.empty()) write_file(dictionary_ = files_.path() / dictionary_file, words);
}

// Only libFuzzer can say, and its complaint names neither the file nor the format.
void Extension::check_dictionary() const {
  if (dictionary_.empty()) return;
  const std::string output = run_to_end(hosted({.program = {}, .arguments = {"-runs=0"}})).output;
  constexpr std::string_view complaint = "ParseDictionaryFile: error in line ";
  const std::size_t at = output.find(complaint);
  if (at == std::string::npos) return;
  throw InputError(
      std::format("{}:{}", options.extension.dictionary, std::stoul(output.substr(at + complaint.size()))),
      R"(expected one word in double quotes, such as "key" or "\x00\x01")");
}

void Extension::list_callees() {
  const Completed ran = run_to_end(hosted({.program = {}, .environment = {{calls::list_variable, "1"}}}));
  if (ran.status != 0) {
    throw std::runtime_error(
        std::format("PHP {} cannot load {}. If it needs another extension, name that with --with.\n{}",
                    php.version, binary.name, last_lines(ran.output)));
  }
  std::istringstream lines(ran.output);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t at = line.find(calls::list_prefix);
    if (at != std::string::npos) titles_.push_back(line.substr(at + calls::list_prefix.size()));
  }
  if (titles_.empty()) throw std::runtime_error(binary.name + " has no function or class to call");
}

void Extension::choose_callees() {
  const ExtensionOptions& choice = options.extension;
  for (const std::vector<std::string>* patterns : {&choice.only, &choice.skip}) {
    for (const std::string& pattern : *patterns) {
      if (std::ranges::any_of(titles_, [&](const std::string& title) { return matches(pattern, title); }))
        continue;
      throw std::runtime_error(std::format("{} has no function, class or method '{}'", binary.name, pattern));
    }
  }
  table_ = calls::CallTable::map(files_.path() / table_file, titles_.size());
  for (std::size_t index = 0; index < titles_.size(); ++index) {
    const auto names_it = [&](const std::string& pattern) { return matches(pattern, titles_[index]); };
    if (std::ranges::any_of(choice.skip, names_it)) continue;
    table_.rows[index].is_chosen = choice.only.empty() || std::ranges::any_of(choice.only, names_it);
    table_.rows[index].is_allowed = table_.rows[index].is_chosen;
  }
  // A chosen method needs its class's constructor or, if that has none, any.
  for (std::size_t index = 0; index < titles_.size(); ++index) {
    const std::size_t scope = titles_[index].find("::");
    if (!table_.rows[index].is_chosen || scope == std::string::npos) continue;
    const std::string own = titles_[index].substr(0, scope) + "::__construct";
    const bool has_own = std::ranges::count(titles_, own) > 0;
    for (std::size_t other = 0; other < titles_.size(); ++other) {
      const auto names_it = [&](const std::string& pattern) { return matches(pattern, titles_[other]); };
      const bool is_needed = has_own ? titles_[other] == own : titles_[other].ends_with("::__construct");
      if (is_needed && std::ranges::none_of(choice.skip, names_it)) table_.rows[other].is_allowed = true;
    }
  }
  if (std::ranges::none_of(table_.rows, &calls::CallRow::is_chosen))
    throw std::runtime_error("--only and --skip leave nothing to call");
}

void Extension::take_in(const Finding& finding) {
  const auto title = std::ranges::find(titles_, finding.function);
  if (title != titles_.end())
    table_.take_in(table_.rows[static_cast<std::size_t>(title - titles_.begin())], finding);
}

void Extension::add_to(RunSummary& summary) const {
  for (TargetResult& target : summary.targets) target.name = binary.name;
  for (std::size_t index = 0; index < titles_.size(); ++index) {
    const calls::CallRow& row = table_.rows[index];
    if (row.is_chosen || row.calls > 0)
      summary.functions.push_back({titles_[index], row.calls, row.parsed, row.cut_short});
  }
  if (!binary.has_asan) {
    summary.limits.push_back(binary.name +
                             " is not built with ASan, so most reads of freed memory or past a buffer's "
                             "end cannot be seen, nor overflows of the stack or of globals.");
  }
  if (!binary.has_coverage) {
    summary.limits.push_back(binary.name +
                             " is not built with coverage, so only results guide the search, and rare "
                             "paths may be missed. Its source folder would give both.");
  }
}

Engine extension_engine(const EngineOptions& options) {
  const auto extension = std::make_shared<Extension>(options);
  std::string flags = std::format("--ext {} ", shell_word(options.extension.name));
  for (const std::string& other : options.extension.with)
    flags += std::format("--with {} ", shell_word(other));
  if (!options.php.empty()) flags += std::format("--php {} ", shell_word(options.php));
  if (options.extension.no_sandbox) flags += "--no-sandbox ";
  return {
      .executable = extension->php.php,
      .folder = fs::path("ext") / std::format("{}-php-{}", extension->binary.name, extension->php.version),
      .flags = flags,
      .default_targets = {"all"},
      .has_edge_coverage = extension->binary.has_coverage,
      .extension = extension};
}

}  // namespace zvfuzz
