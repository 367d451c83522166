"""Stopping long work from outside.

Compiled code hears neither a signal nor another thread, so long work goes in slices, with a
cancellation point between them. Python raises ctrl+c there by itself; whoever has another reason
to stop wraps the work in `cancelled_when`.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import Event, Thread

# About a twentieth of a second of compiled arithmetic.
_OPERATIONS_A_SLICE = 20_000_000

_wanted: ContextVar[Callable[[], bool]] = ContextVar("cancellation", default=lambda: False)


class Cancelled(KeyboardInterrupt):
    """As with ctrl+c, `except Exception` lets it pass, and a command exits with 130."""


def cancellation_point() -> None:
    """Call this only where stopping leaves everything in order."""
    if _wanted.get()():
        raise Cancelled


@contextmanager
def cancelled_when(wanted: Callable[[], bool]) -> Iterator[None]:
    """In this thread and block, cancellation points ask `wanted`, and no outer block's check."""
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


@contextmanager
def uncancellable() -> Iterator[None]:
    """For what must be finished even after a request to stop, such as saving."""
    with cancelled_when(lambda: False):
        yield


@contextmanager
def meanwhile(work: Callable[[], object]) -> Iterator[None]:
    """Let another core fill a cache during this block, which ends when both are done.

    If the block is left early, the work is cancelled. If the work fails, whoever then asks for its
    result will meet the error.
    """
    is_over, usual_interval = Event(), sys.getswitchinterval()

    def attempt() -> None:
        with suppress(Exception, Cancelled), cancelled_when(is_over.is_set):
            work()

    thread = Thread(target=attempt, daemon=True)
    sys.setswitchinterval(1e-4)  # Or it would wait 5 ms for the GIL after each compiled call.
    try:
        thread.start()
        yield
        while thread.is_alive():
            cancellation_point()
            thread.join(0.05)
    finally:
        is_over.set()
        sys.setswitchinterval(usual_interval)


def slices(rounds: int, operations_a_round: int) -> Iterator[tuple[int, int]]:
    """Cut `range(rounds)` into short (start, stop) pieces, with cancellation points between."""
    size = max(1, _OPERATIONS_A_SLICE // operations_a_round)
    for start in range(0, rounds, size):
        if start:
            cancellation_point()
        yield start, min(start + size, rounds)
