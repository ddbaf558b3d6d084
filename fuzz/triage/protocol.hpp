// What the zvfuzz command and a replay worker say to each other.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/harness/runner.hpp"

namespace zvfuzz {

// If set, a fuzz target answers requests on the socket that is its standard input.
inline constexpr const char* worker_variable = "ZVFUZZ_WORKER";
// If set to `INDEX:FILE`, it runs that file in its own process up to that statement, for a debugger.
inline constexpr const char* debug_variable = "ZVFUZZ_DEBUG";

// Of CPU time, for one run. The oracle's work budget keeps a sound run far below it.
inline constexpr double hang_seconds = 2;
inline constexpr std::size_t memory_limit_mb = 2048;

struct Request {
  std::string input;      // a program as bytes
  bool diagnose = false;  // whether a failure is narrowed to the shortest prefix that fails
  double cpu_limit = hang_seconds;
};

// A statement that ended in an Error or was skipped.
struct Remark {
  std::size_t statement = 0;
  Outcome outcome = Outcome::error;
  std::string reason;
};

struct Verdict {
  RunResult result;
  // The statements that made and freed the block at fault. One past the last that ran means the teardown.
  std::optional<std::size_t> made_by;
  std::optional<std::size_t> freed_by;
  std::string report;  // what the process printed, such as a sanitizer's report
  std::string output;  // of var_dump
  std::vector<Remark> remarks;
  double cpu_seconds = 0;
};

// Both ends are built together, so the encoding has no version.
std::string pack(Request request);
std::string pack(Verdict verdict);
// These throw std::runtime_error if the bytes do not fit.
Request unpack_request(std::string_view bytes);
Verdict unpack_verdict(std::string_view bytes);

// False, and none, if the other end of the socket has gone.
bool send_message(int socket, std::string_view message);
std::optional<std::string> receive_message(int socket);

}  // namespace zvfuzz
