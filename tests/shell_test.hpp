// A fixture for tests that use the product as people do: from a shell, in a folder with a space in its name.
#pragma once

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace zvfuzz {

inline std::string contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

struct Ran {
  int status;
  std::string out;
  std::string err;
};

inline std::ostream& operator<<(std::ostream& stream, const Ran& ran) {
  return stream << "status " << ran.status << "\n" << ran.out << "\n" << ran.err;
}

class ShellTest : public testing::Test {
 protected:
  void SetUp() override {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    home_ = std::filesystem::path(ZVFUZZ_BINARY_DIR) / "tests/scratch" / test.test_suite_name() / test.name();
    std::filesystem::remove_all(home_);
    std::filesystem::create_directories(here());
    // Paths reach the shell as variables, whatever they hold.
    setenv("SOURCE", ZVFUZZ_SOURCE_DIR, 1);
    setenv("BUILD", ZVFUZZ_BINARY_DIR, 1);
    setenv("TEST_HOME", home_.c_str(), 1);
  }

  [[nodiscard]] std::filesystem::path here() const { return home_ / "my project"; }

  // Runs Bash in `here()`, with the built programs on the path and $SOURCE and $BUILD set.
  Ran sh(const std::string& script) {
    std::ofstream(home_ / "script") << script;
    // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed
    const int status = std::system(R"(cd "$TEST_HOME/my project" && PATH="$BUILD/bin:$PATH" )"
                                   R"(bash ../script </dev/null >../out 2>../err)");
    return {WEXITSTATUS(status), contents(home_ / "out"), contents(home_ / "err")};
  }

  // The same, and it must end with this status.
  Ran expect_status(int status, const std::string& script) {
    Ran ran = sh(script);
    EXPECT_EQ(ran.status, status) << script << "\n" << ran;
    return ran;
  }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((here() / name).parent_path());
    std::ofstream(here() / name, std::ios::binary) << text;
  }
  [[nodiscard]] std::string read(const std::string& name) const { return contents(here() / name); }

 private:
  std::filesystem::path home_;
};

}  // namespace zvfuzz
