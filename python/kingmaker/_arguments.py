"""Checks what callers pass, and puts it in the terms of the C++."""

import operator
import os
from collections.abc import Mapping
from datetime import timedelta
from typing import SupportsIndex

from . import _core
from .errors import UsageError

Path = str | os.PathLike[str]
Duration = str | float | timedelta
Setting = str | float | bool | timedelta | os.PathLike[str]
Rules = str | Mapping[str, str | int | bool]

MOST_THREADS = 4096
MOST_SEED = 10**15


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    if "\0" in value:
        raise UsageError(f"{name} has a null character")
    return value


def path(name: str, value: object) -> bytes:
    """None is the empty path, which means that there is none."""
    if value is None:
        return b""
    return os.fsencode(text(name, os.fspath(value) if isinstance(value, os.PathLike) else value))


def whole(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    number = operator.index(value)
    if not low <= number <= high:
        raise UsageError(f"{name} must be from {low} to {high}, not {number}")
    return number


def threads(value: int | None) -> int:
    return 0 if value is None else whole("threads", value, 0, MOST_THREADS)


def seed(value: int) -> int:
    return whole("seed", value, 0, MOST_SEED)


def setting(name: str, value: object) -> str:
    """A value as it would be typed on the command line."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}"
    if isinstance(value, os.PathLike):
        return text(name, os.fspath(value))
    if isinstance(value, str) or not hasattr(value, "__float__"):
        return text(name, value)
    return str(value)


def settings(given: Mapping[str, Setting]) -> dict[str, str]:
    """The keyword search_simulations stands for the key search.simulations."""
    return {key if "." in key else key.replace("_", ".", 1): setting(key, value) for key, value in given.items()}


def seconds(name: str, value: Duration | None) -> float:
    try:
        return 0 if value is None else _core.parse_duration(setting(name, value))
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None


def rules(value: Rules | None) -> dict[str, str]:
    if isinstance(value, Mapping):
        return {text("a key of rules", key): setting(key, option) for key, option in value.items()}
    return {} if value is None else _core.parse_options(text("rules", value))


def callback(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise TypeError(f"{name} must be a function, not {type(value).__name__}")
