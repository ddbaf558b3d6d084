// Finds a PHP installation, and builds the host that runs inside it.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "fuzz/cli/files.hpp"
#include "fuzz/cli/process.hpp"

namespace zvfuzz {

inline constexpr const char* preload_name = "libzvfuzz_php_host.so";
// Ours is preloaded too, under a name that an older one in PHP's own folders cannot answer to.
inline constexpr const char* standard_library_name = "libzvfuzz_stdc++.so";

// The last line that it prints, as a shell's warnings or PHP's come before. Throws if it fails.
std::string answer(const Command& command);
// Where builds for one user's PHP installations are kept.
fs::path cache_folder();

struct PhpInstallation {
  fs::path php;
  fs::path config;  // its php-config
  fs::path include_folder;
  std::string version;  // such as 8.2.7
};

// From a php-config or the php beside it; a bare name is looked up on the PATH. Throws, saying what to do, if
// there is no such PHP, it has no headers, or its version or kind of build is not supported.
PhpInstallation find_php(const std::string& php_or_config);

// Compiles sources, given relative to `source_folder()`, into an extension for that PHP, and returns a
// launcher that runs it. It is kept in the user's cache under `name`, and built again only when something has
// changed.
fs::path build_host(const PhpInstallation& php, std::string_view name,
                    std::span<const std::string_view> sources);

}  // namespace zvfuzz
