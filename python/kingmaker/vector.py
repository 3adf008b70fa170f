"""Many games, stepped together."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from ._arguments import Rules
from .board import Board
from .errors import UsageError

MOST_BYTES = 1 << 32
GOES_ON = -2


def rewards_for(winners: ArrayLike, seats: int) -> NDArray[np.float32]:
    """A row for each game: 1 for its winner, and an equal share of -1 for the others. A negative seat is none."""
    table = np.where(np.eye(seats + 2, seats), 1, -1 / (seats - 1)).astype(np.float32)
    table[seats:] = 0
    return np.asarray(table[np.asarray(winners)], np.float32)


class Step(NamedTuple):
    """Where every game stands. One that has just ended shows the first position of the next."""

    features: NDArray[np.float32]
    """[games, info.features], from the mover's seat."""
    masks: NDArray[np.bool_]
    """[games, info.actions]"""
    movers: NDArray[np.int64]
    rewards: NDArray[np.float32]
    """[games, seats]: 1 for the winner of a game that has just ended, and -1 shared among its other seats."""
    done: NDArray[np.bool_]


class VectorBoard:
    """Many games of one kind. Chance is rolled by `seed`, and a game that ends begins again at once."""

    def __init__(
        self, game: str, games: int, rules: Rules | None = None, fen: str | None = None, seed: int = 1
    ) -> None:
        start = Board(game, fen, rules)
        self.info = start.info
        """The game and its variant."""
        most = min(1 << 20, MOST_BYTES // (4 * self.info.features + self.info.actions))
        self._count = _arguments.whole("games", games, 1, most)
        self._seed = _arguments.seed(seed)
        self._boards = _core.VectorBoard(start._board, self._count)
        self.reset()

    def reset(self, seed: int | None = None) -> Step:
        """Begins every game again, with the dice of this seed or else of the last."""
        self._seed = self._seed if seed is None else _arguments.seed(seed)
        return self._step_of(*self._boards.reset(self._seed))

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action in each game. If any is not legal, it raises Error and plays none."""
        numbers = np.asarray(actions)
        if numbers.shape != (self._count,) or numbers.dtype.kind not in "iu":
            raise UsageError(f"actions must be {self._count} integers, not {numbers.dtype} of shape {numbers.shape}")
        return self._step_of(*self._boards.step(numbers.astype(np.int64).tobytes()))

    def board(self, index: int) -> Board:
        """A copy of one of the games."""
        return Board._around(self._boards.board(_arguments.whole("index", index, 0, self._count - 1)))

    def __len__(self) -> int:
        return self._count

    def _step_of(self, features: bytearray, masks: bytearray, movers: bytearray, endings: bytearray) -> Step:
        winners = np.frombuffer(endings, np.int8)
        return Step(
            np.frombuffer(features, np.float32).reshape(self._count, -1),
            np.frombuffer(masks, np.bool_).reshape(self._count, -1),
            np.frombuffer(movers, np.int64),
            rewards_for(winners, len(self.info.seats)),
            winners != GOES_ON,
        )
