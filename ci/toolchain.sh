#!/usr/bin/env bash
# Makes GCC 16, CMake 4.4 and Node.js 26 the defaults of a Debian 12 container, whose own are too old. It takes them
# from conda-forge with micromamba, and changes the whole system, so no other script calls it. Run it as root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

prefix=/opt/zvfuzz-toolchain
target=x86_64-conda-linux-gnu
if ! command -v micromamba >/dev/null; then
  echo "$0 needs micromamba on the PATH." >&2
  exit 2
fi

install_packages clang-22 libc6-dev
# Apart, so that the system's loader finds no other libraries than GCC's.
install_from_conda gxx_impl_linux-64=16 "$prefix/gcc"
install_from_conda cmake=4.4 "$prefix/cmake"
install_from_conda nodejs=26 "$prefix/node"
ln -sf "$prefix"/cmake/bin/{cmake,cpack,ctest} "$prefix"/node/bin/{node,npm} /usr/local/bin/

# Programs are built on Debian's C library, not on the old one that comes with this GCC.
rm -rf "$prefix/gcc/$target/sysroot"
printf '#!/bin/sh\nexec %s --sysroot=/ "$@"\n' "$prefix/gcc/bin/$target-g++" >/usr/local/bin/g++
chmod +x /usr/local/bin/g++
ln -sf g++ /usr/local/bin/c++

# Clang reads this file at each start.
echo "--gcc-install-dir=$(dirname "$(/usr/local/bin/g++ -print-libgcc-file-name)")" \
  >"/usr/lib/llvm-22/bin/$(clang-22 -dumpmachine).cfg"
echo "$prefix/gcc/lib" >/etc/ld.so.conf.d/00-zvfuzz-toolchain.conf
ldconfig
