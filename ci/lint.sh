#!/usr/bin/env bash
# Checks the formatting and lints the C++, shell, workflows and Python. Run ci/build.sh first.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

install_packages clang-format-22 flake8 git mypy shellcheck

# on_files PATTERN... -- COMMAND...: runs the command on the project's files that match.
on_files() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard "${patterns[@]}" | xargs -0 --no-run-if-empty "${@:2}"
}

on_files '*.cpp' '*.hpp' '*.c' '*.h' -- clang-format-22 --dry-run --Werror
on_files '*.sh' .ci/run -- shellcheck --external-sources
install_from_conda actionlint "$PWD/build/actionlint"
if [[ -x build/actionlint/bin/actionlint ]]; then
  build/actionlint/bin/actionlint
else
  echo "The workflows are not checked: actionlint comes from conda-forge, and there is no micromamba." >&2
fi
on_files '*.py' -- flake8 --max-line-length 110
on_files '*.py' -- mypy --strict --ignore-missing-imports --cache-dir build/mypy
ci/tidy.sh
echo "Lint passed."
