#!/usr/bin/env bash
# Usage: plugin_test.sh BUILD_FOLDER. Follows docs/adding-a-game.md from an installed prefix, in an
# empty folder: the example game is built, checked, trained, rated and played in the browser.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
prefix=$folder/prefix
cmake --install "$1" --prefix "$prefix" >/dev/null
export PATH=$prefix/bin:$PATH KINGMAKER_CACHE=$folder/cache
mkdir "$folder/my game"
cd "$folder/my game"

cp "$prefix"/share/doc/kingmaker/examples/reversi/* .
cmake -B build -DCMAKE_PREFIX_PATH="$prefix"
cmake --build build
kingmaker check-game --plugin build/reversi.so
kingmaker train --plugin build/reversi.so --time 30s
kingmaker eval runs/reversi --plugin build/reversi.so --margin 150
kingmaker match runs/reversi,sims=200 baseline,depth=2 --plugin build/reversi.so --json |
  node -e 'process.exit(JSON.parse(require("fs").readFileSync(0)).score_low > 0.5 ? 0 : 1)'
CHROMIUM=$(command -v chromium) KINGMAKER=$prefix/bin/kingmaker node "$root/tests/web/installed_plugin.js" "$PWD"

# In a plugin, too many moves are an error with a position, and not a crash.
sed -i 's/kMoveCapacity = kCells/kMoveCapacity = 5/' reversi.cpp
cmake --build build
{ kingmaker check-game --plugin build/reversi.so || true; } | grep 'a move beyond the 5'

"$root/run" plugin "$prefix/share/doc/kingmaker/examples/reversi/reversi.cpp" >path
kingmaker check-game --plugin "$(cat path)"
