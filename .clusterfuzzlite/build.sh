#!/usr/bin/env bash
# Builds the fuzz targets into $OUT, by OSS-Fuzz's contract. Run it from the repository's root.
# CMake reads $CC, $CXX, $CFLAGS and $CXXFLAGS, which bring the sanitizer and the coverage.
set -euo pipefail
: "${CC:?}" "${CXX:?}" "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"
mkdir -p "$OUT"
out=$(realpath "$OUT")
build=$(mktemp -d -p "${WORK:-${TMPDIR:-/tmp}}")
trap 'rm -rf "$build"' EXIT

# A build type would add its own -O and -DNDEBUG.
cmake -S . -B "$build" --log-level=WARNING -DCMAKE_BUILD_TYPE=None -DSENDCHECK_TOOLKIT=OFF \
  -DSENDCHECK_FUZZING_ENGINE="$LIB_FUZZING_ENGINE"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
  --target fuzz-dispatch fuzz-parser fuzz-search
cp "$build"/libexec/sendcheck/fuzz-* "$out"

zip_seeds() { (cd "$2" && cmake -E tar cf "$out/$1_seed_corpus.zip" --format=zip -- *); }

# The words come from the corpus, so that a new step needs no change here.
scenario_dictionary() {
  {
    grep -rhoE --include='*.scn' '^[a-z]+|[+](initialize|load|resolve[A-Za-z]+:)' corpus
    printf '%s\n' self nil forward yes no "\$sel" ' => ' ' : ' ' { ' '; ' ' }' '\x0d\x0a' '\xef\xbb\xbf'
  } | sort -u | sed 's/.*/"&"/'
}

for target in fuzz-dispatch fuzz-parser; do
  zip_seeds $target corpus
  scenario_dictionary >"$out/$target.dict"
done
# The runtime logs each refused disposal to standard error.
printf '%s\n' '[libfuzzer]' 'max_len = 8192' 'close_fd_mask = 2' >"$out/fuzz-dispatch.options"

# The search reads triples of run length - 1, shift and key: here a lone zero, a long run, and keys
# on each side of the sign bit.
mkdir "$build/seeds"
runs=('\x00\x00\x00' '\x13\x00\x01' '\x01\x38\x7f' '\x01\x38\x80' '\x13\x38\xff')
printf '"%s"\n' "${runs[@]}" >"$out/fuzz-search.dict"
for count in "${!runs[@]}"; do
  printf '%b' "${runs[@]:0:count+1}" >"$build/seeds/$count"
done
zip_seeds fuzz-search "$build/seeds"
