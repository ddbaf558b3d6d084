#!/usr/bin/env bash
# The job for each change: replays the regressions, then fuzzes from the cached corpus.
#
# usage: change.sh [OPTION...]
#   --time SECONDS   of fuzzing (300)
#   --jobs N         processes at once (one for each core)
#   --out DIR        for the summary, the reports and the findings (zvfuzz-report)
#   --cache DIR      for the corpus, from one job to the next (.zvfuzz-cache)
#   --fault NAME, --build NAME, --php PHP_CONFIG or --table BINARY
#                    what to test in place of the runtime
#
# Exit status: 0 nothing found, 1 a finding, 2 could not do the job.
set -euo pipefail
seconds=300
# shellcheck source=ci/job.sh
source "$(dirname "${BASH_SOURCE[0]}")/job.sh"

read_options "$@"
start_job
replay_and_fuzz fuzz "$seconds" "${subjects[@]}"
finish_job
