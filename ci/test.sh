#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. Arguments go to ctest, as in `ci/test.sh -R Parser`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

install_packages g++ gdb php-cli php-dev

# The model follows this version of PHP. Without it, the tests that compare against it are skipped.
install_from_conda php=8.5.9 "$PWD/build/php-8.5.9"

ci/build.sh tests
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600 "$@"
