"""Runs a command in a child process, which keeps our LibTorch out of this one."""

import json
import logging
import signal
import subprocess
import tempfile
from collections.abc import Callable
from typing import IO, Any, TypeVar

from ._session import PROGRAMS, keep, wants_stop, warn
from .errors import Error, UsageError

T = TypeVar("T")
Progress = Callable[[dict[str, Any]], object]

WRONG_USAGE = 2
log = logging.getLogger("kingmaker")


def run(command: str, words: list[str], convert: Callable[[dict[str, Any]], T], progress: Progress | None) -> T:
    """However it is stopped, it returns or raises only once the child has saved its work."""
    arguments = [str(PROGRAMS / "kingmaker"), command, "--json", "--json-progress", *words]
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(
            arguments, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, errors="surrogateescape"
        ) as child,
    ):
        try:
            complaint = listen(child, progress)
        except BaseException as error:
            # The child takes a second SIGINT, after the terminal's own, as a wish to quit unsaved.
            child.send_signal(signal.SIGTERM)
            child.communicate()
            if isinstance(error, KeyboardInterrupt):
                keep(error, result_in(output, convert))
            raise
        status = child.wait()
        result = result_in(output, convert)
    if result is None:
        raise (UsageError if status == WRONG_USAGE else Error)(complaint or f"{command} ended with status {status}")
    return result


def listen(child: "subprocess.Popen[str]", progress: Progress | None) -> str:
    """Passes on what the child says until it ends, and returns its error, or else its last words."""
    complaint = last = ""
    for line in child.stderr or ():
        kind, _, text = line.rstrip("\n").partition(": ")
        if line.startswith('{"'):
            if progress and wants_stop(progress(json.loads(line))):
                child.send_signal(signal.SIGTERM)
                progress = None
        elif kind == "warning":
            warn(text)
        elif kind == "error":
            complaint = text
        else:
            last = line.rstrip()
            log.info("%s", last)
    return complaint or (f"the child process ended with status {child.wait()}: {last}" if last else "")


def result_in(output: IO[bytes], convert: Callable[[dict[str, Any]], T]) -> T | None:
    output.seek(0)
    text = output.read()
    return convert(json.loads(text)) if text.endswith(b"}\n") else None
