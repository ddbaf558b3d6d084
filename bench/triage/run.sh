#!/usr/bin/env bash
# How small, quick and repeatable the finding of each seeded fault is. Arguments name faults.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source ci/packages.sh

install_packages python3
ci/build.sh
exec python3 bench/triage/triage.py "$@"
