"""Runs the C++ on a thread of its own, while the caller's thread does its callbacks and hears Ctrl-C."""

import os
import pathlib
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures
from contextlib import contextmanager
from types import FrameType
from typing import Generic, TypeVar

from . import _core
from .errors import UsageError

T = TypeVar("T")

PROGRAMS = pathlib.Path(__file__).absolute().parent / "bin"
LOOK_SECONDS = 0.05
# A few steps cannot be stopped, such as building endgame tables. They end by themselves, in the background.
STOP_SECONDS = 0.7

_core.set_torch_program(os.fsencode(PROGRAMS / "kingmaker-networks"))

Answerers = Mapping[str, Callable[[_core.Callback], None]]


class Session:
    """One queue and one thread. Once work has been stopped or has failed, it is spent."""

    def __init__(self) -> None:
        self.queue = _core.CallbackQueue()
        self._thread = futures.ThreadPoolExecutor(1, "kingmaker")
        self._process = os.getpid()

    def spent(self) -> bool:
        """A fork has none of its parent's threads."""
        return self.queue.stopped() or self._process != os.getpid()

    def run(self, work: Callable[[], T], guests: Answerers, progress: Callable[[str], object] | None = None) -> T:
        """After Ctrl-C, what the work had come to is the `partial` of the KeyboardInterrupt."""
        queue = self.queue
        future: futures.Future[T] | None = None
        try:
            future = self._thread.submit(work)
            future.add_done_callback(lambda _: queue.wake())
            while True:
                done = future.done()
                callback = queue.next(0 if done else LOOK_SECONDS)
                if callback is not None:
                    self._do(callback, guests, progress)
                elif done:
                    return future.result()
        except BaseException as error:
            queue.stop()
            ended = future is not None and futures.wait([future], STOP_SECONDS).done
            if isinstance(error, KeyboardInterrupt):
                keep(error, future.result() if future and ended and not future.exception() else None)
            raise

    def _do(self, callback: _core.Callback, guests: Answerers, progress: Callable[[str], object] | None) -> None:
        if callback.kind == "warning":
            warn(callback.text)
        elif callback.kind != "progress":
            guests[callback.text](callback)
        elif progress and wants_stop(progress(callback.text)):
            self.queue.stop()
        self.queue.finish(callback)


class Resident(Generic[T]):
    """A C++ object that lasts from call to call, and is made anew when its session is spent."""

    def __init__(self, make: Callable[[_core.CallbackQueue], T]) -> None:
        self._make = make
        self._busy = threading.Lock()
        self._renew()

    def _renew(self) -> None:
        session = Session()
        self._object = session.run(lambda: self._make(session.queue), {})
        self._session = session

    @contextmanager
    def borrowed(self) -> Iterator[tuple[Session, T]]:
        if not self._busy.acquire(blocking=False):
            raise UsageError("this object is already at work; give each thread one of its own")
        try:
            if self._session.spent():
                self._renew()
            yield self._session, self._object
        finally:
            self._busy.release()


def keep(interrupt: KeyboardInterrupt, partial: object) -> None:
    vars(interrupt)["partial"] = partial


def wants_stop(answer: object) -> bool:
    """A progress callback that returns nothing lets the work go on."""
    return answer is not None and not answer


def warn(text: str) -> None:
    """Blames the first caller outside this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, stacklevel=level)
