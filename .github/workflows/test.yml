# The tests and the linters.
name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # GDB needs ptrace, and the sandbox of `zvfuzz ext` needs namespaces.
      options: --privileged
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ci/toolchain.sh
      - run: git config --global --add safe.directory '*' && .ci/run
