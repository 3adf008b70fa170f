"""Boards as SVG, for notebooks. One unit is one cell."""

import json
from html import escape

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
GREEN = "#4d9463"
BACKGROUNDS = {"squares": WOOD, "grid": "#24512f", "drop": "#24512f"}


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
    transform = f"translate({x:g} {y:g}) scale({size / 16:g})"
    return f'<text transform="{transform}" font-size="16">{escape(str(text))}</text>'


def picture(width: float, height: float, background: str, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{min(400, 48 * width):g}" viewBox="0 0 {width:g} {height:g}" '
        'font-family="sans-serif" text-anchor="middle" dominant-baseline="central" fill="#26231f">'
        f"{box(0, 0, width, height, background, 0.1)}{''.join(parts)}</svg>"
    )


def cell(style: str, name: str, x: float, y: float, height: float, middle: float) -> str:
    if style == "squares":
        return box(x - 0.5, y - 0.5, 1, 1, DARK_WOOD) + label(x - 0.36, y - 0.38, 0.2, name)
    if style in BACKGROUNDS:
        return box(x - 0.48, y - 0.48, 0.96, 0.96, GREEN)
    if height > 1:
        return box(x - 0.44, y - height / 2, 0.88, height, WOOD, 0.44)
    if style == "pits":
        return disc(x, y, 0.44, WOOD) + label(x, y + (0.73 if y > middle else -0.73), 0.26, name)
    return disc(x, y, 0.42, WOOD) + label(x, y, 0.34, name)


def svg(board: _core.Board, game: GameInfo) -> str:
    """Empty for a game that has only its diagram."""
    drawing = json.loads(board.drawing())
    if not drawing:
        return ""
    style, width, height = drawing["style"], drawing["width"], drawing["height"]
    at = {each["name"]: (each["x"] + width / 2, each["y"] + height / 2) for each in drawing["cells"]}
    parts = [
        '<path d="M{:g} {:g}L{:g} {:g}" stroke="#26231f" stroke-width=".05"/>'.format(*at[start], *at[end])
        for start, end in drawing["lines"]
    ]
    parts += [cell(style, each["name"], *at[each["name"]], each["height"], height / 2) for each in drawing["cells"]]
    colours = colours_of(game.seats)
    for each in drawing["pieces"]:
        x, y = at[each["cell"]]
        if style == "pits":
            parts.append(label(x, y, 0.42, each["count"]))
            continue
        parts.append(piece(x, y, colours[each["seat"]], each["kind"] > 0))
        if each["count"] > 1:
            parts.append(label(x, y + 0.62, 0.34, each["count"]))
    return picture(width, height, BACKGROUNDS.get(style, DARK_WOOD), parts)
