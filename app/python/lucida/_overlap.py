"""Runs a few renders of a sequence at a time, and gives their frames in order."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future

from ._frame import Frame

Render = Callable[[Callable[[float], None]], Frame]
"""It takes a progress function, which raises an exception once its frame is no longer wanted."""


def _run(render: Render, progress: Callable[[float], None], result: Future[Frame]) -> None:
    try:
        result.set_result(render(progress))
    except BaseException as error:
        result.set_exception(error)


def _with_error(renders: Iterator[Render]) -> Iterator[Render | Exception]:
    """The renders, and then the error that ended them, if one did."""
    try:
        yield from renders
    except Exception as error:
        yield error


def overlapped(renders: Iterator[Render], at_once: int) -> Iterator[Frame]:
    """A render starts once the one `at_once` before it has ended. An error comes in its turn."""
    unwanted = threading.Event()
    running: deque[Future[Frame]] = deque()

    def progress(_share: float) -> None:
        if unwanted.is_set():
            raise CancelledError

    try:
        for render in _with_error(renders):
            if len(running) == at_once:
                running[0].result()
            result: Future[Frame] = Future()
            if isinstance(render, Exception):
                result.set_exception(render)
            else:
                # A pool's threads would keep the interpreter from ending until their pictures were done.
                threading.Thread(target=_run, args=(render, progress, result), daemon=True).start()
            running.append(result)
            if len(running) > at_once:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        unwanted.set()
