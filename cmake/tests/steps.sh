#!/usr/bin/env bash
# Sourced by the tests of installation: their assertions, and the steps that a user takes.
# It leaves the caller in an empty folder, $work, that is removed on exit.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
clang=$("$root/ci/find-clang")
clangxx=$("$root/ci/find-clang" clang++)
work=$(mktemp -d)
remove_work() { chmod -R u+w "$work" && rm -rf "$work"; }
trap remove_work EXIT
cd "$work"

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

# gives STATUS TEXT COMMAND...: the command ends with the status, and its output holds the text.
gives() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] ||
    fail "${*:3}"$'\n'"wanted exit $1 and: $2"$'\n'"got exit $status and:"$'\n'"$output"
}

quietly() { gives 0 '' "$@"; }

# Root may write anywhere, so it hands $work and the command to the user `nobody`.
unprivileged() {
  if ((EUID == 0)); then
    chown nobody "$work"
    setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
  else
    "$@"
  fi
}

# configure_consumer FOLDER [CMAKE FLAGS]
configure_consumer() {
  CC=$clang CXX=$clangxx quietly cmake -G Ninja -S "$root/cmake/tests/consumer" -B "$@"
}

# The program runs, a sound runtime passes its fuzz test, and a faulty one fails it.
use_consumer() {
  quietly cmake --build "$1"
  gives 0 'a Book will not burnBook' "$1/resolver"
  gives 0 '0 tests failed out of 1' ctest --test-dir "$1" -R '^sound$'
  gives 8 "$1/sendcheck-out/stale/findings/wrong-" ctest --test-dir "$1" -R '^stale$' --output-on-failure
  gives 8 ' 0 old' ctest --test-dir "$1" -R '^broken$' --output-on-failure
  gives 0 ' 0 new' ctest --test-dir "$1" -R '^unchanged$' --verbose
  gives 0 'returns the index of the first entry that is not below' ctest --test-dir "$1" -R '^lower_bound$' --verbose
  gives 8 'finds upper --returns index:u64 --max-count 100' ctest --test-dir "$1" -R '^upper_bound$' --output-on-failure
}

# fuzz_gcc PREFIX [CMAKE FLAGS]
fuzz_gcc() {
  quietly cmake -G Ninja -S "$1/share/sendcheck/examples/fuzz-gcc" -B fuzz-gcc "${@:2}"
  gives 0 'new-imp-misses-subclass.scn still fails' ctest --test-dir fuzz-gcc --verbose
}
