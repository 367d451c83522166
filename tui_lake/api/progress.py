"""Showing how far a long call has got, on a terminal or in a notebook."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import copy_context
from time import monotonic

from tui_lake.cancelling import cancellation_point, cancelled_when

Show = Callable[[float | None, str], None]
"""Takes the share done, if that is known, and a status."""

PATIENCE = 1.0
"""Seconds for which a call from Python stays silent."""
_SECONDS_A_FRAME = 0.1


@contextmanager
def progress_bar(label: str, after: float = 0) -> Iterator[Show]:
    """It appears after so many seconds, never in a file or a pipe, and leaves nothing behind."""
    opener = _opener()
    due, show = monotonic() + after, None
    with ExitStack() as opened:

        def update(share: float | None, status: str) -> None:
            nonlocal due, show
            if opener and monotonic() >= due:
                with suppress(OSError):  # The terminal may have hung up.
                    show = show or opened.enter_context(opener(label))
                    show(share, status)
                due = monotonic() + _SECONDS_A_FRAME * bool(after)

        if not after:
            update(0, "")
        yield update


@contextmanager
def signs_of_life(label: str) -> Iterator[None]:
    """For work of unknown length: the time so far, shown at its cancellation points."""
    began, outside = monotonic(), copy_context()
    with progress_bar(label, PATIENCE) as show:

        def is_wanted() -> bool:
            outside.run(cancellation_point)
            show(None, f"{monotonic() - began:.0f} s")
            return False

        with cancelled_when(is_wanted):
            yield


def _opener() -> Callable[[str], AbstractContextManager[Show]] | None:
    if type(sys.stderr).__module__.startswith("ipykernel"):
        return _in_a_notebook
    return _on_a_terminal if sys.stderr and sys.stderr.isatty() else None


@contextmanager
def _on_a_terminal(label: str) -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(20), TaskProgressColumn(), "{task.fields[status]}")
    # No thread of its own to refresh it: a sweep forks.
    bar = Progress(
        *columns, TimeRemainingColumn(), "{task.fields[left]}", console=Console(stderr=True),
        auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False,
    )  # fmt: skip
    task = bar.add_task(label, total=None, status="", left="")

    def show(share: float | None, status: str) -> None:
        total, left = (None, "") if share is None else (1, "left")
        bar.update(task, total=total, completed=share, status=status, left=left, refresh=True)

    bar.start()
    try:
        yield show
    finally:
        with suppress(OSError):
            bar.stop()


@contextmanager
def _in_a_notebook(label: str) -> Iterator[Show]:
    """One line, written over. Rich's bar would need widgets there."""

    def write(line: str) -> None:
        print(f"\r{line:60}", end="\r" * (not line), file=sys.stderr, flush=True)

    try:
        yield lambda share, status: write(
            f"{label} {'' if share is None else f'{share:.0%} '}· {status}"
        )
    finally:
        write("")
