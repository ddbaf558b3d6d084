// The three ways a call can fail: no memory, a PHP Error, or a misuse that stops the process.
#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace zv {

// An allocation failed, was vetoed or would pass a limit. The call that threw has changed nothing.
class OutOfMemory : public std::bad_alloc {
 public:
  const char* what() const noexcept override { return "zv: out of memory"; }
};

// The class of the exception that PHP would throw.
enum class ErrorKind { Error, TypeError, ValueError, ArgumentCountError };

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

// Prints "zv: misuse: <what>" on standard error and aborts.
[[noreturn, gnu::cold]] void misuse(const char* what) noexcept;

// Every misuse trap is a call of this function, in release builds too.
[[gnu::always_inline]] inline void require(bool condition, const char* what) noexcept {
  if (!condition) misuse(what);
}

namespace detail {

// Tells the optimiser what cannot be false. UBSan checks it.
[[gnu::always_inline]] inline void assume(bool condition) noexcept {
  if (!condition) std::unreachable();
}

// The same value, of which the optimiser knows nothing.
template <class Word>
[[gnu::always_inline]] inline Word opaque(Word word) noexcept {
  asm("" : "+r"(word));
  return word;
}

}  // namespace detail
}  // namespace zv
