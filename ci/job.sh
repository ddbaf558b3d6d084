# shellcheck shell=bash
# What the fuzzing jobs share: options, the corpus cache, the summary and the exit status.
# They run in a checkout, which they build first, or from an installation.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
out="zvfuzz-report"
cache=.zvfuzz-cache
jobs=$(nproc)
subjects=() # pairs, such as --php PHP_CONFIG
worst=0

# An input that libFuzzer saved, below the work folder.
corpus_files=(-type f -regextype posix-extended -regex '\./([^.][^/]*/)*corpus/[a-z.]+/[0-9a-f]{40}')

is_checkout() { [[ -f $root/CMakeLists.txt ]]; }

# The comment at the head of the job's script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

read_options() {
  while [[ $# -gt 0 ]]; do
    case $1:$# in
      -h:* | --help:*) usage && exit ;;
      --time:1 | --jobs:1 | --out:1 | --cache:1 | --fault:1 | --build:1 | --php:1 | --table:1) refuse "$1 needs a value" ;;
      --time:*) seconds=$2 ;;
      --jobs:*) jobs=$2 ;;
      --out:*) out=$2 ;;
      --cache:*) cache=$2 ;;
      --fault:* | --build:* | --php:* | --table:*) subjects+=("$1" "$2") ;;
      *) refuse "unknown option $1" ;;
    esac
    shift 2
  done
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || refuse "--time takes a whole number of seconds, not $seconds"
}

refuse() {
  echo "$0: $1 (see --help)" >&2
  exit 2
}

say() { printf '%s\n\n' "$1" >>"$out/summary.md"; }

quote() { sed 's/^/    /' >>"$out/summary.md" && echo >>"$out/summary.md"; }

start_job() {
  mkdir -p -- "$out" || exit 2
  : >"$out/summary.md" || exit 2
  trap end_job EXIT
  zvfuzz=$root/../../bin/zvfuzz
  if is_checkout; then
    "$root/ci/build.sh" || exit 2
    zvfuzz=$root/build/bin/zvfuzz
  fi
  # So that the reports suggest plain `zvfuzz` commands.
  PATH=$(realpath -- "${zvfuzz%/*}"):$PATH
  restore_corpus
}

# Only `finish_job` ends a job well.
end_job() {
  local status=$?
  if [[ -z ${finished-} ]]; then
    say "## The job stopped before its end; see its log"
    status=2
  fi
  if [[ -n ${GITHUB_STEP_SUMMARY-} ]]; then cat -- "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"; fi
  echo "The summary is $out/summary.md" >&2
  exit "$status"
}

finish_job() {
  save_corpus
  finished=yes
  exit "$worst"
}

# Takes nothing from the archive but inputs, whatever it holds.
restore_corpus() {
  local archive=$cache/corpus.tar.gz unpacked target
  if [[ ! -e $archive ]]; then
    say "There is no cached corpus yet, so fuzzing starts from the seeds."
    return
  fi
  unpacked=$(mktemp -d)
  target=$(realpath -- "$out")
  if ! { tar -xzf - --no-same-owner -C "$unpacked" <"$archive" && chmod -R u+rwX "$unpacked" &&
    (cd "$unpacked" && find . "${corpus_files[@]}" -size -64k -exec cp -p --parents -t "$target" {} +); }; then
    say "The cached corpus is damaged, so fuzzing starts from the seeds."
  fi
  chmod -R u+rwX "$unpacked"
  rm -rf "$unpacked"
}

# The format keeps the exact times, which `zvfuzz cov` reads.
save_corpus() {
  local draft=$cache/corpus.$$.draft
  if ! { mkdir -p -- "$cache" &&
    (cd -- "$out" && find . "${corpus_files[@]}" -print0 | tar -czf - --format=pax --null -T -) >"$draft" &&
    mv -T -- "$draft" "$cache/corpus.tar.gz"; }; then
    rm -f -- "$draft" || true
    say "The corpus could not be saved for the next job."
  fi
}

keep_worst() { worst=$(($1 > 2 ? 2 : $1 > worst ? $1 : worst)); }

# check NAME SUBCOMMAND ARGUMENT...: runs `repro` or `run`, which write NAME.xml and NAME.sarif.
check() {
  local report=$out/$1 status=0
  rm -f -- "$report".{xml,sarif,md}
  zvfuzz "${@:2}" --junit "$report.xml" --sarif "$report.sarif" --markdown "$report.md" || status=$?
  # Such as a target that spent all its time loading its corpus.
  if [[ $status -eq 0 ]] && ! grep -qs 'errors="0"' "$report.xml"; then status=2; fi
  keep_worst "$status"
  cat -- "$report.md" >>"$out/summary.md" || say "## zvfuzz $2 could not start; see the log"
  rm -f -- "$report.md"
}

# record TITLE SUBCOMMAND ARGUMENT...: runs any other, and quotes its output in the summary.
record() {
  local output status=0
  output=$(zvfuzz "${@:2}" --work "$out") || status=$?
  keep_worst "$status"
  echo "$output"
  say "## $1$([[ $status -eq 0 ]] || echo ": failed")"
  quote <<<"$output"
}

# replay_and_fuzz NAME SECONDS [SUBJECT-OPTION...]
replay_and_fuzz() {
  check "$1-regressions" repro "$root/corpus/regressions" "${@:3}"
  check "$1" run --time "$2" --jobs "$jobs" --work "$out" "${@:3}"
}
