#!/usr/bin/env bash
# Replays folders of fuzz inputs (bytes) and prints the runtime's line and branch coverage, misuse traps aside.
# usage: ci/coverage.sh FOLDER...
set -euo pipefail

if [[ $# -eq 0 ]]; then
  echo "usage: ci/coverage.sh FOLDER..." >&2
  exit 2
fi
folders=()
for folder in "$@"; do
  if [[ ! -d $folder || -z $(find "$folder" -type f -print -quit) ]]; then
    echo "ci/coverage.sh: $folder is not a folder with inputs in it" >&2
    exit 2
  fi
  folders+=("$(realpath -- "$folder")")
done
cd "$(dirname "${BASH_SOURCE[0]}")/.."
ci/build.sh zvfuzz-coverage

out=build/coverage
rm -rf "$out"
mkdir -p "$out"
if ! LLVM_PROFILE_FILE=$out/raw build/bin/zvfuzz-coverage -runs=0 -artifact_prefix="$out/" "${folders[@]}" \
  2>"$out/log"; then
  cat "$out/log" >&2
  exit 1
fi
llvm-profdata-19 merge -o "$out/profile" "$out/raw"
llvm_cov() {
  llvm-cov-19 "$@" -instr-profile="$out/profile" build/bin/zvfuzz-coverage "$PWD/runtime"
}
llvm_cov show -format=html -show-branches=count -output-dir="$out/html"
llvm_cov export -format=lcov | awk -v root="$PWD/" -v missed="$out/missed.txt" -f ci/coverage.awk
echo "Missed lines and branches are in $PWD/$out/missed.txt; the annotated source is $PWD/$out/html/index.html" >&2
