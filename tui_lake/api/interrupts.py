"""Hearing ctrl+c only where a run is in order."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ctrl_c_at_the_end() -> Iterator[None]:
    """It would otherwise strike as compiled code returns, before its steps are counted.

    A second ctrl+c does not wait, and a handler of the user's own is left alone.
    """
    usual, heard = signal.default_int_handler, list[int]()
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not usual:
        yield
        return

    def hear(number: int, frame: object) -> None:
        heard.append(number)
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, hear)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if heard:
        raise KeyboardInterrupt
