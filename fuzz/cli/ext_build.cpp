// phpize, configure and make, on a copy of the sources.
#include "fuzz/cli/ext_build.hpp"

#include <algorithm>
#include <format>
#include <thread>

#include "fuzz/cli/console.hpp"

namespace zvfuzz {
namespace {

// Clang refuses some C that GCC accepts, and its warnings are beside the point here.
constexpr const char* plain_flags =
    "-O1 -g -w -Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion "
    "-Wno-incompatible-function-pointer-types -Wno-incompatible-pointer-types";
constexpr const char* instrumentation =
    "-fsanitize=address -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp -fno-omit-frame-pointer "
    "-fno-optimize-sibling-calls";

// An earlier build in the user's folder would be taken as up to date.
bool is_left_out(const fs::path& path) {
  constexpr std::array built{".o", ".lo", ".la", ".dep", ".cache"};
  return path.filename().string().starts_with('.') ||
         std::ranges::count(built, path.extension().string()) > 0 ||
         (path.parent_path().filename() == "modules" && path.extension() == ".so");
}

// Relative to the folder, and sorted.
std::vector<fs::path> sources_in(const fs::path& folder, const fs::path& work) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    std::error_code absent;
    const bool leads_back =
        entry->is_symlink() && folder.string().starts_with(fs::weakly_canonical(*entry).string());
    if (is_left_out(*entry) || leads_back || fs::equivalent(*entry, work, absent)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(files);
  return files;
}

void run_step(const fs::path& folder, std::vector<std::string> words) {
  const std::string step = fs::path(words[0]).filename();
  words.insert(words.begin(), {"-C", folder});
  const Completed ran = run_to_end({"env", words, {{"MAKEFLAGS", ""}}});
  if (ran.status != 0)
    throw std::runtime_error(
        std::format("cannot build the extension; {} says:\n{}", step, last_lines(ran.output)));
}

// Returns the library.
fs::path build_in(const fs::path& folder, const PhpInstallation& php) {
  // Debian's php-config8.2 has phpize8.2 beside it.
  const std::string suffix = php.config.filename().string().substr(std::string_view("php-config").size());
  run_step(folder, {php.config.parent_path() / ("phpize" + suffix)});
  // Without the sanitizer, configure's many test programs build several times as fast.
  const std::string flags = std::format("{} -fdebug-prefix-map={}=.", plain_flags, folder.string());
  run_step(folder, {"./configure", "--with-php-config=" + fs::absolute(php.config).string(), "CC=clang-22",
                    "CXX=clang++-22", "CFLAGS=" + flags, "CXXFLAGS=" + flags});
  run_step(folder, {"make", std::format("-j{}", std::max(1U, std::thread::hardware_concurrency())),
                    std::format("CC=clang-22 {}", instrumentation),
                    std::format("CXX=clang++-22 {}", instrumentation)});
  for (const fs::path& file : files_in(folder / "modules")) {
    if (file.extension() == ".so") return file;
  }
  throw std::runtime_error("the extension's build made no library in modules/");
}

fs::path build(const fs::path& source, const PhpInstallation& php, const fs::path& work) {
  const std::hash<std::string> hash;
  const std::vector<fs::path> files = sources_in(source, work);
  std::size_t digest = hash(std::format("{} {} {}", php.version, plain_flags, instrumentation));
  for (const fs::path& file : files)
    digest = hash(std::format("{} {} {}", digest, file.string(), hash(read_file(source / file))));

  const fs::path kept =
      cache_folder() / "extensions" / std::format("{:016x}", hash(source.string() + php.php.string()));
  make_folder(kept);
  const Descriptor turn = lock_folder(kept);
  const fs::path home = kept / std::format("{:016x}", digest);
  if (const std::vector<fs::path> built = files_in(home); !built.empty()) return built.front();

  note(std::format("Building {} for PHP {}...", source.string(), php.version));
  // phpize refuses a path with a space in it.
  const TemporaryFolder copy;
  for (const fs::path& file : files) {
    make_folder((copy.path() / file).parent_path());
    fs::copy_file(source / file, copy.path() / file);
    fs::permissions(copy.path() / file, fs::perms::owner_write, fs::perm_options::add);
  }
  const fs::path library = build_in(copy.path(), php);
  for (const fs::path& earlier : fs::directory_iterator(kept)) fs::remove_all(earlier);
  make_folder(kept / "draft");
  fs::copy_file(library, kept / "draft" / library.filename());
  fs::rename(kept / "draft", home);
  return home / library.filename();
}

ExtensionBinary describe(const fs::path& library, const fs::path& source = {}) {
  const std::string bytes = read_file(library);
  if (!bytes.starts_with("\177ELF")) throw std::runtime_error(library.string() + " is not a shared library");
  const auto imports = [&](const char* symbol) { return bytes.contains(symbol); };
  return {library.stem(), library, source, imports("__asan_init"),
          imports("__sanitizer_cov_8bit_counters_init")};
}

}  // namespace

ExtensionBinary find_extension(const std::string& extension, const PhpInstallation& php,
                               const fs::path& work) {
  if (fs::exists(fs::path(extension) / "config.m4") || fs::exists(fs::path(extension) / "config0.m4")) {
    const fs::path source = fs::canonical(extension);
    return describe(build(source, php, work), source);
  }
  const bool is_name = extension.find_first_of("/.") == std::string::npos;
  if (!is_name && fs::is_directory(extension)) {
    throw std::runtime_error(extension + " has no config.m4, so phpize cannot build it");
  }
  if (!is_name && fs::exists(extension)) return describe(fs::canonical(extension));
  if (!is_name) throw std::runtime_error(extension + " does not exist");

  const char* const is_built_in = "exit(extension_loaded($argv[1]) ? 0 : 1);";
  if (run_to_end({php.php, {"-n", "-r", is_built_in, "--", extension}}).status == 0) return {extension};
  const fs::path installed = fs::path(answer({php.config, {"--extension-dir"}})) / (extension + ".so");
  if (fs::exists(installed)) return describe(fs::canonical(installed));
  throw std::runtime_error(
      std::format("{} is neither a folder with a config.m4, nor built into PHP {}, nor in {}", extension,
                  php.version, installed.parent_path().string()));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = "/tmp/zvfuzz-XXXXXX";
  checked(::mkdtemp(name.data()) == nullptr ? -1 : 0, "cannot write in /tmp");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace zvfuzz
