// Descriptors, and what Linux tells of a child process.
#include "fuzz/triage/posix.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <fstream>
#include <system_error>

namespace zvfuzz {

int checked(int result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Channel::Channel() {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  ours = Descriptor(ends[0]);
  theirs = Descriptor(ends[1]);
}

bool read_output(const Descriptor& source, std::string& text) {
  constexpr int wait_ms = 20;
  constexpr std::size_t kept = std::size_t{1} << 20;
  pollfd waiting{source.get(), POLLIN, 0};
  if (::poll(&waiting, 1, wait_ms) <= 0) return true;

  std::array<char, 16384> buffer;
  const ssize_t size = ::read(source.get(), buffer.data(), buffer.size());
  if (size <= 0) return size < 0 && errno == EINTR;
  text.append(buffer.data(), static_cast<std::size_t>(size));
  if (text.size() > 2 * kept) text.erase(0, text.size() - kept);
  return true;
}

void die_with(pid_t parent, int signal) {
  ::prctl(PR_SET_PDEATHSIG, signal);
  if (::getppid() != parent) ::_exit(1);
}

double cpu_seconds(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (::clock_getcpuclockid(process, &clock) != 0 || ::clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

std::size_t resident_mb(pid_t process) {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::size_t>(::getpagesize()) >> 20;
}

bool HangWatch::is_stuck(pid_t process, std::size_t progress) {
  constexpr std::size_t notable_growth_mb = 256;
  const double now = cpu_seconds(process);
  const std::size_t resident = resident_mb(process);
  if (std::exchange(progress_, progress) != progress ||
      resident > resident_at_progress_ + notable_growth_mb) {
    cpu_at_progress_ = now;
    resident_at_progress_ = resident;
  }
  return now - cpu_at_progress_ > cpu_limit_;
}

}  // namespace zvfuzz
