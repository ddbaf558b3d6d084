// The fixtures and operations that exports carry with them: library.php for PHP, and support/ for C++.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace zvfuzz {

struct Definition {
  std::string_view name;  // of one function or class
  std::string_view source;
};

std::span<const Definition> php_library();
std::span<const Definition> cpp_library();
// For programs that call an extension, which may have a function or class of any name without `zv`.
std::span<const Definition> call_library();
// The source of those that such programs name.
std::string argument_fixtures();
// What must come before the C++ definitions.
std::string cpp_preamble();

// The source of the definitions that `code` uses, directly or through others.
std::string definitions_for(std::string_view code, std::span<const Definition> library);

}  // namespace zvfuzz
