"""Holds the backgammon example against GNU Backgammon, whose own Python runs this file.

Usage: PLUGIN=backgammon.so [PLAYER=RUN,sims=N GAMES=200 SEED=1] gnubg -t -q -r -p check_gnubg.py
Without a player it compares the legal moves in 10,000 positions. With one it plays against 0 plies.
It mostly waits for GNU Backgammon, so run several seeds at once.
"""

import os
import random
import traceback

import gnubg
import numpy as np

import kingmaker

ZERO_PLIES = {"cubeful": 0, "plies": 0, "deterministic": 1, "prune": 0, "noise": 0.0}


def men_of(board, mover):
    """As GNU Backgammon has them: the other side and then the mover, each from its 1 point to the bar."""
    sides = board.fen().split(":")[2:]
    return tuple(tuple(int(digit, 16) for digit in sides[seat][1:]) for seat in (1 - mover, mover))


def dice_of(board):
    return tuple(int(die) for die in board.fen().split(":")[1][:2])


def turns_of(board, mover):
    """Every position that the turn can end in, each with one way to it."""
    if board.is_over() or board.by_chance():
        return {men_of(board, mover): []}
    found = {}
    for move in board.moves():
        board.play(move)
        found |= {men: [move, *rest] for men, rest in turns_of(board, mover).items()}
        board.undo()
    return found


def moved(men, steps):
    other, own = map(list, men)
    for start, end in steps:
        own[start - 1] -= 1
        if end > 0:
            own[end - 1] += 1
            other[24] += other[24 - end]
            other[24 - end] = 0
    return tuple(other), tuple(own)


def their_turns(men, dice):
    gnubg.command(f"set board {gnubg.positionid(men)}")
    gnubg.command("set dice {} {}".format(*dice))
    hints = (gnubg.hint(10_000) or {}).get("hint", [])
    return {moved(men, gnubg.parsemove(hint["move"].replace("*", ""))) for hint in hints} or {men}


def compare_moves(positions):
    for command in (
        "set player 0 human",
        "set player 1 human",
        "set display off",
        "set automatic roll off",
        "set evaluation chequerplay evaluation plies 0",
        "new match 1",
    ):
        gnubg.command(command)
    choices, generator, board = random.Random(1), np.random.default_rng(1), kingmaker.Board("backgammon")
    turns = 0
    for _ in range(positions):
        board = kingmaker.Board("backgammon") if board.is_over() else board
        board.roll(generator)
        ours = turns_of(board, board.mover())
        theirs = their_turns(men_of(board, board.mover()), dice_of(board))
        assert set(ours) == theirs, f"{board.fen()}: {set(ours) ^ theirs}"
        turns += len(ours)
        for move in choices.choice(list(ours.values())):
            board.play(move)
    return f"The {turns} ways to play {positions} positions agree."


def play(player, games):
    cube = gnubg.cubeinfo(1, -1, 1, 1, (0, 0), 0)
    plans = {}

    def zero_plies(board):
        if board.fen() not in plans or board.history()[-1].startswith("r"):
            men = men_of(board, board.mover())
            steps = gnubg.findbestmove(men, cube, ZERO_PLIES, dice_of(board))
            ahead = board.copy()
            for move in turns_of(board, board.mover())[moved(men, zip(steps[::2], steps[1::2], strict=True))]:
                plans[ahead.fen()] = move
                ahead.play(move)
        return plans[board.fen()]

    return kingmaker.match(player, zero_plies, game="backgammon", games=games, seed=int(os.environ.get("SEED", "1")))


# GNU Backgammon talks on standard output, and would take no notice of an exception.
status = 1
with open(2, "w", closefd=False) as report:
    try:
        kingmaker.load_plugin(os.environ["PLUGIN"])
        player = os.environ.get("PLAYER")
        print(play(player, int(os.environ.get("GAMES", "200"))) if player else compare_moves(10_000), file=report)
        status = 0
    finally:
        report.write("" if status == 0 else traceback.format_exc())
        report.flush()
        os._exit(status)
