#!/usr/bin/env bash
# Times zv beside the Zend engine of each given PHP: bench/run.sh runtime [--php PHP_CONFIG]... [FILTER]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build/bench-runtime

fail() {
  echo "$1" >&2
  exit 2
}

configs=()
filter=
while [[ $# -gt 0 ]]; do
  if [[ $1 == --php && $# -gt 1 ]]; then
    found=$(command -v "$2") || fail "There is no php-config at $2"
    configs+=("$(realpath --no-symlinks "$found")")
    shift
  elif [[ $1 != -* && -z $filter ]]; then
    filter=$1
  else
    fail "usage: bench/run.sh runtime [--php PHP_CONFIG]... [REGULAR EXPRESSION for the rows]"
  fi
  shift
done

cd "$root"
source ci/packages.sh
install_packages clang-22 ninja-build libbenchmark-dev libtsl-ordered-map-dev
install_boost
if [[ ${#configs[@]} -eq 0 ]]; then
  install_packages php-cli php-dev
  configs=("$(command -v php-config)")
fi
binaries=()
for config in "${configs[@]}"; do
  binaries+=("$("$config" --php-binary)")
  [[ $("$config" --vernum) -ge 80200 ]] || fail "The benchmark needs the php-config of PHP 8.2 or later: $config"
done

cmake -S bench/runtime -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-22 \
  -DCMAKE_PREFIX_PATH="$boost_prefix" -DPHP_CONFIGS="$(IFS=';' && echo "${configs[*]}")" >&2
cmake --build "$build" >&2

# From here, so that no path has to survive PHP's parsing of settings.
cd "$build"
"${binaries[0]}" -n "$root/bench/runtime/drive.php" "$filter" "${binaries[@]}"
