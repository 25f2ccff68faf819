# ClusterFuzzLite keeps the corpus, the builds and the crashes as artifacts of these runs.
name: ClusterFuzzLite

on:
  pull_request: # Fuzzes the change.
  push: # Keeps a build, by which a pull request's crash is told from an old one.
    branches: [main]
  schedule: # Fuzzes at length.
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      # The actions read base_os_version from project.yaml before they clone.
      - uses: actions/checkout@v5
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
          upload-build: ${{ github.event_name == 'push' }}
      - if: github.event_name != 'push'
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ github.event_name == 'pull_request' && 'code-change' || 'batch' }}
          fuzz-seconds: ${{ github.event_name == 'pull_request' && 600 || 3600 }}
