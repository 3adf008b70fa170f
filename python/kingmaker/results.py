"""Plain results. Their fields are the keys that the commands give with --json.

FIELD_low and FIELD_high bound a 95% interval.
"""

from __future__ import annotations

import dataclasses
import os
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T", "Match", "Solutions", "Rating", "Evaluation", "Run", "Arm", "Experiment")


def from_json(kind: type[T], values: dict[str, Any]) -> T:
    return kind(**{each.name: values[each.name] for each in dataclasses.fields(kind) if each.name in values})


@dataclass(frozen=True)
class Match:
    """A match, from the first player's side."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    """The share of the points, from 0 to 1."""
    score_low: float
    score_high: float
    elo: float
    elo_low: float
    elo_high: float
    interrupted: bool
    seat_wins: list[int] = field(repr=False)
    """The games that each seat won, whoever had it."""
    plies: float = field(repr=False)
    """The mean length of a game."""
    distinct_games: int = field(repr=False)
    capped_games: int = field(repr=False)
    forfeits: int = field(repr=False)
    players: list[dict[str, Any]] = field(repr=False)
    """Each one's name, wins, forfeits, seconds_per_move and nodes_per_move."""
    pairs: list[int] | None = field(default=None, repr=False)
    """How many openings gave 0, 1/2, 1, 3/2 and 2 points from their two games."""
    sprt: dict[str, Any] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Solutions:
    """A player's errors on positions with known answers."""

    player: str
    positions: int
    errors: int
    error_rate: float
    error_rate_low: float
    error_rate_high: float
    interrupted: bool
    sets: dict[str, dict[str, float]] = field(repr=False)
    """The same counts for each set of the file."""
    missed: list[dict[str, Any]] = field(repr=False)
    """Each miss's set, line, fen, saved_fen, answer and the right ones, and whether the answer is proven."""
    proven: dict[str, float] = field(repr=False)
    """The same counts for the problems whose result the player proved."""


@dataclass(frozen=True)
class Rating:
    """One player's place on the ladder."""

    name: str
    kind: str
    """It is "checkpoint" for what was to be rated, "given" for an opponent that was named, or "rung"."""
    games: int
    elo: float
    elo_low: float
    elo_high: float
    share: float
    """The share of the points that the rating predicts against the anchor."""
    share_low: float = field(repr=False)
    share_high: float = field(repr=False)
    seconds: float | None = field(default=None, repr=False)
    """Of training."""
    error_rate: float | None = field(default=None, repr=False)
    error_rate_low: float | None = field(default=None, repr=False)
    error_rate_high: float | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Evaluation:
    """Ratings on the ladder, whose anchor has 1500."""

    best: str | None
    """The one rated highest. None while the games leave open that another is well ahead of it."""
    level_with_best: list[str]
    """The others that the games do not show to be weaker."""
    anchor: str
    ladder: int
    games_played: int
    ratings: list[Rating]
    """Those that were to be rated, and then their opponents."""
    csv: str | None
    svg: str | None
    errors_csv: str | None = field(default=None, repr=False)
    errors_svg: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Run:
    """A training run. It stands for its folder wherever a path or a player is wanted."""

    model: str
    finished: bool
    games: int
    positions: int
    steps: int
    seconds: float
    score: float | None = None
    """In the short match at the end."""
    score_low: float | None = field(default=None, repr=False)
    score_high: float | None = field(default=None, repr=False)
    score_opponent_steps: int | None = None
    """Of the run's own earlier network that the score is against. None for the baseline."""

    @property
    def folder(self) -> str:
        """The run folder."""
        return os.path.dirname(self.model)

    def __fspath__(self) -> str:
        return self.folder

    def __str__(self) -> str:
        return self.folder


@dataclass(frozen=True)
class Arm:
    """One recipe of an experiment, against the first."""

    name: str
    seeds: int
    elo: float
    elo_low: float
    elo_high: float
    verdict: str | None
    failure: str | None
    """Why its runs failed, if they did."""
    worth: float | None = field(repr=False)
    """The factor of training time that its gain is worth."""
    worth_low: float | None = field(repr=False)
    worth_high: float | None = field(repr=False)
    stopped_early: bool = field(repr=False)
    deviation: float = field(repr=False)
    games: int = field(repr=False)
    seconds: float = field(repr=False)
    positions: float = field(repr=False)
    curve: list[dict[str, float]] = field(repr=False)


@dataclass(frozen=True)
class Experiment:
    """Several recipes, compared across seeds."""

    game: str
    folder: str
    seeds: int
    finished: bool
    arms: list[Arm]
    play: str = field(repr=False)
    elo_per_doubling: float | None = field(repr=False)
    elo_per_doubling_low: float | None = field(repr=False)
    elo_per_doubling_high: float | None = field(repr=False)
