#!/usr/bin/env bash
# Programs checked a second: the host inside PHP, beside starting php for each.
# usage: bench/run.sh php [PHP]     (a php with its php-config beside it; default: the one on the PATH)
set -euo pipefail

if [[ $# -gt 1 ]] || ! php=$(command -v "${1:-php}"); then
  echo "usage: bench/run.sh php [PHP], where PHP is a php with its php-config beside it" >&2
  exit 2
fi
php=$(realpath "$php")
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
"$root/ci/build.sh" zvfuzz-php-programs

inputs=60000
scripts=200
rounds=3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
XDG_CACHE_HOME=$work "$root/build/bin/zvfuzz" repro --php "$php" "$root/corpus/table/next-key.php" >&2
launcher=$(echo "$work"/zvfuzz/php-*/zend/zvfuzz-php)

# With a folder and no runs of its own, libFuzzer checks each file once.
check_in_host() {
  ASAN_OPTIONS=symbolize=0 "$launcher" -runs=0 inputs
}

# A script that meets one of PHP's crashes has taken its time all the same.
start_php_for_each() {
  local script
  for script in scripts/*; do
    "$php" -n "$script" || true
  done
}

# Prints the user and system seconds of a command and its children.
timed() {
  local TIMEFORMAT='%U %S'
  { time "$1" >log 2>&1; } 2>&1 || {
    tail -n 40 log >&2
    exit 1
  }
}

echo "Programs of 20 statements per processor second, on PHP $("$php" -n -r 'echo PHP_VERSION;')"
printf '%-10s %12s %9s %7s\n' programs "php for each" "the host" ratio
for kind in bulk plain; do
  mkdir -p "$work/$kind"/{inputs,scripts}
  cd "$work/$kind"
  "$root/build/bench/zvfuzz-php-programs" $inputs $scripts $kind
  # The two take turns, so that a drift in the machine's speed does not favour either side.
  for ((round = 0; round < rounds; round++)); do
    baseline=$(timed start_php_for_each)
    host=$(timed check_in_host)
    echo "$host $baseline"
  done | awk -v kind=$kind -v inputs=$inputs -v scripts=$scripts '
    { host_seconds += $1 + $2; baseline_seconds += $3 + $4 }
    END {
      host = NR * inputs / host_seconds
      baseline = NR * scripts / baseline_seconds
      printf "%-10s %12.0f %9.0f %6.0fx\n", kind, baseline, host, host / baseline
    }'
done
