// File access with errors that name the path.
#include "fuzz/cli/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "fuzz/cli/console.hpp"
#include "fuzz/program/load.hpp"

namespace zvfuzz {
namespace {

constexpr std::string_view crash_prefix = "crash-";

Descriptor open_folder(const fs::path& folder) {
  return Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

// Removes the folder, unless it holds crashes: then it leaves just those, and returns them.
std::vector<fs::path> clear_scratch(const fs::path& folder) {
  std::vector<fs::path> crashes;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(crash_prefix) && entry.file_size(ignored) > 0) {
      crashes.push_back(entry);
    } else {
      fs::remove_all(entry, ignored);
    }
  }
  fs::remove(folder, ignored);
  return crashes;
}

// Calls `visit` with each scratch folder whose run has ended, holding its lock.
void for_each_abandoned(const fs::path& parent, const auto& visit) {
  for (const fs::path& folder : fs::directory_iterator(parent)) {
    const Descriptor lock = open_folder(folder);
    const bool is_scratch = folder.filename().string().starts_with("run-");
    if (is_scratch && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) visit(folder);
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (fs::is_directory(path)) errno = EISDIR;
  checked(file && !fs::is_directory(path) ? 0 : -1, "cannot read " + path.string());
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void write_file(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  checked(file ? 0 : -1, "cannot write " + path.string());
}

void replace_file(const fs::path& path, std::string_view content) {
  // A device or a link, such as /dev/stdout, is written through.
  const fs::file_status status = fs::symlink_status(path);
  if (fs::exists(status) && !fs::is_regular_file(status)) return write_file(path, content);

  const fs::path draft = path.parent_path() / (".zvfuzz-draft-" + std::to_string(::gettid()));
  try {
    write_file(draft, content);
    fs::rename(draft, path);
  } catch (const std::system_error& error) {
    ::unlink(draft.c_str());
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw std::system_error(error, "cannot create " + path.string());
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> programs_under(const fs::path& folder) {
  static constexpr std::array not_programs{".json", ".log", ".md", ".out", ".phpt", ".txt"};
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && !std::ranges::contains(not_programs, path.extension().string())) {
      files.push_back(path);
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> programs_in(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    std::error_code loading_will_say;
    const std::vector<fs::path> found =
        fs::is_directory(path, loading_will_say) ? programs_under(path) : std::vector<fs::path>{path};
    if (found.empty()) throw InputError(path, "this folder holds no programs");
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

Descriptor lock_folder(const fs::path& folder) {
  Descriptor lock = open_folder(folder);
  checked(lock.get(), "cannot open " + folder.string());
  checked(::flock(lock.get(), LOCK_EX), "cannot lock " + folder.string());
  return lock;
}

Scratch::Scratch(const fs::path& home) {
  const fs::path parent = home / "scratch";
  make_folder(parent);
  // Until the new folder is locked, it would look abandoned to another run.
  const Descriptor turn = lock_folder(parent);
  for_each_abandoned(parent, clear_scratch);
  std::string name = parent / "run-XXXXXX";
  checked(::mkdtemp(name.data()) == nullptr ? -1 : 0, "cannot write in " + parent.string());
  path_ = name;
  lock_ = lock_folder(path_);
}

Scratch::~Scratch() { clear_scratch(path_); }

fs::path Scratch::crash_file(unsigned job) const {
  return path_ / (std::string(crash_prefix) + path_.filename().string() + "-" + std::to_string(job));
}

std::vector<fs::path> Scratch::inherit_crashes() const {
  const Descriptor turn = lock_folder(path_.parent_path());
  std::vector<fs::path> inherited;
  for_each_abandoned(path_.parent_path(), [&](const fs::path& folder) {
    for (const fs::path& crash : clear_scratch(folder)) {
      fs::rename(crash, inherited.emplace_back(path_ / crash.filename()));
    }
    clear_scratch(folder);
  });
  return inherited;
}

}  // namespace zvfuzz
