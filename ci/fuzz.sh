#!/usr/bin/env bash
# Builds, then fuzzes every target for a minute in all. Arguments go to `zvfuzz run`.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
"$root/ci/build.sh"
exec "$root/build/bin/zvfuzz" run "$@"
