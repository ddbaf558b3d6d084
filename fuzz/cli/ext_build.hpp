// Finds the extension that the user names, and builds it if it is a source folder.
#pragma once

#include "fuzz/cli/php_host.hpp"

namespace zvfuzz {

struct ExtensionBinary {
  std::string name;
  fs::path library{};  // absolute; empty if it is built into PHP
  fs::path source{};   // the folder, if it was built from one
  bool has_asan = false;
  bool has_coverage = false;
};

// A source folder, a library, or the name of an installed or built-in extension. A build is kept in the
// user's cache. `work` is left out of it, should it lie in the source folder.
ExtensionBinary find_extension(const std::string& extension, const PhpInstallation& php,
                               const fs::path& work);

// A private folder in /tmp, for as long as this lives.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace zvfuzz
