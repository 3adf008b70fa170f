"""Runs a command in a child process, which keeps our LibTorch out of this one and dies with it."""

import json
import logging
import os
from collections.abc import Callable
from typing import Any, TypeVar

from . import _core
from ._session import PROGRAMS, keep, wants_stop, warn
from .errors import Error, UsageError

T = TypeVar("T")
Progress = Callable[[dict[str, Any]], object]

WRONG_USAGE = 2
log = logging.getLogger("kingmaker")


def run(command: str, words: list[str], convert: Callable[[dict[str, Any]], T], progress: Progress | None) -> T:
    """However it is stopped, it returns or raises only once the child has saved its work."""
    arguments = [str(PROGRAMS / "kingmaker"), "--events", command, "--json", "--json-progress", *words]
    child = _core.Process([os.fsencode(argument) for argument in arguments])
    last: dict[str, Any] = {}
    with open(child.output(), "rb", closefd=False) as lines:
        try:
            for line in lines:
                event = json.loads(line)
                last |= event
                if "warning" in event:
                    warn(event["warning"])
                elif "note" in event:
                    log.info("%s", event["note"])
                elif "progress" in event and progress and wants_stop(progress(event["progress"])):
                    child.terminate()
                    progress = None
        except BaseException as error:
            child.terminate()
            for line in lines:
                last |= json.loads(line)
            child.wait()
            if isinstance(error, KeyboardInterrupt):
                keep(error, convert(last["result"]) if "result" in last else None)
            raise
    status = child.wait()
    if "result" not in last:
        cause = last.get("error", f"{command} ended with status {status}")
        raise (UsageError if status == WRONG_USAGE else Error)(cause)
    return convert(last["result"])
