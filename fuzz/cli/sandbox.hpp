// Runs a command under bubblewrap: no network, no other process, no program to start, none of the user's
// files.
#pragma once

#include <span>

#include "fuzz/cli/files.hpp"
#include "fuzz/cli/process.hpp"

namespace zvfuzz {

class Sandbox {
 public:
  // Throws, naming --no-sandbox, unless `probe` succeeds inside it. Its program is exposed.
  explicit Sandbox(const Command& probe);

  // Makes a file or folder readable inside, at the same absolute path.
  void expose(const fs::path& path) { readable_.push_back(path); }
  // The same for a program or library, with the libraries that it needs.
  void expose_binary(const fs::path& binary);

  // The command gets its own environment alone, and starts in a /tmp that ends with it.
  [[nodiscard]] Command around(const Command& command) const;

 private:
  std::vector<fs::path> readable_;
};

}  // namespace zvfuzz
