#!/usr/bin/env bash
# Usage: mpi_test.sh KINGMAKER MPIRUN. Trains on three ranks over loopback, kills one, and resumes on two.
set -euo pipefail
kingmaker=$1
if [[ -z ${2:-} ]]; then
  echo "This build has no MPI."
  exit 77
fi
mpirun=("$2" --oversubscribe --bind-to none --mca btl "self,tcp" --mca btl_tcp_if_include lo)
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

folder=$(mktemp -d)
job=
trap 'if [[ -n $job ]]; then kill "$job" 2>/dev/null || true; fi; rm -rf "$folder"' EXIT
cd "$folder"
fail() {
  echo "$1"
  cat log
  exit 1
}
number() { grep -ao "\"$1\":\"\?[0-9]*" "$2" | tail -n 1 | grep -o '[0-9]*$'; }

# Each rank works in a folder of its own, so none can lean on a shared disk.
cat >rank <<'END'
#!/bin/sh
mkdir -p "rank$OMPI_COMM_WORLD_RANK" && cd "rank$OMPI_COMM_WORLD_RANK" && echo $$ >pid && exec "$@"
END
chmod +x rank
run=rank0/runs/checkers

"${mpirun[@]}" -n 3 ./rank "$kingmaker" train --threads 1 --time 1h --set probe.share=0 >log 2>&1 &
job=$!
until grep -qs '"staleness"' $run/metrics.jsonl && compgen -G "$run/checkpoints/*.safetensors" >/dev/null &&
  (($(number steps $run/model.safetensors) > 0)); do
  kill -0 "$job" || fail "the job ended by itself"
  sleep 0.1
done
saved=$(number games $run/model.safetensors)
kill -KILL "$(cat rank2/pid)"
if wait "$job"; then fail "the job succeeded although it lost a rank"; fi
job=
"$kingmaker" analyze --player $run,sims=10 >/dev/null

"${mpirun[@]}" -n 2 ./rank "$kingmaker" train --threads 1 --games 500 --json >result 2>log || fail "it did not resume"
grep -q Resuming log || fail "it began afresh"
grep -q '"finished":true' result || fail "it did not finish"
(($(number games result) >= saved + 500)) || fail "it lost games: $(cat result)"
[[ $(ls rank1) == pid ]] || fail "a player wrote files"

# The launcher passes SIGTERM on, and kills whatever is left a moment later.
: >$run/metrics.jsonl
"${mpirun[@]}" -n 3 ./rank "$kingmaker" train --threads 1 --time 1h --set run.checkpoint_interval=1h >log 2>&1 &
job=$!
until (($(wc -l <$run/metrics.jsonl) >= 5)); do
  kill -0 "$job" || fail "the job ended by itself"
  sleep 0.1
done
played=$(number games $run/metrics.jsonl)
kill -TERM "$job"
wait "$job" || true
job=
saved=$(number games $run/model.safetensors)
((saved >= played)) || fail "SIGTERM took the run back from $played games to $saved"
