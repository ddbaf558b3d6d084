#!/usr/bin/env bash
# Installs what is missing and builds build/bin/zvfuzz with its fuzz targets. Arguments name further CMake
# targets. With CI set, warnings are errors. It prints to standard error only, and fails with status 2.
set -euo pipefail
exec >&2
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

boost=libboost1.81-dev
private_boost=$PWD/build/boost

# Debian's versions of Boost exclude each other, so beside another one the headers are only unpacked.
unpack_boost() {
  [[ -d $private_boost/usr ]] && return
  echo "Another version of Boost is installed and stays. Unpacking $boost into $private_boost"
  rm -rf "$private_boost"
  mkdir -p "$private_boost"
  (
    cd "$private_boost" &&
      apt-get -qq download "$boost" &&
      dpkg-deb --extract ./*.deb unpacked &&
      mv unpacked/usr usr &&
      rm -r unpacked ./*.deb
  ) || exit 2
}

install_packages clang-19 libclang-rt-19-dev lld-19 llvm-19 cmake ninja-build patch \
  libcli11-dev libfmt-dev libgmock-dev libgtest-dev libtsl-ordered-map-dev libxxhash-dev
if command -v apt-get >/dev/null && [[ -e /usr/include/boost/version.hpp ]] && ! is_installed "$boost"; then
  unpack_boost
else
  install_packages "$boost"
fi

cmake --preset default --log-level=WARNING -DCMAKE_PREFIX_PATH="$private_boost/usr" \
  -DCMAKE_COMPILE_WARNING_AS_ERROR="${CI:+ON}" || exit 2
cmake --build build --parallel "$(nproc)" --target all "$@" || exit 2
