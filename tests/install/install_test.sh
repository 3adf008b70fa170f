#!/usr/bin/env bash
# Usage: install_test.sh BUILD_FOLDER COMPILER. Installs, moves the result, and uses it from there.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
fail() {
  echo "$1"
  exit 1
}

prefix="$folder/my programs"
cmake --install "$1" --prefix "$folder/first" >/dev/null
mv first "$prefix"
kingmaker=$prefix/bin/kingmaker
export KINGMAKER_CACHE=$folder/cache

"$kingmaker" --version | grep -E '^kingmaker [0-9]+\.[0-9]+\.[0-9]+$'
"$kingmaker" train kalah --games 50 --set probe.share=0 --json | grep '"finished":true'
printf '11-15\nquit\n' | "$kingmaker" play shipped,nodes=100,tablebase=off | grep 'White plays'

cmake -S "$prefix/share/doc/kingmaker/examples/pick_move" -B example -G Ninja \
  -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$2"
cmake --build example
if ldd example/pick_move | grep torch; then fail "the example needs LibTorch"; fi
# Only one move leaves White without any.
move=$(example/pick_move "$prefix/share/kingmaker/models/checkers.safetensors" B:W5:BK6)
[[ $move == 6-1 ]] || fail "the example plays $move"

# Every installed header finds those that it needs, and each that the manual names is there.
{
  find "$prefix/include/kingmaker" -name '*.hpp' -printf '%P\n'
  grep -oE '[a-z_/]+\.hpp' "$prefix/share/doc/kingmaker/docs/installing.md"
} | sed 's/.*/#include "&"/' >example/all.cpp
"$2" -std=c++20 -M -MG -I "$prefix/include/kingmaker" example/all.cpp >needs
if grep -E ' (io|stats|engine|nn|storage|selfplay|records|players|arena)/' needs; then fail "those are not installed"; fi

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/kingmaker"
completes() {
  read -ra COMP_WORDS <<<"kingmaker $1"
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  _kingmaker kingmaker "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  [[ ${COMPREPLY[*]} == "$2" ]] || fail "'$1' completes to '${COMPREPLY[*]}', not '$2'"
}
completes tr train
completes 'train --ga' '--games --game'
completes 'perft 3 --game ch' 'checkers chinese-checkers'
completes 'match random ba' baseline
completes 'tablebase p' probe
completes 'train --out b' ''
