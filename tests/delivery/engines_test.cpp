// The targets under other drivers: OSS-Fuzz's build contract, and AFL++.
#include "tests/delivery/installed.hpp"

namespace zvfuzz {
namespace {

using OtherEngines = ShellTest;

// OSS-Fuzz's variables for AddressSanitizer, less the optimiser. Debian's libFuzzer needs libstdc++ as well.
TEST_F(OtherEngines, TheOssFuzzBuildGivesSelfContainedTargets) {
  if (!std::filesystem::exists(ZVFUZZ_BINARY_DIR "/libc++")) GTEST_SKIP() << ".ci/run unpacks libc++";
  const Ran ran = expect_status(0, R"(
    set -e
    llvm=$(mktemp -d) && trap 'rm -r "$llvm"' EXIT
    ln -s "$BUILD"/libc++/usr/lib/llvm-22/{include,lib/libc++.a,lib/libc++abi.a} "$llvm"
    export CC=clang-22 CXX=clang++-22 OUT=$PWD/out WORK=$PWD
    export CFLAGS="-O0 -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -fsanitize=address -fsanitize=fuzzer-no-link"
    export CXXFLAGS="$CFLAGS -stdlib=libc++ -nostdinc++ -isystem $llvm/include/c++/v1 -L$llvm -Qunused-arguments"
    export LIB_FUZZING_ENGINE="-fsanitize=fuzzer -l:libstdc++.so.6" CMAKE_PREFIX_PATH=$BUILD/boost/usr
    (cd "$SOURCE" && bash -eu ci/oss-fuzz/build.sh) >&2

    mv out elsewhere && cd elsewhere
    for name in $(zvfuzz targets | grep -o '^[a-z]\+'); do
      target=zvfuzz-$name
      grep -qx "dict = $target.dict" "$target.options"
      mkdir "$name" && (cd "$name" && cmake -E tar xf "../${target}_seed_corpus.zip")
      zvfuzz repro "$name"
      "./$target" -runs=100 -seed=1 -dict="$target.dict" "$name" 2>&1 | grep -E 'DONE +cov: [0-9]{3}'
    done
    objdump -d zvfuzz-all | grep -c 'call.*<__ubsan' | xargs test 200 -gt
    rm zvfuzz-*)");
  EXPECT_THAT(ran.out, HasSubstr("DONE"));
}

TEST_F(OtherEngines, AflFindsASeededFault) {
  if (sh("command -v afl-fuzz").status != 0) GTEST_SKIP() << ".ci/run installs AFL++";
  const Ran ran = expect_status(1, R"("$SOURCE/ci/afl.sh" 120 double-free)");
  EXPECT_THAT(ran.err, testing::ContainsRegex("saved_crashes +: [1-9]"));
  EXPECT_THAT(ran.err, HasSubstr("double free: "));
}

}  // namespace
}  // namespace zvfuzz
