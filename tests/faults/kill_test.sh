#!/usr/bin/env bash
# Usage: kill_test.sh KINGMAKER KILLS SEED [THREADS]. Kills one run again and again, at seeded moments from
# its start-up on. It saves after every round, so that many kills fall in a save.
set -euo pipefail
kingmaker=$1
RANDOM=$3
folder=$(mktemp -d)
job=
trap 'if [[ -n $job ]]; then kill -KILL "$job" 2>/dev/null || true; fi; rm -rf "$folder"' EXIT
cd "$folder"
fail() {
  echo "$1"
  cat log
  exit 1
}
number() { { grep -aos "\"$1\":\"\?[0-9]*" "$2" || echo 0; } | grep -o '[0-9]*$'; }
train=("$kingmaker" train --out run --set probe.share=0 --set run.checkpoint_interval=10ms
  --set run.checkpoints_kept=6 --set selfplay.round_games=16 --set learner.batch=768 ${4:+--threads "$4"})

saved=0
in_a_save=0
for ((kills = 1; kills <= $2; ++kills)); do
  : >log
  "${train[@]}" --time 1h >log 2>&1 &
  job=$!
  if ((RANDOM % 4 > 0)); then
    until grep -q 'saves and stops' log; do
      kill -0 "$job" || fail "it did not resume before kill $kills"
      sleep 0.02
    done
  fi
  sleep "$(printf 0.%03d $((RANDOM % 1000)))"
  # Every other kill waits for a save, and the process is frozen to be sure that it is in one.
  for ((look = 0; kills % 2 == 0; ++look)); do
    ((look < 20000)) || fail "it was never seen saving before kill $kills"
    kill -STOP "$job" || fail "it had ended by itself before kill $kills"
    if [[ -n $(find . -name "*.$job.partial") ]]; then break; fi
    kill -CONT "$job"
    sleep 0.003
  done
  kill -KILL "$job" || fail "it had ended by itself before kill $kills"
  wait "$job" 2>/dev/null || true
  killed=$job
  job=
  if grep -qi -e warning -e error log; then fail "something was damaged before kill $kills"; fi
  if [[ -n $(find . -name "*.$killed.partial") ]]; then in_a_save=$((in_a_save + 1)); fi
  games=$(number games run/model.safetensors)
  ((games >= saved)) || fail "kill $kills took the run back from $saved games to $games"
  saved=$games
done

"${train[@]}" --games 16 --json >result 2>log || fail "it did not resume"
(($(number games result) >= saved + 16)) || fail "it lost games: $(cat result)"
(($(find run/checkpoints -type f | wc -l) <= 6)) || fail "it kept too many checkpoints"
[[ -z $(find . -name '*.partial') ]] || fail "it left a temporary file"
((in_a_save >= $2 / 4)) || fail "only $in_a_save kills fell in a save"
echo "$2 kills, $in_a_save of them with a file half written: the run has $saved games."
