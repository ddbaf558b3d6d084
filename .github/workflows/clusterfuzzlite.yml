# ClusterFuzzLite, on demand: a machine for each sanitizer. Add a schedule to fuzz all the time.
name: ClusterFuzzLite

on:
  workflow_dispatch:
    inputs:
      mode:
        description: Fuzz, or prune the corpus
        type: choice
        options: [batch, prune]

permissions: read-all

jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      # The actions choose their image by the checkout's project.yaml.
      - uses: actions/checkout@v7
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ inputs.mode || 'batch' }}
          sanitizer: ${{ matrix.sanitizer }}
          fuzz-seconds: 3600
          output-sarif: true
