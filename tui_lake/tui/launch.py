"""Running the app in a real terminal, which may vanish at any moment."""

import os
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

from tui_lake.config import Config
from tui_lake.errors import InputError
from tui_lake.tui.app import LakeApp
from tui_lake.tui.preferences import read_preferences
from tui_lake.tui.worker import Job

if TYPE_CHECKING:
    from tui_lake.tui.workbench import Workbench

INTERRUPTED = 130
_KEEP_SECONDS = 60
_TIDY_SECONDS = 1


def launch(config: Config, load: Path | None) -> int:
    if load and not load.exists():
        raise InputError(f"Cannot read {load}: No such file or directory.")
    app = LakeApp(config, load, read_preferences())
    # While the worker imports or compiles it holds the GIL; make it give way to keys sooner.
    sys.setswitchinterval(0.0005)

    cut_off = Event()
    for name in ("SIGHUP", "SIGTERM", "SIGINT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: cut_off.set())
    Thread(target=_wait_for_hang_up, args=(cut_off,), daemon=True).start()
    Thread(target=_keep_and_exit, args=(app, cut_off), daemon=True).start()
    app.run(mouse=False)  # Reports of its every move would clog a slow link.
    if app.return_code:  # It crashed.
        app.worker.wait(_KEEP_SECONDS)
    if app.refusal:
        raise InputError(app.refusal)
    return INTERRUPTED if cut_off.is_set() else app.return_code or 0


def _wait_for_hang_up(cut_off: Event) -> None:
    """Not every closed terminal sends a signal, and Textual would spin on its dead input."""
    if sys.platform == "linux":
        poller = select.poll()
        poller.register(sys.__stdin__ or 0, 0)
        poller.poll()
        cut_off.set()


def _keep_and_exit(app: LakeApp, cut_off: Event) -> None:
    """In a thread of its own, since the app's may be stuck writing to the lost terminal."""
    cut_off.wait()
    kept = Event()

    def keep(bench: "Workbench") -> None:
        try:
            bench.close()
        finally:
            kept.set()

    app.worker.submit(Job(keep))
    kept.wait(_KEEP_SECONDS)
    app.children_to_end.close()
    # Give Textual a moment to put the terminal back, if there still is one.
    Thread(target=_ask_to_exit, args=(app,), daemon=True).start()
    Event().wait(_TIDY_SECONDS if os.isatty(0) else 0)
    os._exit(INTERRUPTED)


def _ask_to_exit(app: LakeApp) -> None:
    with suppress(RuntimeError):
        app.call_from_thread(app.exit)
