// The shared table, and how long a failing callee rests.
#include "fuzz/php/calls/call_table.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "fuzz/triage/posix.hpp"

namespace zvfuzz::calls {

Slip slip_of(const Finding& finding) {
  if (finding.topic == topic::return_type) return breaks_type;
  if (finding.topic == topic::extra_addref) return leaks;
  return finding.kind == Kind::leak && finding.topic != topic::kept ? leaks : no_slip;
}

void CallRow::take_in(const Finding& finding) {
  if (const Slip slip = slip_of(finding); slip != no_slip) {
    known_slips |= slip;
    return;
  }
  const std::chrono::seconds first_rest(finding.kind == Kind::hang ? 60 : 10);
  const auto rest = first_rest * (1U << std::min(failures++, 12U));
  rests_until = (Clock::now() + rest).time_since_epoch().count();
}

std::span<CallRow> map_call_table(const std::string& file, std::size_t rows) {
  const std::size_t size = rows * sizeof(CallRow);
  const Descriptor opened(checked(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), file));
  // With its blocks in place, a full disk cannot kill the process that writes to the mapping.
  errno = ::posix_fallocate(opened.get(), 0, static_cast<off_t>(size));
  checked(-errno, "cannot write " + file);
  void* const memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, opened.get(), 0);
  checked(memory == MAP_FAILED ? -1 : 0, "cannot map " + file);
  return {static_cast<CallRow*>(memory), rows};
}

}  // namespace zvfuzz::calls
