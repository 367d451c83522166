"""What the worker is at: its name for the header, and leaving it behind when told to stop."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Lock, Thread
from time import monotonic
from typing import TypeVar

from tui_lake.cancelling import cancellation_point, cancelled_when

Result = TypeVar("Result")

# Quicker work is over before its name could be read.
_NOTICEABLE_SECONDS = 0.15
_POLL_SECONDS = 0.05

_current: ContextVar["Activity"] = ContextVar("activity")
_one_at_a_time = Lock()


class Activity:
    def __init__(self, name: str = "", should_stop: Callable[[], bool] = lambda: False) -> None:
        self.stages, self._began = [name], monotonic()
        self._should_stop, self._was_cancelled = should_stop, False

    def _is_cancelled(self) -> bool:
        if self._should_stop():  # For good, or work that was left behind would take heart again.
            self._was_cancelled = True
        return self._was_cancelled

    @property
    def shown(self) -> str:
        name = self.stages[-1]
        if not name or monotonic() - self._began < _NOTICEABLE_SECONDS:
            return ""
        return "stopping" if self._is_cancelled() else name

    @contextmanager
    def under_way(self) -> Iterator[None]:
        _current.set(self)
        with cancelled_when(self._is_cancelled):
            yield


@contextmanager
def stage(name: str) -> Iterator[None]:
    cancellation_point()
    stages = _current.get().stages
    stages.append(name)
    try:
        yield
    finally:
        stages.pop()


@cache
def watch_compiler() -> None:
    """Make compiling a stage of whatever sets it off. Loading from the cache is not compiling."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            _current.get(Activity()).stages.append("compiling (first use only)")

        def on_end(self, _: object) -> None:
            _current.get(Activity()).stages.pop()

    event.register("numba:compile", Listener())


def aside(work: Callable[[], Result]) -> Result:
    """Wait for work in a thread of its own, but only until cancelled. It must change no run.

    Gymnasium takes seconds to make a large lake, and Numba to compile, with no cancellation point.
    Work that is left behind ends at its next one.
    """
    outcome: Future[Result] = Future()

    def attempt() -> None:
        try:
            with _one_at_a_time:
                cancellation_point()
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=(attempt,), daemon=True).start()
    while not wait([outcome], _POLL_SECONDS).done:
        cancellation_point()
    return outcome.result()
