#!/usr/bin/env bash
# Fuzzes the `all` target under AFL++ until its first crash, which zvfuzz then shrinks and explains.
#
# usage: ci/afl.sh [SECONDS [FAULT]]
# Exit status: 0 nothing found, 1 a finding, 2 could not do the job.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=ci/packages.sh
source "$root/ci/packages.sh"

seconds=${1-60}
fault=${2-}
if [[ ! $seconds =~ ^[1-9][0-9]*$ || $# -gt 2 || (-n $fault && ! -f $root/fuzz/faults/$fault.patch) ]]; then
  echo "usage: ci/afl.sh [SECONDS [FAULT]], where \`zvfuzz faults --list\` names the faults" >&2
  exit 2
fi
target=${fault:+afl-fault-$fault}
target=${target:-afl-target}

install_packages afl++
"$root/ci/build.sh" "$target"

mkdir -p .zvfuzz/afl
work=$(mktemp -d ".zvfuzz/afl/$target.XXXX")
# AFL++ passes over a seed that fails, so it starts from one that cannot.
echo "<?php" >"$work/empty.php"
"$root/build/bin/zvfuzz-seeds" "$work/seeds" "$work/empty.php" || exit 2

# The last three let it run on a shared machine, whose settings are not ours to change.
AFL_CUSTOM_MUTATOR_LIBRARY=$root/build/afl/afl-mutator.so AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1 \
  AFL_BENCH_UNTIL_CRASH=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
  afl-fuzz -V "$seconds" -t 10000 -G 4096 -i "$work/seeds" -o "$work" -- "$root/build/afl/$target" \
  >"$work/log" 2>&1 || { tail -n 20 "$work/log" >&2 && exit 2; }

grep -E '^(execs_done|edges_found|saved_crashes|saved_hangs) ' "$work/default/fuzzer_stats" >&2
for input in "$work"/default/{crashes,hangs}/id:*; do
  [[ -f $input ]] || continue
  "$root/build/bin/zvfuzz" min ${fault:+--fault "$fault"} "$input" --output "$work/program.php"
  echo "$input failed under AFL++, and passes when replayed alone." >&2
  exit 1
done
echo "No findings."
