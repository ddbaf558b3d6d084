#!/usr/bin/env bash
# The nightly job: a long run, every seeded fault and the real PHPs. It prunes the corpus and keeps it.
#
# usage: nightly.sh [OPTION...]
#   --time SECONDS   of the long run (7200); each other subject gets a tenth as much
#   --jobs, --out and --cache, as for change.sh
#   --build NAME, --php PHP_CONFIG or --table BINARY, any number of times
#                    what to test after the runtime. By default: the PHP on the PATH; in a checkout, the other
#                    two builds; and there with micromamba, three releases of PHP from conda-forge
#
# Exit status: 0 nothing found, 1 a finding or a missed fault, 2 could not do the job.
set -euo pipefail
seconds=7200
# shellcheck source=ci/job.sh
source "$(dirname "${BASH_SOURCE[0]}")/job.sh"

choose_subjects() {
  subjects=(--php php-config)
  is_checkout || return 0
  subjects+=(--build portable --build release)
  # shellcheck source=ci/packages.sh
  source "$root/ci/packages.sh"
  install_packages php-cli php-dev
  if ! command -v micromamba >/dev/null; then
    say "There is no micromamba, so only the PHP on the PATH is tested."
    return
  fi
  local version
  for version in "${php_releases[@]}"; do
    install_from_conda "php=$version" "$root/build/php-$version"
    subjects+=(--php "$root/build/php-$version/bin/php-config")
  done
}

read_options "$@"
start_job
[[ ${#subjects[@]} -gt 0 ]] || choose_subjects

replay_and_fuzz runtime "$seconds"
record "Pruning" prune
# So that the long run's corpus outlives a job that runs out of time.
save_corpus
record "Coverage" cov
record "Seeded faults" faults --no-plain --jobs "$jobs"
for ((index = 0; index < ${#subjects[@]}; index += 2)); do
  subject=("${subjects[@]:index:2}")
  say "# Another subject"
  quote <<<"${subject[*]}"
  replay_and_fuzz "${subject[0]#--}-$((index / 2 + 1))" $(((seconds + 9) / 10)) "${subject[@]}"
  record "Pruning" prune "${subject[@]}"
done
finish_job
