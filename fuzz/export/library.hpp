// The definitions in library.php: the fixtures and the zv_* operations, as PHP.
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

// The source of the definitions that `code` uses, directly or through others.
std::string definitions_for(std::string_view code);

}  // namespace zvfuzz
