#!/usr/bin/env bash
# Runs clang-tidy on every C and C++ source.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

install_packages clang-tidy-22 git jq libbenchmark-dev php-dev

# Nearly all the time goes on library headers, so each target's sources are checked as one unit. A file-local name
# must therefore be unique in its target.
cmake --preset default -B build/tidy --log-level=WARNING -DCMAKE_PREFIX_PATH="$boost_prefix" \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 >/dev/null
declare -A unchecked
while IFS= read -r source; do
  unchecked[$PWD/$source]=1
done < <(git ls-files --cached --others --exclude-standard '*.c' '*.cpp')

# A unit is left out if it holds only generated sources, or ones that another unit has.
units=()
while IFS= read -r unit; do
  before=${#unchecked[@]}
  while IFS= read -r source; do
    unset 'unchecked[$source]'
  done < <(sed -n 's/^#include "\(.*\)"$/\1/p' "$unit")
  [[ ${#unchecked[@]} -eq $before ]] || units+=("$unit")
done < <(jq -r '.[].file' build/tidy/compile_commands.json)

status=0
# clang-tidy does not read the file that tells Clang where GCC is.
gcc=--extra-arg=--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")
tidy() { xargs -0 -P "$(nproc)" -I{} clang-tidy-22 --quiet "$gcc" {} "$@" || status=1; }
printf '%s\0' "${units[@]}" >build/tidy/units
tidy -p build/tidy <build/tidy/units

# The rest are compiled outside this build: against a PHP, an installation or AFL++.
php=$(php-config --include-dir)
printf '%s\0' "${!unchecked[@]}" >build/tidy/others
flags=(-I. -Iruntime/include -Ifuzz/table/include -isystem "$boost_prefix/include")
for part in . main Zend TSRM; do flags+=(-isystem "$php/$part"); done
tidy -- -std=gnu++23 "${flags[@]}" < <(grep -z '\.cpp$' build/tidy/others)
tidy --checks=-readability-identifier-naming -- -std=gnu23 -D_GNU_SOURCE "${flags[@]}" < <(grep -z '\.c$' build/tidy/others)
exit "$status"
