"""Boards as SVG, for notebooks. One unit is one cell."""

import math
import re
from collections.abc import Callable

from . import _core
from .catalog import GameInfo

COLOURS = {
    "black": "#29272b",
    "white": "#f7f1e3",
    "red": "#cf3030",
    "green": "#1c7f45",
    "blue": "#2459c4",
    "yellow": "#f7d733",
    "purple": "#6d35a3",
    "orange": "#f58a1f",
}
WOOD = "#efdcb7"
DARK_WOOD = "#a9784f"
STAR_ROWS = (1, 2, 3, 4, 13, 12, 11, 10, 9, 10, 11, 12, 13, 4, 3, 2, 1)


def colours_of(seats: list[str]) -> list[str]:
    """A seat that is named for a colour has it, and the others take those that are left."""
    named = [COLOURS.get(seat.lower()) for seat in seats]
    spare = (colour for colour in COLOURS.values() if colour not in named)
    return [colour or next(spare) for colour in named]


def box(x: float, y: float, width: float, height: float, fill: str, radius: float = 0) -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx="{radius:g}" fill="{fill}"/>'


def disc(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}" stroke="#0008" stroke-width=".02"/>'


def piece(x: float, y: float, colour: str, crowned: bool = False) -> str:
    return disc(x, y, 0.37, colour) + (disc(x, y, 0.17, "#f2c14e") if crowned else "")


def label(x: float, y: float, size: float, text: str | int) -> str:
    # Browsers round very small fonts up, so a usual one is scaled down.
    return f'<text transform="translate({x:g} {y:g}) scale({size / 16:g})" font-size="16">{text}</text>'


def picture(width: float, height: float, background: str, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{min(400, 48 * width):g}" viewBox="0 0 {width:g} {height:g}" '
        'font-family="sans-serif" text-anchor="middle" dominant-baseline="central" fill="#26231f">'
        f"{box(0, 0, width, height, background, 0.1)}{''.join(parts)}</svg>"
    )


def draughts(board: _core.Board, game: GameInfo) -> str:
    """With White at the bottom."""
    size = game.rows
    pieces = {
        square: (COLOURS["white" if side[0] == "W" else "black"], king == "K")
        for side in board.fen().split(":")[1:3]
        for king, square in re.findall(r"(K?)([a-h]?\d+)", side)
    }
    lettered = any(square[0].isalpha() for square in pieces)
    parts = []
    for index in range(size * size // 2):
        row = 2 * index // size
        column = 2 * index % size + (row + (game.name != "italian")) % 2
        name = f"{'abcdefgh'[column]}{size - row}" if lettered else str(index + 1)
        parts += [box(column, row, 1, 1, DARK_WOOD), label(column + 0.14, row + 0.12, 0.2, name)]
        if name in pieces:
            parts.append(piece(column + 0.5, row + 0.54, *pieces[name]))
    return picture(size, size, WOOD, parts)


def kalah(board: _core.Board, game: GameInfo) -> str:
    parts = []
    for side, sign, row in zip("SN", (1, -1), board.fen().split(":")[1:], strict=True):
        *pits, store = row.split(",")
        for index, stones in enumerate(pits):
            x = 4.25 + sign * (index - 2.5)
            parts += [disc(x, 1.6 + sign * 0.55, 0.44, WOOD), label(x, 1.6 + sign * 0.55, 0.42, stones)]
            parts.append(label(x, 1.6 + sign * 1.28, 0.26, f"{side}{index + 1}"))
        x = 4.25 + sign * 3.55
        parts += [box(x - 0.44, 0.6, 0.88, 2, WOOD, 0.44), label(x, 1.6, 0.5, store)]
    return picture(8.5, 3.2, DARK_WOOD, parts)


def star(board: _core.Board, game: GameInfo) -> str:
    sides = zip(colours_of(game.seats), board.fen().split(":")[1:-1], strict=True)
    pegs = {hole: colour for colour, holes in sides for hole in holes.split(",")}
    parts = []
    for row, length in enumerate(STAR_ROWS):
        for place in range(length):
            x, y = 7 + place - (length - 1) / 2, 7.7 + (row - 8) * math.sqrt(3) / 2
            name = f"{chr(ord('a') + row)}{place + 1}"
            parts.append(piece(x, y, pegs[name]) if name in pegs else disc(x, y, 0.42, WOOD) + label(x, y, 0.34, name))
    return picture(14, 15.4, DARK_WOOD, parts)


def grid(board: _core.Board, game: GameInfo) -> str:
    colours = colours_of(game.seats)
    parts = []
    for index, (used, seat, kind) in enumerate(board.sketch()):
        row, column = divmod(index, game.columns)
        if used:
            parts.append(box(column + 0.02, row + 0.02, 0.96, 0.96, "#4d9463"))
        if seat >= 0:
            parts.append(piece(column + 0.5, row + 0.5, colours[seat], kind > 0))
    return picture(game.columns, game.rows, "#24512f", parts) if parts else ""


LOOKS: dict[str, Callable[[_core.Board, GameInfo], str]] = {
    **dict.fromkeys(("checkers", "international", "russian", "brazilian", "pool", "italian"), draughts),
    "kalah": kalah,
    "chinese-checkers": star,
}


def svg(board: _core.Board, game: GameInfo) -> str:
    """Empty for a game that has neither a look of its own nor a grid."""
    return LOOKS.get(game.name, grid)(board, game)
