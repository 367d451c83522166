"""Hearing ctrl+c, SIGTERM and a hang-up in time to save."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def deferred_interrupts() -> Iterator[Callable[[], bool]]:
    """Yields a function that says whether one has come. Under `nohup`, a hang-up is not one."""
    heard: list[int] = []
    earlier = {
        number: signal.signal(number, lambda number, _: heard.append(number))
        for number in _SIGNALS
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield lambda: bool(heard)
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
