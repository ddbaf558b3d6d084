// The test for a finding in an extension. With no oracle to say what is right, it looks for the mistake
// found.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "fuzz/program/program.hpp"

namespace zvfuzz {

enum class CallCheck : std::uint8_t {
  finishes,        // within a few seconds, without a crash
  memory,          // the request heap does not grow from run to run
  process_memory,  // nor does the process
  variables,       // the last statement changes no other variable, and lowers no refcount
  return_type,     // of the last statement, which calls the function named
  unfreed,         // the last statement's result holds nothing from freed memory
};

// What the script prints last if all is well.
inline constexpr std::string_view call_test_output = "Done.\n";

// Zend's allocator leaves a freed block as it was, which hides most dangling reads. With these, it is filled.
inline constexpr std::array<std::pair<const char*, const char*>, 2> malloc_environment{
    {{"USE_ZEND_ALLOC", "0"}, {"GLIBC_TUNABLES", "glibc.malloc.tcache_count=0:glibc.malloc.perturb=219"}}};

// A script for plain PHP.
std::string to_call_script(const Program& program, CallCheck check, std::string_view function);
// The same for run-tests.php, which skips it if the function is missing.
std::string to_call_phpt(const Program& program, CallCheck check, std::string_view function,
                         std::string_view title, bool uses_malloc);

}  // namespace zvfuzz
