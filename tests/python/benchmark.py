"""Measures the Python figures of docs/performance.md, in about three minutes. It needs PyTorch.

Usage: ./run python tests/python/benchmark.py
"""

import os
import pathlib
import random
import signal
import statistics
import subprocess
import tempfile
import threading
import time

import numpy as np
import torch
from weights import forward_pass

import kingmaker
from kingmaker import Board, Evaluator, Player, SelfPlay, VectorBoard

PROGRAM = pathlib.Path(kingmaker.__file__).parent / "bin/kingmaker"


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def share_in_evaluator(forward):
    inside = []

    def timed(features):
        start = time.perf_counter()
        answer = forward(features)
        inside.append(time.perf_counter() - start)
        return answer

    selfplay = SelfPlay(Evaluator(timed, "checkers"), batch=256)
    batch = SelfPlay("shipped").play(100).features[:256].astype("float32")
    for _ in range(5):
        inside.clear()
        whole = seconds_of(lambda: selfplay.play(500))
        bare = sum(seconds_of(lambda: forward(batch)) for _ in inside)
        print(f"self-play: {sum(inside) / whole:.1%} in the evaluator, at {bare / whole:.1%} of a bare loop's rate")


def match_against_command():
    players = ["shipped,nodes=2000", "baseline,depth=5"]
    words = [PROGRAM, "match", *players, "--games=200"]
    ratios = [
        seconds_of(lambda: kingmaker.match(*players, games=200))
        / seconds_of(lambda: subprocess.run(words, capture_output=True, check=True))
        for _ in range(5)
    ]
    print(f"match: {statistics.median(ratios):.2f} of the command's time ({min(ratios):.2f} to {max(ratios):.2f})")


def vector_against_board():
    """Both play random moves. The time to choose them is left out for both."""

    def single():
        board, choices, seconds = Board(), random.Random(1), 0
        for _ in range(30_000):
            move = choices.choice(board.moves())
            start = time.perf_counter()
            board.play(move)
            board = Board() if board.is_over() else board
            board.features(), board.mask()
            seconds += time.perf_counter() - start
        return 30_000 / seconds

    def vector():
        boards, generator, seconds = VectorBoard("checkers", 4096), np.random.default_rng(1), 0
        step = boards.reset()
        for _ in range(150):
            actions = (step.masks * (1 + generator.random(step.masks.shape, np.float32))).argmax(axis=1)
            start = time.perf_counter()
            step = boards.step(actions)
            seconds += time.perf_counter() - start
        return 150 * len(boards) / seconds

    pairs = [(vector(), single()) for _ in range(5)]
    print("steps a second:", ", ".join(f"{many:.3g} against {one:.3g} ({many / one:.1f})" for many, one in pairs))


def agreement(model, forward):
    choices, boards = random.Random(1), {}
    while len(boards) < 1000:
        board = Board()
        for _ in range(choices.randrange(50)):
            if board.moves():
                board.play(choices.choice(board.moves()))
        if len(board.moves()) > 1:
            boards[board.fen()] = board
    for options in ({"search": "policy"}, {"sims": 100, "batch": 1}):
        ours = Player(Evaluator(forward, "checkers"), **options)
        moves = [ours.think(board).move for board in boards.values()]
        for evaluator in ("torch", "native"):
            theirs = Player(model, evaluator=evaluator, **options)
            same = sum(theirs.think(board).move == move for board, move in zip(boards.values(), moves, strict=True))
            print(f"{options}, evaluator={evaluator}: the same move in {same} of 1000")


def delays_of_ctrl_c(evaluator):
    for name, work in {
        "think": lambda: Player("shipped,time=1h").think(Board()),
        "match": lambda: kingmaker.match(Player(evaluator, sims=800), "shipped,time=1s"),
        "self-play": lambda: SelfPlay(evaluator).play(100_000),
        "evaluate": lambda: kingmaker.evaluate("shipped", margin=5),
        "train": lambda: kingmaker.train(time="1h", out="stopped"),
        "experiment": lambda: kingmaker.experiment(vary={"search.simulations": [8, 16]}, out="experiment"),
    }.items():
        threading.Timer(3, os.kill, [os.getpid(), signal.SIGINT]).start()
        start = time.perf_counter()
        try:
            work()
        except KeyboardInterrupt:
            print(f"Ctrl-C stops {name} in {time.perf_counter() - start - 3:.2f} s")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    torch.set_num_threads(1)
    run = kingmaker.train(time="20s", network_width=256)
    network = forward_pass(run.model, torch)
    share_in_evaluator(network)
    match_against_command()
    vector_against_board()
    agreement(run, network)
    delays_of_ctrl_c(Evaluator(network, "checkers"))
