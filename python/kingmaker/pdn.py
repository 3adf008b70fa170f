"""Files of games. Games other than draughts use PDN's syntax with their own moves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from . import _arguments, _core
from ._arguments import Path, Rules
from ._session import warn
from .board import Board
from .catalog import start_of
from .errors import Error


@dataclass(frozen=True)
class Record:
    """One game of a file, checked against the rules."""

    tags: dict[str, str]
    result: str
    """As the file gives it, which the board need not show."""
    board: Board
    """At the end of the main line. Its history() has the moves, and undo() walks back through them."""
    pdn: str = field(repr=False)
    """The whole game, with its comments and variations. This is what write_pdn() writes."""


def _records(file: _core.PdnFile, skip_bad: bool) -> Iterator[Record]:
    while True:
        doubts, game = file.next()
        for doubt in doubts:
            warn(doubt)
        if game is None:
            return
        if not isinstance(game, str):
            tags, result, board, pdn = game
            yield Record(dict(tags), result, Board._around(board), pdn)
        elif skip_bad:
            warn(game)
        else:
            raise Error(f"{game} (skip_bad=True reads on past such games)")


def read_pdn(
    path: Path, game: str = "checkers", rules: Rules | None = None, *, encoding: str = "", skip_bad: bool = False
) -> Iterator[Record]:
    """Yields the games of a file, one at a time. `game` and `rules` are those of a record that names none.

    An illegal game raises Error, or with `skip_bad` gives a warning. The encoding is told from the file's look.
    """
    file = _core.PdnFile(_arguments.path("path", path), start_of(game, rules), _arguments.text("encoding", encoding))
    return _records(file, skip_bad)


def parse_pdn(text: str, game: str = "checkers", rules: Rules | None = None, *, skip_bad: bool = False) -> list[Record]:
    """The games in a text, as read_pdn() gives those of a file."""
    return list(_records(_core.PdnFile.of_text(_arguments.text("text", text), start_of(game, rules)), skip_bad))


def write_pdn(path: Path, games: Iterable[Record | Board], *, encoding: str = "") -> None:
    """Adds games to a file, behind any that it has and in its own encoding."""
    texts = []
    # All are taken first, since they may be on their way out of this very file.
    for game in games:
        if not isinstance(game, Record | Board):
            raise TypeError(f"games must be records or boards, not {type(game).__name__}")
        texts.append((game.pdn, game.board) if isinstance(game, Record) else (game.pdn(), game))
    file = _core.GameFile(_arguments.path("path", path), _arguments.text("encoding", encoding))
    for text, board in texts:
        file.add(text, board._board)
