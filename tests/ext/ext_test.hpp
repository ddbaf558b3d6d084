// A fixture for `zvfuzz ext`, with the shell functions of functions.sh.
#pragma once

#include "tests/shell_test.hpp"

namespace zvfuzz {

using testing::HasSubstr;
using testing::Not;

class Ext : public ShellTest {
 protected:
  // The script stops at the first command that fails.
  Ran expect(int status, const std::string& script) {
    return expect_status(status, "source \"$SOURCE/tests/ext/functions.sh\"\n" + script);
  }
  bool has_sandbox() { return expect(0, "has_sandbox || echo no").out.empty(); }
};

}  // namespace zvfuzz
