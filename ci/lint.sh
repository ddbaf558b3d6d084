#!/usr/bin/env bash
# Checks the formatting and lints the C++, shell, workflows and Python. It needs a configured build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source ci/packages.sh

install_packages clang-format-19 clang-tidy-19 flake8 git jq mypy shellcheck

# on_files PATTERN... -- COMMAND...: runs the command on the project's files that match.
on_files() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  git ls-files -z --cached --others --exclude-standard "${patterns[@]}" | xargs -0 --no-run-if-empty "${@:2}"
}

on_files '*.cpp' '*.hpp' '*.c' '*.h' -- clang-format-19 --dry-run --Werror
on_files '*.sh' .ci/run -- shellcheck --external-sources
install_from_conda actionlint "$PWD/build/actionlint"
if [[ -x build/actionlint/bin/actionlint ]]; then
  build/actionlint/bin/actionlint
else
  echo "The workflows are not checked: actionlint comes from conda-forge, and there is no micromamba." >&2
fi
on_files '*.py' -- flake8 --max-line-length 110
on_files '*.py' -- mypy --strict --ignore-missing-imports --cache-dir build/mypy

# A source that is compiled in several ways is checked in one of them, and generated copies not at all.
mkdir -p build/lint
jq --arg build "$PWD/build/" 'map(select(.file | startswith($build) | not)) | unique_by(.file)' \
  build/compile_commands.json >build/lint/compile_commands.json
run-clang-tidy-19 -p build/lint -j "$(nproc)" -quiet
echo "Lint passed."
