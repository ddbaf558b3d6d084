// Meter: the source coverage of a growing set of inputs.
#pragma once

#include <span>

#include "fuzz/cli/coverage/coverage.hpp"
#include "fuzz/cli/files.hpp"

namespace zvfuzz {

class Meter {
 public:
  explicit Meter(const fs::path& work);

  // What these reach together with the accepted ones. Throws if one fails.
  SourceCoverage measure(std::span<const fs::path> inputs);
  // These two are about the inputs that were measured last.
  void accept();
  [[nodiscard]] Census census() const;

 private:
  [[nodiscard]] fs::path file(const char* name) const { return fs::absolute(scratch_.path() / name); }

  fs::path work_;
  Scratch scratch_;
};

}  // namespace zvfuzz
