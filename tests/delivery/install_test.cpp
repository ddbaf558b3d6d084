// The packages and the CMake interfaces, used outside the checkout and with the checkout out of sight.
#include "tests/delivery/installed.hpp"

namespace zvfuzz {
namespace {

// `elsewhere SCRIPT` runs it in $away. Where the kernel allows, the checkout and the build are empty there.
constexpr const char* away_from_the_checkout = R"(
  set -e
  away="$(mktemp -d)/new home"; mkdir "$away"
  trap 'chmod -R u+w "$away"; rm -r "${away%/*}"' EXIT
  hide=(bwrap --dev-bind / / --tmpfs "$BUILD" --tmpfs "$SOURCE")
  "${hide[@]}" true || hide=()
  elsewhere() (cd "$away" && XDG_CACHE_HOME=$away/cache "${hide[@]}" bash -ec "$1")
  add_consumer() {
    cp -r "$SOURCE/tests/delivery/consumer" "$away"
    cp "$SOURCE"/examples/{hello.cpp,example_module.*} "$away/consumer"
  }
  export without_fuzzing="-G Ninja -DCMAKE_CXX_COMPILER=g++ -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON"
)";

using Install = ShellTest;

TEST_F(Install, TheArchiveWorksWhereverItIsUnpacked) {
  const Ran ran = expect_status(0, std::string(away_from_the_checkout) + R"(
    cpack --config "$BUILD/CPackConfig.cmake" -G TGZ -B packages
    mkdir "$away/zv" && tar -xzf packages/*.tar.gz --strip-components=1 -C "$away/zv" && rm -r packages
    chmod -R a-w "$away/zv"
    elsewhere '
      ln -s zv/bin/zvfuzz .
      ./zvfuzz --version
      zv/share/zvfuzz/ci/change.sh --time 3 && cat zvfuzz-report/summary.md
      ./zvfuzz run --fault leak --time 2 --jobs 1 && exit 3
      originals=(.zvfuzz/faults/leak/findings/*/original)
      ./zvfuzz min --fault leak "${originals[0]}" -o small.php && exit 4
      ./zvfuzz repro small.php
      ./zvfuzz cov table --work zvfuzz-report
      ./zvfuzz run table --php php-config --time 2 --jobs 1
      bwrap --unshare-all --ro-bind / / --proc /proc true || flag=--no-sandbox
      ! ./zvfuzz ext zv/share/zvfuzz/examples/php_extension --time 1 --jobs 1 $flag'
  )");
  EXPECT_THAT(ran.out, HasSubstr("zvfuzz 0."));
  EXPECT_THAT(ran.out, HasSubstr("## zvfuzz run: no findings"));
  EXPECT_THAT(ran.out, HasSubstr("leak: "));
  EXPECT_THAT(ran.out, HasSubstr("runtime/src/array.cpp"));
  EXPECT_THAT(ran.out, HasSubstr("leak: hello_world() leaks"));
}

TEST_F(Install, TheDebianPackageHoldsTheCommandAndTheRuntime) {
  const Ran ran = expect_status(0, std::string(away_from_the_checkout) + R"(
    cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B packages
    dpkg-deb --field packages/*.deb Package Depends
    dpkg-deb --extract packages/*.deb "$away" && rm -r packages
    add_consumer
    elsewhere '
      usr/bin/zvfuzz run table --time 1 --jobs 1
      cmake -S consumer -B build $without_fuzzing -DCMAKE_PREFIX_PATH="$PWD/usr"
      cmake --build build && build/hello package'
  )");
  EXPECT_THAT(ran.out, HasSubstr("Package: zvfuzz"));
  EXPECT_THAT(ran.out, HasSubstr("No findings"));
  EXPECT_THAT(ran.out, HasSubstr("string(7) \"package\""));
}

TEST_F(Install, FetchContentGivesTheRuntimeWithoutClangOrTheFuzzingLibraries) {
  const Ran ran = expect_status(0, std::string(away_from_the_checkout) + R"(
    git init -q -b main "$away/zvfuzz"
    git -C "$away/zvfuzz" --work-tree "$SOURCE" add -A
    git -C "$away/zvfuzz" -c user.name=test -c user.email= commit -q -m "The working tree"
    add_consumer
    elsewhere '
      cmake -S consumer -B build $without_fuzzing -DURL="file://$PWD/zvfuzz"
      cmake --build build && build/hello fetched'
  )");
  EXPECT_THAT(ran.out, HasSubstr("string(7) \"fetched\""));
}

}  // namespace
}  // namespace zvfuzz
