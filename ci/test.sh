#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. Arguments go to ctest, as in `ci/test.sh -R Parser`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

install_packages g++ gdb php-cli php-dev

# The model follows this version of PHP. Without it, the tests that compare against it are skipped.
model_php=8.5.9
prefix=$PWD/build/php-$model_php
if [[ ! -x $prefix/bin/php ]] && command -v micromamba >/dev/null; then
  echo "Installing PHP $model_php from conda-forge into $prefix" >&2
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "php=$model_php" >&2
fi

ci/build.sh tests
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600 "$@"
