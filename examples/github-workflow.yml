# Fuzzes your runtime with sendcheck. A pull request fails if it goes wrong where its base does not.
# Other runs fail on any defect that is not in KNOWN.
#
# Copy it to .github/workflows/sendcheck.yml, then change `env` and the step "Build the runtime".
name: sendcheck

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  SENDCHECK_REPOSITORY: OWNER/sendcheck
  SENDCHECK_REF: main # A commit keeps the results from changing under you.
  KIND: libobjc2 # Or gcc, objfw or plugin.
  LIBRARY: build/libobjc.so # Where the build leaves it, from the top of a checkout.
  KNOWN: /usr/share/sendcheck/corpus/known/libobjc2 # Your folder of known defects, or "".
  FUZZ_SECONDS: ${{ github.event_name == 'schedule' && 1800 || 120 }}

defaults:
  run:
    shell: bash

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: debian:12
      options: --init
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
        with:
          submodules: recursive
      - if: github.event_name == 'pull_request'
        uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: .baseline
          submodules: recursive

      - id: source
        uses: actions/checkout@v5
        with:
          repository: ${{ env.SENDCHECK_REPOSITORY }}
          ref: ${{ env.SENDCHECK_REF }}
          path: .sendcheck
      - id: package
        uses: actions/cache/restore@v4
        with:
          path: .sendcheck/build/packages/*.deb
          key: sendcheck-deb-${{ steps.source.outputs.commit }}
      - name: Build sendcheck
        if: steps.package.outputs.cache-hit != 'true'
        working-directory: .sendcheck
        run: ci/package -G DEB
      - if: steps.package.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: .sendcheck/build/packages/*.deb
          key: ${{ steps.package.outputs.cache-primary-key }}
      - name: Install sendcheck
        run: apt-get install -y -qq ./.sendcheck/build/packages/*.deb

      # With -fsanitize=fuzzer-no-link, the library's own coverage guides the search too.
      - name: Build the runtime
        run: |
          apt-get install -y -qq --no-install-recommends clang-19 cmake ninja-build
          for tree in . .baseline; do
            [[ -d $tree ]] || continue
            CC=clang-19 CXX=clang++-19 cmake -S "$tree" -B "$tree/build" -G Ninja -DCMAKE_BUILD_TYPE=RelWithDebInfo
            cmake --build "$tree/build"
          done

      # A cache entry cannot change, so each run saves its own and starts from the newest.
      - id: corpus
        uses: actions/cache/restore@v4
        with:
          path: sendcheck-corpus
          key: sendcheck-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: sendcheck-corpus-
      - id: fuzz
        name: Fuzz
        run: |
          excuses=()
          if [[ $GITHUB_EVENT_NAME == pull_request ]]; then
            excuses=(--baseline "$KIND:.baseline/$LIBRARY")
          elif [[ -n $KNOWN ]]; then
            excuses=(--known "$KNOWN")
          fi
          sendcheck fuzz --runtime "$KIND:$LIBRARY" "${excuses[@]}" \
            --time "$FUZZ_SECONDS" --jobs "$(nproc)" --corpus sendcheck-corpus --out sendcheck-out \
            --junit sendcheck-out/junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - name: Prune the corpus
        if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        run: sendcheck corpus merge --runtime "$KIND:$LIBRARY" sendcheck-corpus
      - if: ${{ !cancelled() && steps.fuzz.outcome != 'skipped' }}
        uses: actions/cache/save@v4
        with:
          path: sendcheck-corpus
          key: ${{ steps.corpus.outputs.cache-primary-key }}
      - name: Upload the report and findings
        if: always() && steps.fuzz.outcome != 'skipped'
        uses: actions/upload-artifact@v4
        with:
          name: sendcheck-findings
          path: sendcheck-out
