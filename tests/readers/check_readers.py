"""Usage: check_readers.py KINGMAKER. Other projects' readers must agree with what we write."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from safetensors.numpy import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

KINGMAKER = Path(sys.argv.pop(1)).resolve()
EXAMPLE = Path(__file__).parents[2] / "examples/evaluate.py"
example = {"__name__": "example"}
exec(compile(EXAMPLE.read_text(), EXAMPLE, "exec"), example)  # noqa: S102

BRIEF = "--threads 1 --set probe.share=0 --set selfplay.max_moves=30 --set learner.batch=64"
RESNET = (
    "--set network.kind=resnet --set network.blocks=2 --set network.channels=8 --set search.simulations=2"
    " --set selfplay.games_in_flight=4 --set selfplay.round_games=8 --games 240"
)


class Readers(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def kingmaker(self, words):
        done = subprocess.run([KINGMAKER, *words.split()], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)

    def expect_agreement(self, model, source, form=""):
        self.kingmaker(f"export {model} {form} --out m.safetensors --overwrite")
        self.kingmaker("export m.safetensors --out m.onnx")
        for name in ["s.npz", "s.safetensors"]:
            self.kingmaker(f"export {source} --samples --positions 1000 --predict m.safetensors --out {name}")
        with np.load(self.folder / "s.npz") as archive:
            ours = dict(archive)
        np.testing.assert_equal(load_file(self.folder / "s.safetensors"), ours)
        features = ours["features"].astype(np.float32)
        self.assertEqual(len(features), 1000)
        self.assertGreater(ours["model_chances"].std(axis=0).max(), 1e-3)
        np.testing.assert_allclose(ours["policy"].sum(axis=1), 1, atol=2e-3)
        legal = np.arange(ours["moves"].shape[1]) < ours["move_counts"][:, None]
        session = onnxruntime.InferenceSession(self.folder / "m.onnx", providers=["CPUExecutionProvider"])
        for reader, (chances, policy) in {
            "ONNX Runtime": session.run(["chances", "policy"], {"features": features}),
            "NumPy": example["evaluate"](str(self.folder / "m.safetensors"), features),
        }.items():
            chance_gap = np.abs(chances - ours["model_chances"]).max()
            logit_gap = np.abs(example["move_logits"](policy, ours["moves"]) - ours["model_logits"])[legal].max()
            print(f"{self.id()}: {reader} is within {chance_gap:.1e} on chances and {logit_gap:.1e} on logits")
            self.assertLess(chance_gap, 1e-4)
            self.assertLess(logit_gap, 1e-3)

    def test_shipped_models(self):
        for number, game in enumerate(["checkers", "international", "connect-four", "kalah", "chinese-checkers --players 3"]):
            self.kingmaker(f"selfplay shipped --game {game} --games 400 --set selfplay.max_moves=30 --out s{number}")
            self.expect_agreement(f"shipped --game {game}", f"s{number}")
        subprocess.run([sys.executable, EXAMPLE, "m.safetensors", "s.npz"], cwd=self.folder, check=True)

    def test_experts_with_patterns(self):
        self.kingmaker(
            f"train {BRIEF} --games 600 --set network.expert_positions=3000 --set network.experts=3"
            " --set network.pattern_rows=2 --out run"
        )
        self.assertEqual(len(load_file(self.folder / "run/model.safetensors")["phase_bounds"]), 2)
        self.expect_agreement("run", "run")
        self.expect_agreement("run", "run", "--compact")

    def test_pattern_entries_are_exact_and_within_their_table(self):
        self.kingmaker("export shipped --game international --out m.onnx")
        nodes = onnx.load(self.folder / "m.onnx").graph.node
        makers = {node.output[0]: node for node in nodes}
        node = next(each for each in nodes if each.op_type == "Gather")
        steps = [(node := makers[node.input[1]]).op_type]
        while node.input[0] != "features":
            steps.append((node := makers[node.input[0]]).op_type)
        self.assertEqual(steps, ["Min", "Max", "Add", "MatMul", "Cast"])
        session = onnxruntime.InferenceSession(self.folder / "m.onnx", providers=["CPUExecutionProvider"])
        [chances] = session.run(["chances"], {"features": np.ones((1, 200), np.float32)})
        self.assertAlmostEqual(chances.sum(), 1, places=5)

    def test_residual_networks(self):
        for number, game in enumerate(["checkers", "russian", "connect-four", "chinese-checkers --players 4"]):
            self.kingmaker(f"train --game {game} {BRIEF} {RESNET} --out r{number}")
            self.expect_agreement(f"r{number}", f"r{number}")

    def test_tensorboard_reads_the_curves_of_a_run_that_went_back_to_a_checkpoint(self):
        self.kingmaker(f"train {BRIEF} --time 5s --out run")
        max((self.folder / "run/resume").glob("state-*")).unlink()
        self.kingmaker("train --out run --time 2s")
        rows = [json.loads(line) for line in (self.folder / "run/metrics.jsonl").read_text().splitlines()]
        events = EventAccumulator(str(self.folder / "run/tensorboard")).Reload()
        for key in ["value_loss", "policy_loss", "positions_per_s", "draw_rate", "game_plies"]:
            expected = [(row["steps"], row[key]) for row in rows if key in row]
            self.assertGreater(len(expected), 1)
            np.testing.assert_allclose([(event.step, event.value) for event in events.Scalars(key)], expected, rtol=1e-6)


unittest.main()
