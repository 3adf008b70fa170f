#!/usr/bin/env bash
# Usage: symbols_test.sh ARCHIVE... Fails if any object but the two of the host needs processes,
# shared objects, mappings or TBB.
set -euo pipefail
found=$(nm -A -u "$@" | grep -E ' (v?fork|exec[lv]p?e?|posix_spawnp?|dlopen|mmap(64)?)$|tbb')
grep -q 'process.cpp.o: .* fork' <<<"$found"
if grep -vE 'kingmaker_io.a:(host|process).cpp.o:' <<<"$found"; then exit 1; fi
