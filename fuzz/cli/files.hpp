// Files that are whole or absent, and scratch folders that tidy up after a killed run.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/triage/posix.hpp"

namespace zvfuzz {

namespace fs = std::filesystem;

// These throw std::system_error, naming the path.
std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view content);
// The file keeps its old content unless all of the new is written.
void replace_file(const fs::path& path, std::string_view content);
void make_folder(const fs::path& path);

// The regular files in a folder, sorted; none if it is missing.
std::vector<fs::path> files_in(const fs::path& folder);
// The same at any depth, less hidden files and those whose extension says that they are no program.
std::vector<fs::path> programs_under(const fs::path& folder);
// The files, and the programs under the folders. Throws if a folder has none.
std::vector<fs::path> programs_in(const std::vector<std::string>& paths);

// Waits for the folder's lock, and holds it for as long as the result lives.
Descriptor lock_folder(const fs::path& folder);

// A private folder under `home`, on the same file system, so what is made in it can be renamed into place.
// Files at its top whose names start with `crash-` outlive it, and pass to a later Scratch.
class Scratch {
 public:
  explicit Scratch(const fs::path& home);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const fs::path& path() const { return path_; }
  // A name that no other crash, of this run or an earlier one, has.
  [[nodiscard]] fs::path crash_file(unsigned job) const;
  // Takes over the crashes of runs that have ended.
  [[nodiscard]] std::vector<fs::path> inherit_crashes() const;

 private:
  fs::path path_;
  Descriptor lock_;
};

}  // namespace zvfuzz
