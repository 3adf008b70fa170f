"""Training samples as NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _arguments, _core
from ._arguments import Path, Rules
from .board import Board
from .catalog import game_info, start_of
from .errors import UsageError

TYPES: dict[str, DTypeLike] = {
    "features": np.uint8,
    "move_counts": np.int32,
    "moves": np.int32,
    "policy": np.float32,
    "value": np.float32,
}


@dataclass(eq=False, repr=False)
class Samples:
    """N positions with their targets. M is room for the longest list of moves, and rows are filled up with zeros."""

    game: str
    features: NDArray[np.uint8]
    """[N, features]: the position from the mover's seat, as 0 or 1."""
    move_counts: NDArray[np.int32]
    """[N]: the number of legal moves."""
    moves: NDArray[np.int32]
    """[N, M, policy_factors]: for each move, the policy outputs that add up to its logit."""
    policy: NDArray[np.float32]
    """[N, M]: the target for each move."""
    value: NDArray[np.float32]
    """[N, outcomes]: the target for each seat's win, from the mover on, and then for the draw."""
    rules: Rules = field(default_factory=dict)

    @classmethod
    def _of(cls, game: str, rules: dict[str, str], arrays: Mapping[str, tuple[bytearray, list[int]]]) -> Samples:
        named = {name: np.frombuffer(arrays[name][0], kind).reshape(arrays[name][1]) for name, kind in TYPES.items()}
        return cls(game, rules=rules, **named)

    @classmethod
    def load(cls, folder: Path, positions: int = 1_000_000) -> Samples:
        """The newest samples of a folder that save() or the command `selfplay` wrote, or of a run."""
        most = _arguments.whole("positions", positions, 1, 10**9)
        return cls._of(*_core.load_samples(_arguments.path("folder", folder), most))

    @classmethod
    def from_boards(cls, boards: Sequence[Board], policy: Sequence[ArrayLike], value: ArrayLike) -> Samples:
        """Samples of your own. Each board has a row of `policy`, in the order of its moves(), and one of `value`."""
        if not all(isinstance(board, Board) for board in boards):
            raise TypeError("boards must be a list of Board")
        if len({board._board.label() for board in boards}) != 1:
            raise UsageError("boards must be of one game and variant, and at least one")
        rows = list(policy)
        if len(rows) != len(boards):
            raise UsageError(f"policy has {len(rows)} rows for {len(boards)} boards")
        game = boards[0].info
        outputs = [board.move_outputs() for board in boards]
        counts = np.array([len(moves) for moves in outputs], np.int32)
        moves = np.zeros((len(boards), counts.max(), game.policy_factors), np.int32)
        targets = np.zeros(moves.shape[:2], np.float32)
        for row, count in enumerate(counts):
            moves[row, :count] = outputs[row]
            targets[row, :count] = _checked(f"row {row} of policy", rows[row], np.float32, (int(count),))
        features = np.array([board.features() for board in boards], np.uint8)
        chances = _checked("value", value, np.float32, (len(boards), game.outcomes))
        return cls(game.name, features, counts, moves, targets, chances, game.rules)

    @classmethod
    def join(cls, parts: Iterable[Samples]) -> Samples:
        """Several sets of samples as one."""
        sets = list(parts)
        if len({game_info(part.game, part.rules).label for part in sets}) != 1:
            raise UsageError("samples must be of one game and variant, and at least one set")
        width = max(part.policy.shape[1] for part in sets)

        def widened(part: Samples, name: str) -> NDArray[Any]:
            array: NDArray[Any] = getattr(part, name)
            if name not in ("moves", "policy"):
                return array
            return np.pad(array, [(0, 0), (0, width - array.shape[1]), (0, 0)][: array.ndim])

        arrays = {name: np.concatenate([widened(part, name) for part in sets]) for name in TYPES}
        return cls(sets[0].game, rules=sets[0].rules, **arrays)

    def legal(self) -> NDArray[np.bool_]:
        """[N, M]: true where a row has a move, and false where it is only filled up."""
        return np.arange(self.policy.shape[1]) < self.move_counts[:, None]

    def save(self, folder: Path) -> None:
        """Adds them to a folder of samples, which train(data=folder) learns from.

        Nothing is written unless every row is sound. The UsageError names the array and the row that is not.
        """
        game = game_info(self.game, self.rules)
        rows = len(_checked("move_counts", self.move_counts, np.int32, (None,)))
        width = _checked("policy", self.policy, np.float32, (rows, None)).shape[1]
        shapes = {
            "features": (rows, game.features),
            "move_counts": (rows,),
            "moves": (rows, width, game.policy_factors),
            "policy": (rows, width),
            "value": (rows, game.outcomes),
        }
        arrays = [_checked(name, getattr(self, name), kind, shapes[name]).tobytes() for name, kind in TYPES.items()]
        _core.save_samples(_arguments.path("folder", folder), start_of(self.game, self.rules), arrays)

    def __len__(self) -> int:
        return len(self.move_counts)

    def __getitem__(self, rows: slice | ArrayLike) -> Samples:
        """Those of a slice, or of an array of row numbers or of booleans."""
        chosen = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        return Samples(self.game, rules=self.rules, **{name: getattr(self, name)[chosen] for name in TYPES})

    def __repr__(self) -> str:
        return f"<{len(self)} samples of {self.game}>"


def _checked(name: str, given: ArrayLike, kind: DTypeLike, shape: tuple[int | None, ...]) -> NDArray[Any]:
    """None in `shape` is any length. Whole numbers may come in any type that holds them exactly."""
    try:
        array = np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise UsageError(f"{name} is no array: {error}") from error
    if array.dtype.kind not in "biuf":
        raise UsageError(f"{name} holds {array.dtype}, not numbers")
    if array.ndim != len(shape) or any(size not in (None, got) for size, got in zip(shape, array.shape, strict=True)):
        raise UsageError(f"{name} has the shape {array.shape}, not {str(shape).replace('None', 'any')}")
    with np.errstate(invalid="ignore", over="ignore"):
        converted = array.astype(kind, copy=False)
    if converted.dtype.kind != "f" and len(wrong := np.argwhere(converted != array)):
        raise UsageError(f"{name}: row {wrong[0][0]} has {array[tuple(wrong[0])]}, which is no {converted.dtype}")
    return converted
