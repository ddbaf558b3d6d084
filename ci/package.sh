#!/usr/bin/env bash
# Builds a .deb and a .tar.gz in build/packages/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

ci/build.sh installed-faults
cpack --config build/CPackConfig.cmake
rm -r build/packages/_CPack_Packages
