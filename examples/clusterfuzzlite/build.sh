#!/usr/bin/env bash
# For a runtime that is one C file with a plugin's entry in it. Put your own build in place of the
# first command: any will do that makes a shared library with $CC and $CFLAGS.
set -euo pipefail
read -ra flags <<<"$CFLAGS"

"$CC" "${flags[@]}" -shared -fPIC -Isendcheck/fuzz/include runtime.c -o "$WORK/libruntime.so"

# Add your folders of known defects after the library.
sendcheck/.clusterfuzzlite/build-runtime-target fuzz-dispatch plugin "$WORK/libruntime.so"
