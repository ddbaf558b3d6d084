#!/usr/bin/env bash
# Runs one benchmark suite: bench/SUITE/run.sh gets the remaining arguments.
set -euo pipefail

bench=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if [[ $# -gt 0 && -x "$bench/$1/run.sh" ]]; then
  exec "$bench/$1/run.sh" "${@:2}"
fi

echo "usage: bench/run.sh SUITE [ARGUMENT...], where SUITE is one of:" >&2
for script in "$bench"/*/run.sh; do
  echo "  $(basename "$(dirname "$script")")" >&2
done
exit 2
