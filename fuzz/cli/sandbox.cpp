// bubblewrap's command line.
#include "fuzz/cli/sandbox.hpp"

#include <algorithm>
#include <format>
#include <sstream>

#include "fuzz/cli/console.hpp"

namespace zvfuzz {
namespace {

// Libraries and their data. There is no /bin, so there is no shell either.
constexpr std::array system_paths{"/usr/lib", "/usr/lib64", "/usr/local/lib",   "/usr/share",
                                  "/lib",     "/lib64",     "/etc/ld.so.cache", "/etc/alternatives"};
constexpr std::size_t scratch_bytes = std::size_t{256} << 20;

bool is_system(const fs::path& file) {
  return std::ranges::any_of(
      system_paths, [&](const std::string& folder) { return file.string().starts_with(folder + '/'); });
}

}  // namespace

Sandbox::Sandbox(const Command& probe) {
  std::string trouble;
  try {
    expose_binary(probe.program);
    const Completed ran = run_to_end(around(probe));
    if (ran.status == 0) return;
    trouble = last_lines(ran.output);
  } catch (const std::exception& error) {
    if (interrupted()) throw;
    trouble = error.what();
  }
  if (trouble.ends_with('\n')) trouble.pop_back();
  throw std::runtime_error(std::format(
      "cannot set up the sandbox: {}\nIt needs bubblewrap, and user namespaces that are not blocked. "
      "--no-sandbox does without, and lets random arguments reach your files and the network.",
      trouble));
}

void Sandbox::expose_binary(const fs::path& binary) {
  if (!is_system(binary)) expose(binary);
  // Its lines read `name => path (address)`.
  std::istringstream lines(run_to_end({"ldd", {binary}}).output);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = line.find('/', line.find("=> ") + 1);
    const std::size_t end = line.rfind(" (0x");
    if (end == std::string::npos || start > end) continue;
    if (const fs::path library = line.substr(start, end - start); !is_system(library)) expose(library);
  }
}

Command Sandbox::around(const Command& command) const {
  // Below bubblewrap is the sandbox's init, and below that the command.
  Command outer{.program = "bwrap", .depth = 2};
  const auto add = [&](std::initializer_list<std::string> words) {
    outer.arguments.insert(outer.arguments.end(), words);
  };
  add({"--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--clearenv"});
  add({"--proc", "/proc", "--dev", "/dev", "--size", std::to_string(scratch_bytes), "--tmpfs", "/tmp",
       "--chdir", "/tmp"});
  for (const char* path : system_paths) add({"--ro-bind-try", path, path});
  for (const fs::path& path : readable_) add({"--ro-bind", path, path.lexically_normal()});
  for (const fs::path& path : command.readable) add({"--ro-bind", path, path});
  for (const fs::path& path : command.writable) add({"--bind", path, path});
  for (const char* path : {"/proc", "/dev", "/"}) add({"--remount-ro", path});
  for (const auto& [name, value] : command.environment) add({"--setenv", name, value});
  add({"--", command.program});
  outer.arguments.insert(outer.arguments.end(), command.arguments.begin(), command.arguments.end());
  return outer;
}

}  // namespace zvfuzz
