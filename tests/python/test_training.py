import dataclasses
import json
import pathlib
import re

import numpy as np
import pytest

import kingmaker
from kingmaker import Board, Player, Samples, SelfPlay

ARRAYS = ["features", "move_counts", "moves", "policy", "value"]


def test_a_run_is_trained_rated_and_played():
    rows = []
    run = kingmaker.train(game="kalah", games=3000, out="k", network_width=64, probe_share=0, progress=rows.append)
    assert (run.finished, run.games, rows[-1]["games"], f"{run}") == (True, 3000, 3000, "k")
    assert "width = 64" in pathlib.Path("k/config.toml").read_text()
    assert kingmaker.match(Player(run, sims=50), "random", games=20).score > 0.8
    report = kingmaker.evaluate(run, margin=400)
    assert pathlib.Path(report.best).is_file()
    assert report.best in pathlib.Path(report.csv).read_text()


def test_a_progress_callback_stops_a_run_which_then_resumes():
    run = kingmaker.train(game="kalah", time="1h", out="k", progress=lambda row: row["games"] == 0)
    assert (run.finished, run.games > 0) == (False, True)
    assert kingmaker.train(out="k", progress=lambda row: False).games > run.games


def test_the_errors_of_a_run_are_exceptions():
    with pytest.raises(kingmaker.UsageError, match="network.widht.*network.width"):
        kingmaker.train(network_widht=3)
    with pytest.raises(kingmaker.Error, match="-missing.toml"):
        kingmaker.train("-missing.toml")


def test_an_experiment_compares_its_arms_or_is_stopped():
    design = {"game": "connect-four", "vary": {"search_simulations": [4, 8]}, "seeds": 2}
    report = kingmaker.experiment(**design, games=100, out="e")
    assert [(arm.name, arm.seeds) for arm in report.arms] == [("search.simulations=4", 2), ("search.simulations=8", 2)]
    assert report.arms[1].elo == json.loads(pathlib.Path("e/results.json").read_text())["arms"][1]["elo"]
    assert not kingmaker.experiment(
        **design, time="1h", out="long", progress=lambda row: row["trials_left"] == 0
    ).finished


def test_selfplay_fills_every_batch_and_carries_games_over(even):
    selfplay = SelfPlay(even, batch=16)
    first, second = selfplay.play(40), selfplay.play(1)
    assert set(even.sizes) == {16}
    assert len(first) > 40
    before = len(even.sizes)
    second = Samples.join([second, *(selfplay.play(1) for _ in range(39))])
    assert len(even.sizes) < 2.2 * before
    for samples in (first, second):
        np.testing.assert_allclose(samples.value.sum(axis=1), 1, atol=1e-3)
        np.testing.assert_allclose((samples.policy * samples.legal()).sum(axis=1), 1, atol=1e-3)


@pytest.mark.parametrize("game", ["international", "chinese-checkers"])
def test_samples_are_the_commands_arrays_and_survive_saving(game, command):
    SelfPlay("shipped", game=game, search_simulations=2).play(2).save("samples")
    command("export", "samples", "--out=samples.npz")
    made, theirs = SelfPlay("shipped", game=game, search_simulations=2).play(2), np.load("samples.npz")
    for name in ARRAYS:
        np.testing.assert_array_equal(getattr(Samples.load("samples"), name), theirs[name])
        np.testing.assert_allclose(getattr(made, name), theirs[name], atol=1e-4)


def test_the_trainer_learns_from_a_users_own_targets():
    boards = [Board("connect-four", a + b + c) for a in "1234567" for b in "1234567" for c in "1234567"] * 10
    edge = [0.5, 0, 0, 0, 0, 0, 0.5]
    Samples.from_boards(boards, [edge] * len(boards), [[0, 0, 1]] * len(boards)).save("mine")
    run = kingmaker.train(data="mine", time="3s", out="run", probe_share=0)
    thought = Player(run, search="policy").think(boards[100])
    assert thought.priors["1"] + thought.priors["7"] > 0.8
    assert thought.chances[2] > 0.8


def spoiled(array, value):
    array = array.astype(np.result_type(array, np.array(value).dtype))
    array[2].flat[0] = value
    return array


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("features", lambda a: a[:, 1:], "features has the shape (5, 83), not (5, 84)"),
        ("features", lambda a: spoiled(a, 2), "features: row 2 has 2, not 0 or 1"),
        ("features", lambda a: spoiled(a, 256), "features: row 2 has 256"),
        ("features", lambda a: spoiled(a, 0.5), "features: row 2 has 0.5"),
        ("move_counts", lambda a: a + 1000, "move_counts: row 0 has 1007, not 1 to 7"),
        ("moves", lambda a: spoiled(a, -1), "moves: row 2 has -1, not 0 to 6"),
        ("policy", lambda a: spoiled(a, np.nan), "policy: row 2 has nan"),
        ("policy", lambda a: a[:4], "policy has the shape (4, 7), not (5, any)"),
        ("value", lambda a: a / 2, "value: row 0 sums to 0.5, not 1"),
        ("value", lambda a: None, "value holds object, not numbers"),
    ],
)
def test_a_bad_array_is_refused_by_name_and_nothing_is_written(name, change, cause):
    good = Samples.from_boards([Board("connect-four")] * 5, [[1 / 7] * 7] * 5, [[1, 0, 0]] * 5)
    with pytest.raises(kingmaker.UsageError, match=re.escape(cause)):
        dataclasses.replace(good, **{name: change(getattr(good, name))}).save("samples")
    assert not pathlib.Path("samples").exists()


def test_selfplay_takes_the_game_from_its_model_when_only_rules_are_given():
    run = kingmaker.train(game="kalah", rules={"stones": 3}, games=200, out="k3", probe_share=0)
    assert SelfPlay(run, rules={"stones": 3}).play(2).game == "kalah"
