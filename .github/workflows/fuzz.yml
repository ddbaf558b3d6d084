# Runs ci/change.sh on each change, and ci/nightly.sh at night or on demand. They share one corpus.
name: Fuzz

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: fuzz-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 330
    env:
      JOB: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'nightly' || 'change' }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ci/toolchain.sh
      - uses: actions/cache/restore@v6
        continue-on-error: true
        with:
          path: .zvfuzz-cache
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - run: '"ci/$JOB.sh"'
      - if: ${{ !cancelled() && github.event_name != 'pull_request' }}
        uses: actions/cache/save@v6
        with:
          path: .zvfuzz-cache
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: zvfuzz-report
          overwrite: true
          path: |
            zvfuzz-report
            !zvfuzz-report/**/corpus/**
