#!/usr/bin/env bash
# Installs what is missing and builds build/bin/zvfuzz with its fuzz targets. Arguments name further CMake
# targets. With CI set, warnings are errors. It prints to standard error only, and fails with status 2.
set -euo pipefail
exec >&2
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

install_packages clang-22 libclang-rt-22-dev lld-22 llvm-22 ninja-build patch \
  libcli11-dev libgmock-dev libgtest-dev libtsl-ordered-map-dev libxxhash-dev
install_boost

# The lock is the one that zvfuzz takes to build a seeded fault.
mkdir -p build
flock build cmake --preset default --log-level=WARNING -DCMAKE_PREFIX_PATH="$boost_prefix" \
  ${CI:+-DCMAKE_COMPILE_WARNING_AS_ERROR=ON} || exit 2
flock build cmake --build build --parallel "$(nproc)" --target all "$@" || exit 2
