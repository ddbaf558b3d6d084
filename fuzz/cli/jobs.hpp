// Runs jobs side by side while a progress line ticks.
#pragma once

#include <atomic>
#include <functional>
#include <string>

namespace zvfuzz {

class Jobs {
 public:
  // Calls `job(0)` to `job(count - 1)`, each on a thread. The first exception is thrown on once all have
  // ended.
  void run(unsigned count, const std::function<void(unsigned)>& job,
           const std::function<std::string()>& progress);
  // Whether the user or a failed job wants the rest to end.
  [[nodiscard]] bool stopping() const;

 private:
  std::atomic<bool> failed_ = false;
};

}  // namespace zvfuzz
