import importlib.util
import inspect
import os
import pathlib
import re
import signal
import threading
import traceback

import numpy as np
import pytest

import kingmaker
from kingmaker import Board, Evaluator, Player, SelfPlay

SOURCE = pathlib.Path(__file__).parents[2]
needs_torch = pytest.mark.skipif(
    importlib.util.find_spec("torch") is None and "KINGMAKER_REQUIRE_PYTHON" not in os.environ, reason="needs PyTorch"
)
RESIDUAL = """
run = kingmaker.train(game="connect-four", games=200, out="run", network_kind="resnet", network_blocks=1,
                      network_channels=8, search_simulations=2, probe_share=0)
assert kingmaker.match(f"{run},sims=8", "random", games=4).games == 4
assert len(kingmaker.SelfPlay(run, batch=2).play(2)) > 0
"""


def test_libtorch_and_onnx_stay_out_of_the_process(script):
    maps = script(f"import kingmaker\n{RESIDUAL}\nprint(open('/proc/self/maps').read())")
    assert "_core" in maps
    assert not re.search("libtorch|libc10|libonnx", maps)


@needs_torch
@pytest.mark.parametrize("imports", ["torch, kingmaker", "kingmaker, torch"])
def test_the_users_torch_may_come_first_or_second(script, imports):
    assert script(f"import {imports}\n{RESIDUAL}\nprint((torch.ones(3, 3) @ torch.ones(3)).sum().item())") == "9.0"


@needs_torch
def test_the_example_trains_and_rates_in_under_100_lines(script):
    example = SOURCE / "examples/own_network.py"
    assert len(example.read_text().splitlines()) < 100
    output = script(f"import runpy, sys; sys.argv[1:] = ['2']; runpy.run_path({str(example)!r}, run_name='__main__')")
    assert sum(map(int, re.search(r"\+(\d+) =(\d+) -(\d+)", output).groups())) == 200
    assert re.search(r"Elo \d+ .* has 1500", output)


def test_other_threads_run_while_a_search_does():
    """The search has no end but the Ctrl-C, which a thread can send only if it gets the interpreter's lock."""
    player = Player("rollout,time=1h")
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as stop:
        player.think(Board("chinese-checkers"))
    assert stop.value.partial is None or stop.value.partial.move in Board("chinese-checkers").moves()


def interrupt_if(condition):
    if condition:
        signal.raise_signal(signal.SIGINT)


def test_ctrl_c_keeps_the_games_of_a_match():
    with pytest.raises(KeyboardInterrupt) as stop:
        kingmaker.match("random", "random", games=200, pdn="a.pdn", progress=lambda m: interrupt_if(m.games == 5))
    assert 5 <= len(list(kingmaker.read_pdn("a.pdn"))) < 200
    assert (stop.value.partial.games, stop.value.partial.interrupted) == (len(list(kingmaker.read_pdn("a.pdn"))), True)


def test_ctrl_c_in_an_evaluator_keeps_the_finished_games_and_the_object_works_on(even):
    flat = even.function
    even.function = lambda features: interrupt_if(len(even.sizes) == 500 and not even.sizes.append(0)) or flat(features)
    selfplay = SelfPlay(even, batch=4)
    with pytest.raises(KeyboardInterrupt) as stop:
        selfplay.play(100_000)
    assert len(stop.value.partial) > 0
    assert len(selfplay.play(10)) > 0


def test_ctrl_c_saves_a_run():
    with pytest.raises(KeyboardInterrupt) as stop:
        kingmaker.train(game="kalah", time="1h", out="k", progress=lambda row: interrupt_if(row["games"] > 0))
    rows = []
    kingmaker.train(out="k", progress=lambda row: rows.append(row) or False)
    assert 0 < stop.value.partial.games <= rows[0]["games"]


def test_a_run_dies_with_the_python_that_started_it(script):
    # A fork is killed in the middle of its run. The lock on the folder lasts as long as the trainer does.
    script("""
import os, signal, time, kingmaker
if os.fork() == 0:
    kingmaker.train(game="kalah", time="1h", out="k", progress=lambda row: os.kill(os.getpid(), signal.SIGKILL))
assert os.WTERMSIG(os.wait()[1]) == signal.SIGKILL
for attempt in range(100):
    try:
        kingmaker.train(out="k", progress=lambda row: False)
        break
    except kingmaker.Error:
        time.sleep(0.05)
else:
    raise SystemExit("the trainer lives on")
""")


class MineError(Exception):
    pass


CALLERS = {
    "think": lambda f: Player(Evaluator(f, "kalah"), sims=99, threads=2).think(Board("kalah")),
    "match": lambda f: kingmaker.match(Player(Evaluator(f, "kalah"), sims=9), "random"),
    "move": lambda f: kingmaker.match(f, "random", threads=2),
    "selfplay": lambda f: SelfPlay(Evaluator(f, "kalah"), threads=2).play(10),
    "evaluate": lambda f: kingmaker.evaluate(Evaluator(f, "kalah")),
    "progress": lambda f: kingmaker.match("random", "random", progress=f),
    "train": lambda f: kingmaker.train(game="kalah", time="1h", progress=f),
}


@pytest.mark.parametrize("caller", CALLERS)
def test_an_exception_comes_back_whole_and_callbacks_run_in_the_callers_thread(caller):
    error, threads = MineError("mine", 7), []

    def failing(_):
        threads.append(threading.current_thread())
        raise error

    with pytest.raises(MineError) as caught:
        CALLERS[caller](failing)
    assert caught.value is error
    assert traceback.extract_tb(error.__traceback__)[-1].name == "failing"
    assert threads == [threading.current_thread()]


def test_a_callback_may_search_but_not_with_the_player_that_called_it():
    helper = Player("baseline,depth=4")
    assert kingmaker.match(lambda board: helper.think(board).move, "random", game="kalah", games=20).score > 0.8
    player = Player(lambda board: player.think(board).move)
    with pytest.raises(kingmaker.UsageError, match="already at work"):
        player.think(Board())


def test_a_player_works_on_in_a_fork(script):
    code = """
import os, kingmaker
player = kingmaker.Player("baseline,depth=3")
move = player.think(kingmaker.Board()).move
if os.fork() == 0:
    os._exit(0 if player.think(kingmaker.Board()).move == move else 1)
print(os.wait()[1])"""
    assert script(code) == "0"


def test_a_warning_is_pythons_own():
    pathlib.Path("one.txt").write_text("11-15\n")
    with pytest.warns(UserWarning, match="allow only 2 games") as caught:
        assert kingmaker.match("random", "random", games=10, openings="one.txt").games == 2
    assert caught[0].filename == __file__


ODD = [None, -1, 10**30, float("nan"), "", "\0", "\udcff", "x" * 100_000, b"x", [], {1: 2}, object(), np.zeros((2, 2))]


def test_odd_arguments_raise_and_never_crash(even):
    board = Board("connect-four")
    samples = kingmaker.Samples.from_boards([board], [[1 / 7] * 7], [[1, 0, 0]])
    pathlib.Path("p.tsv").write_text("moves\tbest\n112233\t4\n")
    calls = [
        (Board, {}),
        (board.copy().play, {"move": "1"}),
        (board.diagram, {}),
        (kingmaker.game_info, {"game": "kalah"}),
        (kingmaker.parse_pdn, {"text": "1. 11-15 *"}),
        (kingmaker.write_pdn, {"path": "out.pdn", "games": [board]}),
        (Player("random").think, {"board": board}),
        (lambda player: Player(player).think(board), {}),
        (lambda option: Player("shipped", sims=option, nodes=5).think(board), {}),
        (lambda **given: kingmaker.match("random", "random", **{"games": 2} | given), {}, kingmaker.match),
        (kingmaker.solve, {"file": "p.tsv", "player": "random", "game": "connect-four"}),
        (SelfPlay, {"network": even}),
        (SelfPlay(even, batch=2).play, {"games": 1}),
        (samples.save, {"folder": "samples"}),
        (kingmaker.Samples.load, {"folder": "samples"}),
        (kingmaker.Samples.from_boards, {"boards": [board], "policy": [[1 / 7] * 7], "value": [[1, 0, 0]]}),
    ]
    refused = 0
    for call, good, *declared in calls:
        for name, parameter in inspect.signature(declared[0] if declared else call).parameters.items():
            for odd in ODD if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD) else []:
                try:
                    call(**good | {name: odd})
                except (kingmaker.Error, TypeError, ValueError):
                    refused += 1
    assert refused > 400


def test_everything_public_has_a_docstring_and_the_version_is_the_packages():
    for name in kingmaker.__all__:
        item = getattr(kingmaker, name)
        members = [value for key, value in vars(item).items() if inspect.isroutine(value) and not key.startswith("_")]
        assert all(each.__doc__ for each in [item, *members]), name
    assert f'version = "{kingmaker.__version__}"' in (SOURCE / "pyproject.toml").read_text()
