#!/usr/bin/env bash
# Mutation score: how many mechanical changes to the runtime the fuzzer notices. See --help.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source ci/packages.sh

install_packages python3
ci/build.sh
exec python3 bench/mutants/mutants.py "$@"
