#!/usr/bin/env bash
# The build for ClusterFuzzLite and OSS-Fuzz: every target into $OUT, with its seeds, dictionary and options.
# It starts in the checkout, and takes $CXX, $CXXFLAGS and $LIB_FUZZING_ENGINE. There is no C, so no $CC or $CFLAGS.
set -euo pipefail
: "${CXX:?}" "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"

build=$(mktemp -d "${WORK:-${TMPDIR:-/tmp}}/zvfuzz.XXXXXX")
# A coverage report is made later, from the files that were compiled.
[[ ${SANITIZER-} == coverage ]] || trap 'rm -rf "$build"' EXIT

# All the code gets the sanitizers, but only the runtime's edges should guide the search.
flags=${CXXFLAGS-}
feedback=-fsanitize=fuzzer-no-link
[[ $flags == *$feedback* ]] || feedback=
cmake -S . -B "$build" -G Ninja --log-level=WARNING -DZVFUZZ_TESTS=OFF -DCMAKE_CXX_FLAGS="${flags//$feedback/}" \
  -DZVFUZZ_FEEDBACK="$feedback" -DZVFUZZ_ENGINE="$LIB_FUZZING_ENGINE"
cmake --build "$build" --parallel "$(nproc)" --target fuzz-targets zvfuzz-seeds

mkdir -p "$OUT"
out=$(realpath -- "$OUT")
for seeds in corpus/*/; do
  name=zvfuzz-$(basename "$seeds")
  [[ -f $build/bin/$name ]] || continue
  cp "$build/bin/$name" "$out/"
  cp fuzz/targets/literals.dict "$out/$name.dict"
  printf '[libfuzzer]\nmax_len = 4096\ndict = %s.dict\n\n[asan]\ndetect_leaks = 0\n' "$name" >"$out/$name.options"
  # LeakSanitizer needs ptrace, which a build container may not allow.
  ASAN_OPTIONS=detect_leaks=0 LLVM_PROFILE_FILE=/dev/null \
    "$build/bin/zvfuzz-seeds" "$build/seeds/$name" "$seeds"*.php corpus/regressions/{,php/}*.php
  (cd "$build/seeds/$name" && cmake -E tar cf "$out/${name}_seed_corpus.zip" --format=zip -- *)
done
