# shellcheck shell=bash
# What the scripts of the extension tests share.
set -e
# The hosts take seconds to build.
export XDG_CACHE_HOME=$BUILD/tests/cache
export PLANTED=$SOURCE/tests/ext/planted

has_sandbox() { bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null; }

# Many containers allow no sandbox, and the tests' own extensions do no harm without one.
zv() {
  if has_sandbox; then zvfuzz "$@"; else zvfuzz "$@" --no-sandbox; fi
}

# compile SOURCE [FLAG...]: a library in this folder, with no instrumentation.
compile() {
  # shellcheck disable=SC2046
  clang-22 -std=gnu23 -O1 -g -shared -fPIC $(php-config --includes) "$@" -o "$(basename "$1" .c).so"
}

# fuzz_until COUNT ARGUMENT...: runs `ext` until it has saved that many findings, so that a slow machine only takes
# longer. The summary goes to summary.json.
fuzz_until() {
  local flags=(--time 120 --jobs 1 --seed 1 --json)
  has_sandbox || flags+=(--no-sandbox)
  zvfuzz ext "${@:2}" "${flags[@]}" >summary.json &
  while kill -0 $! 2>/dev/null && (($(compgen -G '.zvfuzz/ext/*/findings/*' | wc -l) < $1)); do sleep 0.1; done
  kill $! 2>/dev/null || true
  wait $!
}

# run_phpt LIBRARY TEST...: with PHP's own runner. Its status is 1 if a test fails.
run_phpt() {
  # It writes beside itself.
  local runner=$TEST_HOME/run-tests.php
  cp "$(php-config --extension-dir)/build/run-tests.php" "$runner"
  NO_INTERACTION=1 REPORT_EXIT_STATUS=1 TEST_PHP_EXECUTABLE=$(php-config --php-binary) \
    php -n "$runner" -n -q --no-color -d "extension=$1" "${@:2}"
}
