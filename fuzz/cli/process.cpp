// Starts children with Boost.Process, whose headers stay in this file.
#include "fuzz/cli/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <csignal>
#include <format>
#include <fstream>
#include <mutex>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/stopwatch.hpp"

namespace zvfuzz {
namespace bp = boost::process;
namespace {

// 0 if it has none.
pid_t first_child(pid_t process) {
  pid_t child = 0;
  std::ifstream(std::format("/proc/{0}/task/{0}/children", process)) >> child;
  return child;
}

}  // namespace

std::string find_program(const std::filesystem::path& program) {
  const std::filesystem::path found = program.has_parent_path() ? program : bp::search_path(program);
  if (found.empty()) throw std::runtime_error(program.string() + " is needed, but is not on the PATH");
  return found;
}

Child::Child(const Command& asked, const Descriptor* input) {
  const Command command = asked.wrapped();
  depth_ = command.depth;
  // Boost.Process opens a pipe of its own, which a fork on another thread could carry off.
  static std::mutex starting;
  const std::scoped_lock lock(starting);

  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : command.environment) environment[name] = value;
  Channel output;
  const Descriptor nothing(checked(::open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"));
  const auto set_up = [&, parent = ::getpid()](auto& /*executor*/) {
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGTERM, SIG_DFL);
    // Not SIGKILL: a build tool has children of its own to end.
    die_with(parent, SIGTERM);
    ::dup2((input != nullptr ? *input : nothing).get(), STDIN_FILENO);
    ::dup2(output.theirs.get(), STDOUT_FILENO);
    ::dup2(output.theirs.get(), STDERR_FILENO);
    // What the user's shell left open would lead out of a sandbox.
    if (command.depth > 0) ::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
  };
  std::error_code error;
  bp::child child(bp::exe = find_program(command.program), bp::args = command.arguments, environment,
                  bp::extend::on_exec_setup = set_up, error);
  if (error) throw std::system_error(error, "cannot start " + command.program.string());
  id_ = child.id();
  child.detach();
  output_ = std::move(output.ours);
}

Child::~Child() {
  if (id_ == 0) return;
  if (depth_ > 0) {
    // A sandbox that is still being set up would wait for ever for bubblewrap. Stopped, that starts no other.
    siginfo_t stopped{};
    ::kill(id_, SIGSTOP);
    ::waitid(P_PID, static_cast<id_t>(id_), &stopped, WSTOPPED | WEXITED | WNOWAIT);
    if (const pid_t sandbox = first_child(id_); sandbox != 0) ::kill(sandbox, SIGKILL);
  }
  ::kill(id_, depth_ > 0 ? SIGKILL : SIGTERM);
  wait();
}

pid_t Child::id() const {
  pid_t process = id_;
  for (unsigned generation = 0; generation < depth_; ++generation) {
    process = first_child(process);
    if (process == 0) return id_;
  }
  return process;
}

void Child::signal(int number) const {
  if (id_ != 0) ::kill(id(), number);
}

int Child::wait() {
  int status = -1;
  if (id_ != 0) ::waitpid(std::exchange(id_, 0), &status, 0);
  return status;
}

Completed run_to_end(const Command& command, std::string if_slow) {
  const Stopwatch running;
  Child child(command);
  Completed completed;
  while (child.read_output(completed.output)) {
    if (interrupted()) throw std::runtime_error("interrupted");
    if (!if_slow.empty() && running.seconds() > 1) note(std::exchange(if_slow, {}));
  }
  completed.status = child.wait();
  return completed;
}

std::string output_of(const Command& command) {
  Completed ran = run_to_end(command);
  if (ran.status != 0) {
    throw std::runtime_error(std::format("{} failed:\n{}", command.program.string(), last_lines(ran.output)));
  }
  return std::move(ran.output);
}

void become(const Command& command) {
  for (const auto& [name, value] : command.environment) ::setenv(name.c_str(), value.c_str(), 1);
  std::vector<std::string> words = command.arguments;
  words.insert(words.begin(), find_program(command.program));
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  ::execv(pointers[0], pointers.data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + words[0]);
}

std::string last_lines(std::string_view output) {
  constexpr std::size_t shown = 3000;
  if (output.size() > shown) output.remove_prefix(output.rfind('\n', output.size() - shown) + 1);
  return output.empty() ? "(it printed nothing)" : std::string(output);
}

}  // namespace zvfuzz
