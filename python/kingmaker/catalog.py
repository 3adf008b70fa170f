"""The games, and how each describes itself to a network."""

import os
from dataclasses import dataclass, field

from . import _arguments, _core
from ._arguments import Path, Rules

plugin_paths: list[str] = []


@dataclass(frozen=True)
class GameInfo:
    """One variant of a game."""

    name: str
    rules: dict[str, str]
    """Every option of the game, with its defaults filled in."""
    label: str
    """The name with that of the variant, as in "kalah-6-stones"."""
    seats: list[str]
    features: int
    """The inputs of a network."""
    policy_outputs: int
    policy_factors: int
    """How many policy outputs add up to a move's logit: 1 or 2."""
    outcomes: int
    """The chances that a network gives: each seat's win, from the mover on, and then the draw."""
    rows: int
    """Of the grid that a convolutional network sees; 0 for a game without one."""
    columns: int
    feature_cells: list[tuple[int, int, int]] = field(repr=False)
    """The plane, row and column of each feature. A negative row means the whole plane."""
    policy_cells: list[tuple[int, int, int]] = field(repr=False)
    symmetries: list[tuple[list[int], list[int]]] = field(repr=False)
    """For each, where every feature goes and where every policy output goes."""
    actions: int
    """How many integer actions there are. See Board.actions()."""
    has_chance: bool


def games() -> list[str]:
    """The names of the built-in games, and then those of the plugins that are loaded."""
    return _core.game_names()


def start_of(game: str, rules: Rules | None = None, fen: str = "") -> _core.Board:
    return _core.Board(_arguments.text("game", game), _arguments.rules(rules), _arguments.text("fen", fen))


def game_info(game: str, rules: Rules | None = None) -> GameInfo:
    """Describes a game. `rules` picks a variant, as {"stones": 6} or "stones=6"."""
    return GameInfo(**start_of(game, rules).info())


def load_plugin(path: Path) -> str:
    """Adds a game that `./run plugin` has built, and returns its name. This runs the plugin's code."""
    name = _core.load_plugin(_arguments.path("path", path))
    if os.path.abspath(path) not in plugin_paths:
        plugin_paths.append(os.path.abspath(path))
    return name
