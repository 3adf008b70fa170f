"""Whatever chooses moves: our players by their texts, and the user's networks and functions."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _core
from ._arguments import Path, Rules, Setting
from ._session import Resident
from .board import Board
from .catalog import game_info
from .errors import Error, UsageError


class Evaluator:
    """A network of your own, for our search.

    `function` takes the features of N positions, as float32 [N, info.features], and returns two arrays:
    the chances, [N, info.outcomes], and the policy's logits, [N, info.policy_outputs]. A row of chances has each
    seat's win, from the mover on, and then the draw, and sums to 1. Only the logits of legal moves are read.
    """

    def __init__(
        self,
        function: Callable[[NDArray[np.float32]], tuple[ArrayLike, ArrayLike]],
        game: str,
        rules: Rules | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"function must be a function, not {type(function).__name__}")
        self.function = function
        self.info = game_info(game, rules)

    def _answer(self, name: str, callback: _core.Callback) -> None:
        features = np.frombuffer(callback.features(), np.float32).reshape(-1, self.info.features)
        rows = len(features)
        answer = self.function(features)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise UsageError(f"{name} must return two arrays, the chances and the logits")
        callback.set_answers(
            _floats(f"the chances of {name}", answer[0], (rows, self.info.outcomes)),
            _floats(f"the logits of {name}", answer[1], (rows, self.info.policy_outputs)),
        )


def _floats(name: str, given: ArrayLike, shape: tuple[int, int]) -> bytes:
    try:
        array = np.asarray(given)
        if array.shape == shape:
            return array.astype(np.float32, casting="same_kind", copy=False).tobytes()
    except (TypeError, ValueError, RuntimeError) as error:
        raise UsageError(f"{name} are no array of numbers: {error}") from error
    raise UsageError(f"{name} have the shape {array.shape}, not {shape}")


def _answer_with_move(function: Callable[[Board], str], name: str, callback: _core.Callback) -> None:
    board = callback.board()
    move = function(Board._around(board.copy()))
    try:
        callback.move = board.parse_move(_arguments.text(f"the move of {name}", move))
    except Error as error:
        raise Error(f"{name}, in {board.fen()}: {error}") from None


@dataclass(frozen=True)
class Line:
    """What a search concluded about one move."""

    move: str
    line: list[str]
    """The moves that it expects, beginning with `move`."""
    chances: tuple[float, ...] | None
    """Each seat's win, from the mover on, and then the draw. None for a player that holds no opinion."""
    score: int
    """The mover's advantage: 100 times the log-odds for a network, and about 100 a man for a baseline."""
    depth: int
    nodes: int
    proven: bool
    """Whether `chances` is the certain result of best play."""
    verdict: str | None
    """The mover's likeliest result with best play: "win", "draw" or "loss". None where `chances` is."""
    certainty: float | None
    """The chance that the verdict is right."""


@dataclass(frozen=True)
class Thought(Line):
    """The best line, with any others that were asked for."""

    lines: list[Line]
    """The best first."""
    priors: dict[str, float]
    """The chance that the network gives each move before any search. Empty for a player without one."""
    table_pieces: int
    """The size of the endgame tables that it used, or 0. They are the largest built, unless the player names some."""


class Player:
    """A player, for any board.

    `player` is a text as the commands take it, such as "shipped,time=10ms", "baseline,depth=6" or "runs/k,sims=200";
    or an Evaluator, which is searched by MCTS; or a function from a Board to a move.
    Keywords add options: Player(evaluator, sims=200).
    """

    def __init__(self, player: Entrant, /, **options: Setting) -> None:
        self._source: Source
        self._options: dict[str, str]
        self._source, inherited = _source_and_options(player)
        self._options = inherited | {key: _arguments.setting(key, value) for key, value in options.items()}
        self._cast = cast = Cast()
        self._text = text = cast.add(self)
        self._thinker = Resident(lambda queue: _core.Thinker(queue, text, cast.guests))
        self._seed: int | None = None

    def new_game(self, seed: int = 1) -> None:
        """Forgets earlier searches, so that what follows depends only on the seed."""
        self._seed = _arguments.seed(seed)

    def think(self, board: Board, lines: int = 1) -> Thought:
        """Searches a position, for a second if the player has no limit. Each further line takes as long again."""
        if not isinstance(board, Board):
            raise TypeError(f"board must be a Board, not {type(board).__name__}")
        count = _arguments.whole("lines", lines, 1, 1000)
        position = board._board.copy()
        with self._thinker.borrowed() as (session, thinker):
            seed, self._seed = self._seed, None

            def search() -> Thought:
                found, priors, pieces = thinker.think(position, count, seed)
                chances = dict(zip(position.moves(), priors, strict=False))
                return Thought(**found[0], lines=[Line(**line) for line in found], priors=chances, table_pieces=pieces)

            return session.run(search, self._cast.answerers)

    def __repr__(self) -> str:
        return f"Player({os.fsdecode(self._text)!r})"

    def __reduce__(self) -> tuple[Callable[..., Player], tuple[Any, ...]]:
        return partial(Player, **self._options), (self._source,)


Source = Path | Evaluator | Callable[[Board], str]
Entrant = Source | Player


def _source_and_options(player: Entrant) -> tuple[Source, dict[str, str]]:
    return (player._source, player._options) if isinstance(player, Player) else (player, {})


class Cast:
    """The players of one call as texts, in which a name such as <network> stands for each that is Python's."""

    def __init__(self) -> None:
        self.guests: dict[str, str | None] = {}
        self.answerers: dict[str, Callable[[_core.Callback], None]] = {}
        self._evaluators: list[Evaluator] = []

    def add(self, player: Entrant) -> bytes:
        source, options = _source_and_options(player)
        if isinstance(source, Evaluator):
            name = self._name_for(source.function)
            self.guests[name] = source.info.label
            self.answerers[name] = partial(source._answer, name)
            self._evaluators.append(source)
        elif callable(source):
            name = self._name_for(source)
            self.guests[name] = None
            self.answerers[name] = partial(_answer_with_move, source, name)
        elif isinstance(source, str | os.PathLike):
            name = os.fspath(source)
        else:
            raise TypeError(f"a player is a text, a path, an Evaluator or a function, not {type(source).__name__}")
        return _arguments.path("player", name + "".join(f",{key}={value}" for key, value in options.items()))

    def request(self, game: str | None, rules: Rules | None) -> dict[str, Any]:
        """The guests and the game, which is that of the first evaluator unless another is named."""
        options = _arguments.rules(rules)
        if self._evaluators and game in (None, self._evaluators[0].info.name):
            game, options = self._evaluators[0].info.name, self._evaluators[0].info.rules | options
        return {
            "game": None if game is None else _arguments.text("game", game),
            "rules": options,
            "guests": self.guests,
        }

    def _name_for(self, function: object) -> str:
        word = re.sub(r"\W", "", str(getattr(function, "__name__", type(function).__name__)))
        return f"<{word}>" if f"<{word}>" not in self.guests else f"<{word} {len(self.guests) + 1}>"
