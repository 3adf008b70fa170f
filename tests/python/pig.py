"""Pig, solved. As a script it measures the figures of docs/chance.md, in about three minutes.

Usage: ./run python tests/python/pig.py PIG.so
"""

import random
import sys
import tempfile

import numpy as np

import kingmaker

GOAL = 100


def solve():
    """By value iteration: the mover's chance after choosing to roll, and to hold, by [own, other, at stake]."""
    own, _, stake = np.indices((GOAL, GOAL, GOAL + 6))
    won = own + stake >= GOAL
    other = np.arange(GOAL)[None, :, None]
    roll = np.zeros(won.shape)
    while True:
        hold = 1 - roll[other, np.minimum(own + stake, GOAL - 1), 0]
        before = roll[:, :, 0].copy()
        best = np.where(won, 1, hold)
        for at in reversed(range(GOAL)):
            roll[:, :, at] = (1 - before.T + best[:, :, at + 2 : at + 7].sum(axis=2)) / 6
            best[:, :, at] = np.maximum(best[:, :, at], roll[:, :, at])
        if np.abs(roll[:, :, 0] - before).max() < 1e-9:
            return roll, hold


def state_of(board):
    mover, first, second, stake, _ = board.fen().split(":")
    return (int(first), int(second), int(stake)) if mover == "F" else (int(second), int(first), int(stake))


def perfect_player(roll, hold):
    return lambda board: "roll" if roll[state_of(board)] >= hold[state_of(board)] else "hold"


def mean_error(player, roll, hold, positions=2000):
    """Over positions with a choice, each as likely as any other."""
    choices, errors = random.Random(1), []
    while len(errors) < positions:
        state = choices.randrange(GOAL), choices.randrange(GOAL), choices.randrange(2, GOAL)
        if state[0] + state[2] < GOAL:
            board = kingmaker.Board("pig", "F:{}:{}:{}:chooses".format(*state))
            errors.append(abs(player.think(board).chances[0] - max(roll[state], hold[state])))
    return np.mean(errors)


if __name__ == "__main__":
    kingmaker.load_plugin(sys.argv[1])
    exact = solve()
    with tempfile.TemporaryDirectory() as folder:
        run = kingmaker.train(game="pig", time="1m", out=folder)
        for options in ({"search": "policy"}, {"sims": 200}):
            player = kingmaker.Player(run, **options)
            print(options, f"mean error {mean_error(player, *exact):.4f}")
            print(kingmaker.match(player, perfect_player(*exact), game="pig", games=20_000), flush=True)
