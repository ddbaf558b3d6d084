// The shared table, and how long a failing callee rests.
#include "fuzz/php/calls/call_table.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>

#include "fuzz/triage/posix.hpp"

namespace zvfuzz::calls {

Slip slip_of(const Finding& finding) {
  if (finding.topic == topic::return_type) return breaks_type;
  if (finding.topic == topic::extra_addref) return leaks;
  return finding.kind == Kind::leak && finding.topic != topic::kept ? leaks : no_slip;
}

void CallTable::take_in(CallRow& row, const Finding& finding) const {
  if (const Slip slip = slip_of(finding); slip != no_slip) {
    row.known_slips |= slip;
    // It is found again only if it leaks more than was allowed for.
    if (slip == leaks) row.leaks_per_call = std::clamp(2 * row.leaks_per_call, 1U, 1U << 20);
    return;
  }
  // A few seconds' worth. Each hang takes that long to see.
  const std::uint64_t first_rest = finding.kind == Kind::hang ? 1'000'000 : 40'000;
  row.rests_until = *inputs + (first_rest << 2 * std::min(row.failures++, 8U));
}

CallTable CallTable::map(const std::string& file, std::size_t size) {
  const std::size_t bytes = sizeof(*inputs) + size * sizeof(CallRow);
  const Descriptor opened(checked(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), file));
  // With its blocks in place, a full disk cannot kill the process that writes to the mapping.
  errno = ::posix_fallocate(opened.get(), 0, static_cast<off_t>(bytes));
  checked(-errno, "cannot write " + file);
  void* const memory = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, opened.get(), 0);
  checked(memory == MAP_FAILED ? -1 : 0, "cannot map " + file);
  auto* const clock = static_cast<std::atomic<std::uint64_t>*>(memory);
  return {clock, {reinterpret_cast<CallRow*>(clock + 1), size}};
}

}  // namespace zvfuzz::calls
