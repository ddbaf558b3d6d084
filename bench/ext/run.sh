#!/usr/bin/env bash
# Audited calls a second of one cheap function, beside a request for each call.
# usage: bench/run.sh ext
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source ci/packages.sh

if [[ $# -gt 0 ]]; then
  echo "usage: bench/run.sh ext" >&2
  exit 2
fi
install_packages jq make php-cli php-dev
ci/build.sh

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

read -ra includes < <(php-config --includes)
for source in examples/php_extension/hello.c bench/ext/request_per_call.c; do
  clang-22 -std=gnu23 -O1 -shared -fPIC -fsanitize=address "${includes[@]}" "$source" -o "$results/$(basename "$source" .c).so"
done
# The host's library lets PHP load an extension under ASan.
ln -s "$PWD/build/lib/zvfuzz/libzvfuzz_php_host.so" "$results/host.so"
preload="$results/host.so $(clang-22 -print-file-name="libclang_rt.asan-$(uname -m).so")"
php=$(php-config --php-binary)

request_per_call() {
  echo "Running a request for each call" >&2
  USE_ZEND_ALLOC=0 LD_PRELOAD=$preload "$php" -n -d "extension=$results/hello.so" \
    -d "extension=$results/request_per_call.so" -d register_argc_argv=0 -d variables_order=G /dev/null
}

# fuzz SECONDS: from an empty corpus. The shell cannot count the CPU time of what runs in the sandbox.
fuzz() {
  build/bin/zvfuzz ext examples/php_extension --only string_keys --time "$1" --jobs 1 --seed 1 --json --no-sandbox \
    --work "$results/work-$1" >"$results/summary" 2>&3
}

fuzz 0.1 3>&2 # builds the extension and the host
# The baseline runs first and last, so that a drift in the machine's speed does not favour either side.
before=$(request_per_call)
TIMEFORMAT='%U %S'
{ time fuzz 10; } 3>&2 2>"$results/time"
after=$(request_per_call)

awk -v calls="$(jq '.functions[0].calls' "$results/summary")" -v baseline=$(((before + after) / 2)) '{
  audited = calls / ($1 + $2)
  printf "a request for each call %9d calls a second\n", baseline
  printf "zvfuzz ext              %9d calls a second\n", audited
  printf "ratio %.1fx\n", audited / baseline
}' "$results/time"
