// A fixture with zvfuzz installed in `prefix`, and first on the path.
#pragma once

#include "tests/shell_test.hpp"

namespace zvfuzz {

using testing::HasSubstr;
using testing::Not;

class InstalledTest : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    ASSERT_EQ(sh(R"(cmake --install "$BUILD" --prefix prefix)").status, 0);
  }
  void TearDown() override { std::filesystem::remove_all(here() / "prefix"); }

  // The script stops at the first command that fails.
  Ran expect(int status, const std::string& script) {
    return expect_status(status, "set -e; unset GITHUB_STEP_SUMMARY; PATH=$PWD/prefix/bin:$PATH\n" + script);
  }
};

}  // namespace zvfuzz
