// Keeps results, notes and the progress line from overwriting each other.
#include "fuzz/cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <format>
#include <mutex>

#include "fuzz/cli/stopwatch.hpp"
#include "fuzz/program/parser.hpp"
#include "fuzz/triage/posix.hpp"

namespace zvfuzz {
namespace {

constexpr double seconds_between_plain_progress = 20;

std::recursive_mutex console;
bool progress_is_showing = false;
std::atomic<bool> stop_requested = false;

void clear_progress() {
  if (std::exchange(progress_is_showing, false)) std::fputs("\r\033[K", stderr);
}

// 0 if standard error is not a terminal that can redraw a line.
std::size_t terminal_width() {
  const char* const terminal = std::getenv("TERM");
  winsize size{};
  if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return 0;
  return size.ws_col == 0 ? 80 : size.ws_col;
}

}  // namespace

void put(std::string_view text) {
  const std::scoped_lock lock(console);
  clear_progress();
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size();
  checked(written ? std::fflush(stdout) : -1, "cannot write to standard output");
}

void note(std::string_view line) {
  const std::scoped_lock lock(console);
  clear_progress();
  if (line.ends_with('\n')) line.remove_suffix(1);
  std::fputs((printable(line) + '\n').c_str(), stderr);
}

void complain(const std::exception& error) {
  // Editors jump to a `file:line:column` only at the start of a line.
  const bool names_file = dynamic_cast<const InputError*>(&error) != nullptr;
  note(std::format("{}{}", names_file ? "" : "zvfuzz: ", error.what()));
}

void show_progress(std::string_view line) {
  const std::scoped_lock lock(console);
  static Stopwatch since_plain;
  if (const std::size_t width = terminal_width(); width != 0) {
    std::fputs(std::format("\r{}\033[K", line.substr(0, width - 1)).c_str(), stderr);
    progress_is_showing = !line.empty();
  } else if (!line.empty() && since_plain.seconds() > seconds_between_plain_progress) {
    since_plain = {};
    note(line);
  }
}

std::string printable(std::string_view text) {
  std::string result;
  unsigned char previous = 0;
  for (const unsigned char byte : text) {
    // U+0080 to U+009F are controls too.
    const bool control = (byte < ' ' && byte != '\n') || byte == 0x7F || (previous == 0xC2 && byte < 0xA0);
    result += control ? std::format("\\x{:02X}", byte) : std::string(1, static_cast<char>(byte));
    previous = byte;
  }
  return result;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("+,-./:=@_").find(static_cast<char>(byte)) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char byte : text) word += byte == '\'' ? "'\\''" : std::string(1, byte);
  return word + "'";
}

std::string own_command(std::string_view arguments) {
  return std::format("{} {}", shell_word(program_invocation_name), arguments);
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : std::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return std::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(signal, [](int) { stop_requested = true; });
    if (signal == SIGHUP && before == SIG_IGN) std::signal(signal, SIG_IGN);  // under nohup
  }
}

bool interrupted() { return stop_requested; }

}  // namespace zvfuzz
