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

inputs=20000
scripts=200
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir inputs scripts
"$root/build/bench/zvfuzz-php-programs" $inputs $scripts
XDG_CACHE_HOME=$work "$root/build/bin/zvfuzz" repro --php "$php" inputs/0 >&2

# Without arguments libFuzzer would fuzz. With a folder and no runs, it checks each file once.
check_in_host() {
  ASAN_OPTIONS=symbolize=0 zvfuzz/php-*/zend/zvfuzz-php -runs=0 inputs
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

# The baseline runs first and last, so that a drift in the machine's speed does not favour either side.
before=$(timed start_php_for_each)
host=$(timed check_in_host)
after=$(timed start_php_for_each)
awk -v version="$("$php" -n -r 'echo PHP_VERSION;')" -v inputs=$inputs -v scripts=$scripts '{
  host = inputs / ($1 + $2)
  baseline = 2 * scripts / ($3 + $4 + $5 + $6)
  printf "Programs of 20 statements per processor second, on PHP %s\n", version
  printf "%-14s %8.0f\n%-14s %8.0f\n\n%.0fx\n", "php for each", baseline, "the host", host, host / baseline
}' <<<"$host $before $after"
