// Finds, and if need be builds, the executable that holds each kind of subject.
#include "fuzz/cli/engine.hpp"

#include <algorithm>
#include <format>
#include <fstream>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/extension.hpp"
#include "fuzz/cli/php.hpp"
#include "fuzz/program/profiles.hpp"
#include "fuzz/targets/totals.hpp"
#include "fuzz/triage/protocol.hpp"

namespace zvfuzz {
namespace {

fs::path prefix() { return fs::read_symlink("/proc/self/exe").parent_path().parent_path(); }
bool is_installed() { return fs::exists(prefix() / "share" / "zvfuzz"); }

Fault read_fault(const fs::path& patch) {
  Fault fault{patch.stem()};
  std::ifstream file(patch);
  for (std::string label, value;
       file >> label && label.ends_with(':') && std::getline(file >> std::ws, value);) {
    if (value.ends_with('\r')) value.pop_back();
    if (label == "Fault:") fault.summary = value;
    if (label == "Kind:") fault.kinds = value;
    if (label == "Target:") fault.target = value;
  }
  if (fault.target.empty()) fault.target = "all";
  return fault;
}

fs::path binary_of(const fs::path& fault) {
  return (is_installed() ? prefix() / "lib" / "zvfuzz" : build_folder()) / "faults" / fault / "zvfuzz-target";
}

Engine faulty_runtime(const Fault& fault) {
  build("fault-" + fault.name);
  return {.executable = binary_of(fault.name),
          .folder = fs::path("faults") / fault.name,
          .flags = std::format("--fault {} ", shell_word(fault.name)),
          .default_targets = {fault.target}};
}

Engine other_build(const std::string& name) {
  if (is_installed()) throw std::runtime_error("--build compiles the runtime, so it needs a checkout");
  build("zvfuzz-" + name);
  return {.executable = build_folder() / "bin" / ("zvfuzz-" + name),
          .folder = fs::path("builds") / name,
          .flags = std::format("--build {} ", name)};
}

Engine own_table(const fs::path& binary) {
  // Any other program would be started as a replay worker, and might wait for ever.
  if (!read_file(binary).contains(worker_variable)) {
    throw std::runtime_error(binary.string() + " was not built by zvfuzz_add_table; see docs/own-table.md");
  }
  return {.executable = fs::absolute(binary),
          .folder = "tables" / binary.filename(),
          .flags = std::format("--table {} ", shell_word(binary.string())),
          .default_targets = {"table"}};
}

}  // namespace

fs::path source_folder() { return is_installed() ? prefix() / "share" / "zvfuzz" : ZVFUZZ_SOURCE_DIR; }
fs::path build_folder() { return is_installed() ? prefix() : ZVFUZZ_BINARY_DIR; }

fs::path llvm_tool(std::string_view name) { return std::format("{}{}", name, ZVFUZZ_LLVM_SUFFIX); }

void build(const std::string& target) {
  if (is_installed()) return;
  const Descriptor turn = lock_folder(build_folder());
  const Completed built = run_to_end({ZVFUZZ_NINJA, {"-C", build_folder(), "--quiet", target}},
                                     std::format("Building {}...", target));
  if (built.status != 0) {
    throw std::runtime_error(std::format("cannot build {}:\n{}", target, last_lines(built.output)));
  }
}

Command Engine::command(std::string_view target) const {
  Command command{executable, {}, environment};
  if (executable.empty()) {
    command.program = fs::read_symlink("/proc/self/exe").replace_filename(std::format("zvfuzz-{}", target));
    if (!fs::exists(command.program)) {
      throw std::runtime_error(std::format("{} is missing; ci/build.sh builds it", command.program.string()));
    }
  }
  command.environment[target_variable] = target;
  if (extension) command.wrap = std::bind_front(&Extension::hosted, extension);
  return command;
}

fs::path Engine::corpus(const fs::path& work, std::string_view target) const {
  return work / folder / "corpus" / target;
}

std::vector<std::string> Engine::targets(std::span<const std::string> names) const {
  std::vector<std::string> known;
  for (const Profile& profile : profiles()) known.emplace_back(profile.name);
  if (names.empty()) return default_targets.empty() ? known : targets(default_targets);

  std::vector<std::string> chosen;
  for (const std::string& name : names) {
    if (find_profile(name) == nullptr) {
      throw std::runtime_error(std::format("unknown target '{}'; choose from {:n:s}", name, known));
    }
    if (!std::ranges::contains(chosen, name)) chosen.push_back(name);
  }
  return chosen;
}

Engine choose_engine(const EngineOptions& options) {
  if (!options.fault.empty()) return faulty_runtime(find_fault(options.fault));
  if (!options.extension.name.empty()) return extension_engine(options);
  if (!options.php.empty()) return php_engine(options);
  if (!options.table.empty()) return own_table(options.table);
  if (!options.build.empty()) return other_build(options.build);
  return {};
}

std::vector<Fault> seeded_faults() {
  std::vector<Fault> faults;
  for (const fs::path& file : files_in(source_folder() / "fuzz" / "faults")) {
    const bool can_run = !is_installed() || fs::exists(binary_of(file.stem()));
    if (file.extension() == ".patch" && can_run) faults.push_back(read_fault(file));
  }
  return faults;
}

Fault find_fault(const std::string& name) {
  for (const Fault& fault : seeded_faults()) {
    if (fault.name == name) return fault;
  }
  throw std::runtime_error(std::format("unknown fault '{}'; `zvfuzz faults --list` names them{}", name,
                                       is_installed() ? ", and a checkout has more" : ""));
}

}  // namespace zvfuzz
