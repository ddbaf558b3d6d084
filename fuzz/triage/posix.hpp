// The few system calls that both the replay worker and the zvfuzz command watch their children with.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <utility>

namespace zvfuzz {

// Returns `result`, or throws std::system_error from errno if it is negative.
int checked(int result, const std::string& what);

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

// Two connected sockets, closed on exec.
struct Channel {
  Channel();
  Descriptor ours;
  Descriptor theirs;
};

// Waits briefly for output and appends it, dropping the oldest past a megabyte. False at the end.
bool read_output(const Descriptor& source, std::string& text);

// In a new child of `parent`: has the kernel send `signal` when the thread that forked it ends.
void die_with(pid_t parent, int signal);

// Of a child that has not been waited for.
double cpu_seconds(pid_t process);
std::size_t resident_mb(pid_t process);

// Tells a hang from a busy machine: it counts the CPU time that a process spends without making progress.
// Taking much more memory counts as progress, so a hog meets the memory limit however slowly pages arrive.
class HangWatch {
 public:
  explicit HangWatch(double cpu_limit) : cpu_limit_(cpu_limit) {}
  // `progress` is any number that changes as the process gets on.
  bool is_stuck(pid_t process, std::size_t progress);

 private:
  double cpu_limit_;
  double cpu_at_progress_ = 0;
  std::size_t resident_at_progress_ = 0;
  std::size_t progress_ = 0;
};

}  // namespace zvfuzz
