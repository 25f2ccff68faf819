name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: debian:12
      options: --init # The tests look for stray processes, so orphans must be reaped.
    steps:
      # Without git, the checkout is a plain folder, and ci/lint would find no files.
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD"
      - run: ci/test
      - if: github.event_name == 'schedule'
        run: ci/link-layouts
      - run: ci/package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages/sendcheck*
          if-no-files-found: error

  distros:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq mmdebstrap debian-archive-keyring
      - run: sudo ci/distros

  workflows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: docker://rhysd/actionlint:1.7.12
      - uses: docker://rhysd/actionlint:1.7.12
        with:
          args: examples/github-workflow.yml

  # Only the .deb and its Depends are installed here, so this also shows that they are enough.
  fuzz:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: debian:12
      options: --init
    env:
      FUZZ_SECONDS: ${{ github.event_name == 'schedule' && 1800 || 120 }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ./sendcheck_*.deb
      - name: Check
        run: >
          sendcheck check --out sendcheck-out/check --junit sendcheck-out/check.xml
          --html sendcheck-out/check.html --markdown "$GITHUB_STEP_SUMMARY"

      # A cache entry cannot change, so each run saves its own and starts from the newest.
      - id: corpus
        uses: actions/cache/restore@v4
        with:
          path: corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - id: fuzz
        name: Fuzz
        run: >
          sendcheck fuzz --time "$FUZZ_SECONDS" --jobs "$(nproc)" --corpus corpus
          --out sendcheck-out/fuzz --junit sendcheck-out/fuzz.xml --markdown "$GITHUB_STEP_SUMMARY"
      - name: Prune the corpus
        if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        run: sendcheck corpus merge corpus
      - if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        uses: actions/cache/save@v4
        with:
          path: corpus
          key: ${{ steps.corpus.outputs.cache-primary-key }}
      - name: Upload the reports and findings
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: findings
          path: sendcheck-out
