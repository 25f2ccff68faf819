# Prunes the corpus that clusterfuzzlite.yml grows, and reports what it covers.
name: ClusterFuzzLite upkeep

on:
  schedule:
    - cron: "41 4 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

jobs:
  upkeep:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { mode: prune, sanitizer: address }
          - { mode: coverage, sanitizer: coverage }
    steps:
      - uses: actions/checkout@v5
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ matrix.mode }}
          fuzz-seconds: 600
