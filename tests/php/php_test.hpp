// A fixture for tests that run a real PHP: the one on the PATH, or one that ci/test.sh put in the build
// folder.
#pragma once

#include "tests/shell_test.hpp"

namespace zvfuzz {

class PhpTest : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    // All tests share the hosts, which take seconds to build.
    setenv("XDG_CACHE_HOME", ZVFUZZ_BINARY_DIR "/tests/cache", 1);
    setenv("PHP", "php", 1);
  }

  // Points $PHP at that release, if it is installed.
  static bool use_release(const std::string& version) {
    const std::string php = ZVFUZZ_BINARY_DIR "/php-" + version + "/bin/php";
    return std::filesystem::exists(php) && setenv("PHP", php.c_str(), 1) == 0;
  }

  std::string php_version() { return expect_status(0, R"("$PHP" -n -r 'echo PHP_VERSION;')").out; }
};

}  // namespace zvfuzz
