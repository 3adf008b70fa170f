#!/usr/bin/env bash
# Installs the last commit with pip, from a wheel and from a git URL, each into a fresh virtual
# environment outside the checkout, and has it train, rate and play. No package index is used, so
# the `python` on the PATH needs pip, NumPy, pybind11 and scikit-build-core.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 KINGMAKER_CACHE=$work/cache

# Usage: install_and_use NAME SOURCE
install_and_use() {
  python -m venv --system-site-packages "$1"
  "$1/bin/python" -m pip install --quiet --no-build-isolation "$2"
  "$1/bin/python" - "$1" <<'END'
import importlib.resources, sys
import kingmaker

assert kingmaker.__file__.startswith(sys.prefix)
assert all((importlib.resources.files(kingmaker) / name).is_file() for name in ("py.typed", "_core.pyi"))
run = kingmaker.train(game="kalah", games=3000, out=f"run-{sys.argv[1]}")
best = kingmaker.evaluate(run, margin=200).best
match = kingmaker.match(f"{best},sims=50,evaluator=torch", "random", games=20)
print(sys.argv[1], repr(run), match, sep="\n")
assert match.score > 0.8
END
}

git clone --quiet "$root" checkout
python -m pip wheel --quiet --no-build-isolation --no-deps ./checkout
rm -rf checkout
install_and_use wheel kingmaker-*.whl
install_and_use git "git+file://$root"
