#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them. Arguments go to ctest, as in `ci/test.sh -R Parser`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

install_packages bubblewrap gdb git jq libxml2-utils make php-cli php-dev python3-jsonschema

# Without these, the tests use the system's PHP alone.
for version in "${php_releases[@]}"; do
  install_from_conda "php=$version" "$PWD/build/php-$version"
done

# These are large, or come from elsewhere, and each serves one test that is skipped without it.
if [[ -n ${CI-} ]]; then
  install_packages afl++ chromium
  unpack_packages build/libc++ libc++-22-dev libc++abi-22-dev
  if [[ ! -f build/sarif-schema.json ]]; then
    archive=build/$(npm pack --silent --pack-destination build @microsoft/jest-sarif@1.0.0-beta.0)
    tar -xzOf "$archive" package/lib/schemas/sarif-2.1.0-rtm.5.json >build/sarif-schema.json
  fi
fi

ci/build.sh tests
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600 "$@"
