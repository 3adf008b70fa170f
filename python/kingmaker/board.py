"""A game in progress."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from html import escape
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _core, _drawing
from ._arguments import Rules
from .catalog import GameInfo, start_of
from .errors import Error


class Board:
    """A position of any game, with the moves that led to it. A move is a text in the game's own notation.

    `rules` picks a variant, as {"stones": 6} or "stones=6". Boards are equal if they have the same position.
    """

    def __init__(self, game: str = "checkers", fen: str | None = None, rules: Rules | None = None) -> None:
        self._board = start_of(game, rules, "" if fen is None else fen)

    @classmethod
    def _around(cls, inner: _core.Board) -> Board:
        board = cls.__new__(cls)
        board._board = inner
        return board

    @cached_property
    def info(self) -> GameInfo:
        """The game and its variant."""
        return GameInfo(**self._board.info())

    def mover(self) -> int:
        """The seat whose turn it is, from 0. `info.seats` has their names."""
        return self._board.mover()

    def moves(self) -> list[str]:
        """The legal moves, in an order that never changes. There are none once the game is over."""
        return [] if self.is_over() else self._board.moves()

    def play(self, move: str) -> None:
        """Plays a move, in any spelling that the game reads. Raises Error unless it means one legal move."""
        _arguments.text("move", move)
        if self.is_over():
            raise Error(f"{move!r} cannot be played: the game is over")
        self._board.play(self._board.parse_move(move))

    def by_chance(self) -> bool:
        """Whether moves() are the things that can happen, and no choice of the mover's."""
        return self._board.by_chance() and not self.is_over()

    def probabilities(self) -> list[float]:
        """The chance of each of moves() where chance decides, and otherwise empty."""
        return self._board.probabilities() if self.by_chance() else []

    def roll(self, generator: np.random.Generator | None = None) -> list[str]:
        """Lets chance move until someone has a choice or the game is over, and returns those moves."""
        rolls = []
        while self.by_chance():
            generator = generator or np.random.default_rng()
            chances = np.array(self.probabilities())
            rolls.append(self.moves()[generator.choice(len(chances), p=chances / chances.sum())])
            self.play(rolls[-1])
        return rolls

    def actions(self) -> list[int]:
        """An integer below `info.actions` for each of moves(), no two alike. There are none where chance decides."""
        return [] if self.is_over() or self.by_chance() else self._board.actions()

    def action_mask(self) -> NDArray[np.bool_]:
        """True for each of actions()."""
        mask = np.zeros(self.info.actions, np.bool_)
        mask[self.actions()] = True
        return mask

    def act(self, action: SupportsIndex) -> None:
        """Plays the move that an action stands for. Raises Error unless it is one of actions()."""
        number, legal = _arguments.whole("action", action, 0, self.info.actions - 1), self.actions()
        if number not in legal:
            raise Error(f"action {number} is no legal move; the legal actions are {legal}")
        self._board.play(legal.index(number))

    def undo(self) -> str:
        """Takes back the last move, and returns it."""
        return self._board.undo()

    def history(self) -> list[str]:
        """The moves since the board was set up."""
        return self._board.history()

    def copy(self) -> Board:
        """A board of its own with the same history."""
        return self._around(self._board.copy())

    def fen(self) -> str:
        """The pieces and the mover as text, which Board(game, fen) reads."""
        return self._board.fen()

    def saved_fen(self) -> str:
        """The same with the counts towards a draw, so that Board(game, fen) gives this very position back."""
        return self._board.saved_fen()

    def is_over(self) -> bool:
        """By every rule of the game, repetition included."""
        return self._board.finished()

    def result(self) -> str:
        """As PDN has it for this game, such as "1-0" or "1/2-1/2", and "*" while the game goes on."""
        return self._board.result()

    def winner(self) -> int | None:
        """The seat that has won, if one has."""
        return self._board.winner()

    def features(self) -> NDArray[np.float32]:
        """The position from the mover's seat, as zeros and ones: one row of what an Evaluator is given."""
        return np.frombuffer(self._board.features(), np.float32)

    def move_outputs(self) -> NDArray[np.int32]:
        """For each of moves(), the policy outputs that add up to its logit: [moves, policy_factors]."""
        outputs = np.frombuffer(self._board.move_outputs(), np.int32).reshape(-1, self.info.policy_factors)
        return outputs[:0] if self.is_over() or self.by_chance() else outputs

    def mask(self) -> NDArray[np.bool_]:
        """True for each policy output that a legal move uses. Two moves may share one: see actions()."""
        mask = np.zeros(self.info.policy_outputs, np.bool_)
        mask[self.move_outputs()] = True
        return mask

    def pdn(self, **tags: str) -> str:
        """The game so far as PDN, with any tags, as in pdn(Event="Club night")."""
        return _core.pdn_of(self._board, [(name, _arguments.text(name, value)) for name, value in tags.items()])

    def diagram(self, seat: int = 0) -> str:
        """A drawing for a terminal, with that seat at the bottom where that helps."""
        return self._board.diagram(_arguments.whole("seat", seat, 0, len(self.info.seats) - 1))

    def _repr_html_(self) -> str:
        picture = _drawing.svg(self._board, self.info) or f"<pre>{escape(self.diagram())}</pre>"
        verb = "roll" if self.by_chance() else "move"
        state = self.result() if self.is_over() else f"{self.info.seats[self.mover()]} to {verb}"
        return f"<div>{picture}<div>{escape(state)}</div></div>"

    def __str__(self) -> str:
        return self.diagram().rstrip("\n")

    def __repr__(self) -> str:
        variant = f", rules={self.info.rules!r}" if self.info.label != self.info.name else ""
        return f"Board({self.info.name!r}, {self.saved_fen()!r}{variant})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return (self._board.label(), self.fen()) == (other._board.label(), other.fen())

    def __copy__(self) -> Board:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Board:
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., Board], tuple[object, ...]]:
        return _replayed, (self.info.name, self.info.rules, self._board.start(), self.history())


def _replayed(game: str, rules: dict[str, str], fen: str, moves: list[str]) -> Board:
    """Pickles name this function. A game from a file may play on past a draw, which Board.play() refuses."""
    board = start_of(game, rules, fen)
    for move in moves:
        board.play(board.parse_move(move))
    return Board._around(board)
