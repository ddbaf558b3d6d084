// Child processes that never outlive the command.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "fuzz/triage/posix.hpp"

namespace zvfuzz {

struct Command {
  std::filesystem::path program;  // a bare name is looked up on the PATH
  std::vector<std::string> arguments{};
  std::map<std::string, std::string> environment{};  // on top of our own
  // If set, what it makes of the command is started in its place.
  std::function<Command(const Command&)> wrap{};
  // What it needs, should it run in a sandbox. The paths are absolute.
  std::vector<std::filesystem::path> readable{};
  std::vector<std::filesystem::path> writable{};
  // How many generations below the program is the process that does the work.
  unsigned depth = 0;

  [[nodiscard]] Command wrapped() const { return wrap ? wrap(*this) : *this; }
};

// A bare name is looked up on the PATH; throws if it is not there.
std::string find_program(const std::filesystem::path& program);

// It ignores Ctrl-C, which its owner acts on, and is ended with the thread that started it.
class Child {
 public:
  // Standard input is `input`, or else empty. Throws if the program cannot be started.
  explicit Child(const Command& command, const Descriptor* input = nullptr);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Of the process that does the work, once there is one.
  [[nodiscard]] pid_t id() const;
  // Of standard output and error together, as zvfuzz::read_output.
  bool read_output(std::string& text) const { return zvfuzz::read_output(output_, text); }
  void signal(int number) const;
  // The status, as from waitpid: 0 for success.
  int wait();

 private:
  Descriptor output_;
  pid_t id_ = 0;
  unsigned depth_ = 0;
};

struct Completed {
  int status = 0;  // as from waitpid: 0 for success
  std::string output;
};

// Notes `if_slow`, if there is one, once the user would wonder. Throws if the user interrupts it.
Completed run_to_end(const Command& command, std::string if_slow = {});
// What it prints. Throws, quoting that, if it fails.
std::string output_of(const Command& command);

// Replaces this process, so the command has the terminal and gives the exit status.
[[noreturn]] void become(const Command& command);

// The end of a child's output, to quote in an error.
std::string last_lines(std::string_view output);

}  // namespace zvfuzz
