// Asks php and php-config about themselves, and runs the compiler.
#include "fuzz/cli/php_host.hpp"

#include <boost/container_hash/hash.hpp>
#include <cstdlib>
#include <format>

#include "fuzz/cli/console.hpp"
#include "fuzz/cli/engine.hpp"
#include "fuzz/known/catalogue.hpp"

namespace zvfuzz {
namespace {

constexpr PhpVersion oldest_version{7, 4};
constexpr PhpVersion newest_version{8, 5};
// It must be the one whose libFuzzer the preloaded library holds.
constexpr const char* compiler = "clang++-22";

[[noreturn]] void lack_headers(const fs::path& php, std::string_view what, PhpVersion version) {
  throw std::runtime_error(
      std::format("{} has no {}; install its headers (Debian and Ubuntu: php{}.{}-dev; Fedora: php-devel)",
                  php.string(), what, version.major, version.minor));
}

// Debian's php8.2 has php-config8.2, and its plain `php` is a link to that.
fs::path config_beside(const fs::path& php) {
  const std::string name = php.filename();
  return php.parent_path() / ("php-config" + name.substr(name.starts_with("php") ? 3 : name.size()));
}

// Fills in `php` and `version`.
void identify(const fs::path& php, PhpInstallation& found) {
  const std::string facts = answer(
      {php, {"-n", "-r", "echo PHP_DEBUG ? 'D' : '-', PHP_ZTS ? 'Z' : '-', PHP_VERSION, ' ', PHP_BINARY;"}});
  const std::size_t space = facts.find(' ');
  if (space == std::string::npos || space < 2 || facts.find_first_not_of("DZ-") != 2) {
    throw std::runtime_error(std::format("{} is neither PHP's command line nor a php-config", php.string()));
  }
  found.version = facts.substr(2, space - 2);
  found.php = facts.substr(space + 1);
  const auto refuse = [&](std::string_view what) {
    throw std::runtime_error(
        std::format("{} is {}, which zvfuzz does not support", found.php.string(), what));
  };
  if (facts[0] == 'D') refuse("a debug build (--enable-debug)");
  if (facts[1] == 'Z') refuse("a thread-safe build (ZTS)");
  const PhpVersion version = parse_version(found.version);
  if (version < oldest_version || version > newest_version) {
    refuse(std::format("PHP {}, outside {}.{} to {}.{}", found.version, oldest_version.major,
                       oldest_version.minor, newest_version.major, newest_version.minor));
  }
}

// A header from elsewhere that matters to the extension also changes the preloaded library.
std::string fingerprint(const PhpInstallation& php, const fs::path& preload, const std::string& unit) {
  std::size_t digest = 0;
  boost::hash_combine(digest, unit);
  for (const fs::path& file : {preload, php.include_folder / "main" / "php_config.h"}) {
    boost::hash_combine(digest, std::hash<std::string>()(read_file(file)));
  }
  for (const char* folder : {"fuzz/php", "fuzz/subjects/zend"}) {
    for (const auto& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
      if (entry.is_regular_file()) digest += std::hash<std::string>()(read_file(entry));
    }
  }
  return std::to_string(digest);
}

void compile(const PhpInstallation& php, const fs::path& folder) {
  // Zend's inline functions are compiled here, so ASan sees what they touch. What stays undefined, php and
  // the preloaded libraries have. The headers of PHP 7.4 say `register`.
  Command command{
      compiler,
      {"-std=gnu++23", "-O2", "-DNDEBUG", "-gline-tables-only", "-shared", "-fPIC", "-fuse-ld=lld",
       "-fsanitize=address", "-fsanitize-address-use-after-return=never", "-fvisibility-inlines-hidden",
       "-Wno-register", "-I", source_folder(), folder / "host.cpp", "-o", folder / "zvfuzz.so"}};
  for (const char* part : {".", "main", "Zend", "TSRM"}) {
    command.arguments.insert(command.arguments.end(), {"-isystem", php.include_folder / part});
  }
  output_of(command);
}

void link(const fs::path& target, const fs::path& name) {
  fs::remove(name);
  fs::create_symlink(target, name);
}

}  // namespace

std::string answer(const Command& command) {
  std::string output = output_of(command);
  if (output.ends_with('\n')) output.pop_back();
  return output.substr(output.rfind('\n') + 1);
}

fs::path cache_folder() {
  const char* const cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache == '/') return fs::path(cache) / "zvfuzz";
  const char* const home = std::getenv("HOME");
  if (home == nullptr)
    throw std::runtime_error("set HOME or XDG_CACHE_HOME, to say where the PHP host is kept");
  return fs::path(home) / ".cache" / "zvfuzz";
}

PhpInstallation find_php(const std::string& php_or_config) {
  PhpInstallation found;
  if (fs::path(php_or_config).filename().string().starts_with("php-config")) {
    found.config = find_program(php_or_config);
    identify(answer({found.config, {"--php-binary"}}), found);
  } else {
    identify(php_or_config, found);
    found.config = config_beside(found.php);
    if (!fs::exists(found.config))
      lack_headers(found.php, "php-config beside it", parse_version(found.version));
  }
  found.include_folder = answer({found.config, {"--include-dir"}});
  const fs::path header = found.include_folder / "main" / "php_version.h";
  if (!fs::exists(header) || !read_file(header).contains('"' + found.version + '"')) {
    lack_headers(found.php,
                 std::format("headers of version {} in {}", found.version, found.include_folder.string()),
                 parse_version(found.version));
  }
  return found;
}

fs::path build_host(const PhpInstallation& php, std::string_view name,
                    std::span<const std::string_view> sources) {
  build("zvfuzz_php_host");
  const fs::path preload = build_folder() / "lib" / "zvfuzz" / preload_name;
  const std::size_t pair = std::hash<std::string>()(php.php.string() + preload.string());
  const fs::path folder = cache_folder() / std::format("php-{}-{:016x}", php.version, pair) / name;
  fs::path launcher = folder / "zvfuzz-php";
  make_folder(folder);
  const Descriptor turn = lock_folder(folder);

  std::string unit;  // one, so that PHP's headers are read once
  for (const std::string_view source : sources) unit += std::format("#include \"{}\"\n", source);
  const std::string wanted = fingerprint(php, preload, unit);
  const fs::path stamp = folder / "fingerprint";
  if (fs::exists(stamp) && read_file(stamp) == wanted) return launcher;

  note(std::format("Building the host for PHP {}...", php.version));
  fs::remove(stamp);
  write_file(folder / "host.cpp", unit);
  compile(php, folder);
  const fs::path asan = answer({compiler, {"-print-file-name=" ZVFUZZ_ASAN_LIBRARY}});
  link(asan, folder / asan.filename());
  link(fs::canonical(answer({compiler, {"-print-file-name=libstdc++.so"}})), folder / standard_library_name);
  link(preload, folder / preload_name);
  link(php.php, folder / "php");
  replace_file(launcher, read_file(source_folder() / "fuzz" / "php" / "launcher.sh"));
  fs::permissions(launcher, fs::perms::owner_exec, fs::perm_options::add);
  write_file(stamp, wanted);
  return launcher;
}

}  // namespace zvfuzz
