// The threads behind Jobs.
#include "fuzz/cli/jobs.hpp"

#include <future>
#include <vector>

#include "fuzz/cli/console.hpp"

namespace zvfuzz {

void Jobs::run(unsigned count, const std::function<void(unsigned)>& job,
               const std::function<std::string()>& progress) {
  std::exception_ptr error;
  const auto guarded = [&](unsigned number) {
    try {
      job(number);
    } catch (...) {
      if (!failed_.exchange(true)) error = std::current_exception();
    }
  };
  std::vector<std::future<void>> running(count);
  for (unsigned number = 0; number < count; ++number) {
    running[number] = std::async(std::launch::async, guarded, number);
  }
  for (const std::future<void>& one : running) {
    while (one.wait_for(std::chrono::milliseconds(200)) != std::future_status::ready)
      show_progress(progress());
  }
  show_progress("");
  if (error) std::rethrow_exception(error);
}

bool Jobs::stopping() const { return failed_ || interrupted(); }

}  // namespace zvfuzz
