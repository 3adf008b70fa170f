#!/usr/bin/env bash
# Usage: package_test.sh FOLDER. Uses the files of the packages there, and builds the example from this checkout's
# last commit by its git URL.
set -euo pipefail
debs=$(realpath "$1")
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/my games"
cd "$folder/my games"
export KINGMAKER_CACHE=$folder/cache

deb=$(ls "$debs"/kingmaker_*.deb)
if dpkg-deb --field "$deb" Depends | grep -e torch -e mpi; then exit 1; fi
(($(stat -c %s "$deb") < 8000000))
dpkg-deb --extract "$deb" .
printf '11-15\nquit\n' | usr/bin/kingmaker play shipped,nodes=100 | grep 'White plays'
{ usr/bin/kingmaker train 2>&1 || true; } | grep kingmaker-train

{ usr/bin/kingmaker site --out all.html 2>&1 || true; } | grep kingmaker-site
dpkg-deb --extract "$debs"/kingmaker-site_*.deb .
usr/bin/kingmaker site --out all.html

deb=$(ls "$debs"/kingmaker-train_*.deb)
for library in libtorch libopenblas; do dpkg-deb --field "$deb" Depends | grep -o $library; done
dpkg-deb --extract "$deb" .
usr/bin/kingmaker train --time 2s
usr/bin/kingmaker eval runs/checkers --margin 300
printf '11-15\nquit\n' | usr/bin/kingmaker play runs/checkers,nodes=100 | grep 'White plays'

cmake -S "$root/examples/pick_move" -B example -G Ninja -DKINGMAKER_GIT_URL="file://$root" \
  -DKINGMAKER_GIT_TAG="$(git -C "$root" rev-parse HEAD)"
cmake --build example --parallel "$(nproc)" --target pick_move
example/pick_move runs/checkers/model.safetensors | grep -E '^[0-9]+-[0-9]+$'
