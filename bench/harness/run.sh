#!/usr/bin/env bash
# Checked operations a second: every fuzz target beside a plain libFuzzer harness.
# usage: bench/run.sh harness [SECONDS]     (for each target; default 8)
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1:-8}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: bench/run.sh harness [SECONDS]" >&2
  exit 2
fi
ci/build.sh zvfuzz-plain-harness zvfuzz-harness-report

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

# fuzz BINARY NAME: one run from an empty corpus. NAME.time gets its user and system seconds.
fuzz() {
  local TIMEFORMAT='%U %S'
  echo "Running $2 for $seconds s" >&2
  if ! { time ZVFUZZ_TOTALS=$results/$2.totals "$1" -seed=1 -max_total_time="$seconds" -verbosity=0 \
    -artifact_prefix=build/ 2>"$results/$2.log"; } 2>"$results/$2.time"; then
    cat "$results/$2.log" >&2
    exit 1
  fi
}

# The baseline runs first and last, so that a drift in the machine's speed does not favour either side.
fuzz build/bench/zvfuzz-plain-harness baseline-before
for target in $(build/bench/zvfuzz-harness-report); do
  fuzz "build/bin/zvfuzz-$target" "$target"
done
fuzz build/bench/zvfuzz-plain-harness baseline-after
build/bench/zvfuzz-harness-report "$results"
