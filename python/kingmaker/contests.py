"""Matches, ratings and problems. Each takes any player: a text, a Player, an Evaluator or a function.

A `progress` function stops the work by returning False, and the result then holds what was finished.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any

from . import _arguments, _core
from ._arguments import Duration, Path, Rules
from ._session import Session
from .errors import UsageError
from .players import Cast, Entrant, Player
from .results import Evaluation, Match, Rating, Solutions, from_json


def match(
    *players: Entrant,
    games: int | None = None,
    game: str | None = None,
    rules: Rules | None = None,
    openings: Path | None = None,
    random_opening: bool = False,
    adjudicate: bool = False,
    resign: bool = False,
    referee: bool = False,
    draw_offers: bool = False,
    clock: Duration | None = None,
    increment: Duration | None = None,
    move_clock: Duration | None = None,
    sprt: tuple[float, float] | None = None,
    pdn: Path | None = None,
    scores: bool = False,
    encoding: str = "",
    seed: int | None = None,
    threads: int | None = None,
    progress: Callable[[Match], object] | None = None,
) -> Match:
    """Plays a match, as the command `match` does, whose options these are.

    Give a player for each seat, or two, of which the second fills the rest. One without a limit has 10 ms a move.
    `openings` is a file or "sharp". Each game is added to the file `pdn` as it ends, and `progress` is then called.
    """
    if increment is not None and clock is None:
        raise UsageError("increment needs a clock")
    cast = Cast()
    request = {
        "players": [cast.add(player) for player in players],
        **cast.request(game, rules),
        "games": None if games is None else _arguments.whole("games", games, 1, 1_000_000),
        "openings": _arguments.path("openings", openings),
        "random_opening": bool(random_opening),
        "adjudicate": bool(adjudicate),
        "resign": bool(resign),
        "referee": bool(referee),
        "draw_offers": bool(draw_offers),
        "clock": _arguments.seconds("clock", clock),
        "increment": _arguments.seconds("increment", increment),
        "move_clock": _arguments.seconds("move_clock", move_clock),
        "sprt": None if sprt is None else ",".join(_arguments.setting("sprt", elo) for elo in sprt),
        "pdn": _arguments.path("pdn", pdn),
        "scores": bool(scores),
        "seed": None if seed is None else _arguments.seed(seed),
        **_shared(encoding, threads, progress),
    }
    session = Session()
    return session.run(
        lambda: from_json(Match, json.loads(_core.match(session.queue, request))),
        cast.answerers,
        (lambda text: progress(from_json(Match, json.loads(text)))) if progress else None,
    )


def solve(
    file: Path,
    player: Entrant = "shipped",
    *,
    game: str | None = None,
    rules: Rules | None = None,
    encoding: str = "",
    seed: int = 1,
    threads: int | None = None,
    progress: Callable[[str], object] | None = None,
) -> Solutions:
    """Counts a player's errors on a PDN book or a table of positions, as the command `solve` does."""
    cast = Cast()
    request = {
        "file": _arguments.path("file", file),
        "player": cast.add(player),
        **cast.request(game, rules),
        "seed": _arguments.seed(seed),
        **_shared(encoding, threads, progress),
    }
    session = Session()
    return session.run(
        lambda: from_json(Solutions, json.loads(_core.solve(session.queue, request))), cast.answerers, progress
    )


def evaluate(
    *candidates: Entrant,
    game: str | None = None,
    rules: Rules | None = None,
    margin: float = 45,
    against: Entrant | Iterable[Entrant] = (),
    problems: Path | None = None,
    out: Path | None = None,
    device: str = "auto",
    encoding: str = "",
    threads: int | None = None,
    progress: Callable[[str], object] | None = None,
) -> Evaluation:
    """Rates runs, model files, "shipped", evaluators and functions on the ladder, as the command `eval` does.

    Every network is searched alike, with 200 simulations a move, until each interval is within `margin` Elo.
    `against` are more opponents. The table and the plot go to the folder `out`, or else into the first run's.
    """
    if any(isinstance(candidate, Player) for candidate in candidates):
        raise UsageError("the ladder searches every network alike: give the network itself, or the Player in against")
    if not 5 <= margin <= 1000:
        raise UsageError(f"margin must be from 5 to 1000, not {margin}")
    cast = Cast()
    opponents = against if isinstance(against, Iterable) and not isinstance(against, str) else [against]
    request = {
        "sources": [cast.add(candidate) for candidate in candidates],
        "against": [cast.add(opponent) for opponent in opponents],
        **cast.request(game, rules),
        "margin": float(margin),
        "problems": _arguments.path("problems", problems),
        "out": _arguments.path("out", out),
        "device": _arguments.text("device", device),
        **_shared(encoding, threads, progress),
    }
    session = Session()

    def rate() -> Evaluation:
        report = json.loads(_core.evaluate(session.queue, request))
        return from_json(Evaluation, report | {"ratings": [from_json(Rating, row) for row in report["ratings"]]})

    return session.run(rate, cast.answerers, progress)


def _shared(encoding: str, threads: int | None, progress: object) -> dict[str, Any]:
    _arguments.callback("progress", progress)
    return {
        "encoding": _arguments.text("encoding", encoding),
        "threads": _arguments.threads(threads),
        "progress": progress is not None,
    }
