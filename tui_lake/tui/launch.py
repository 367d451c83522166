"""Running the app in a real terminal, which may vanish at any moment."""

import os
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NoReturn

from tui_lake.config import Config
from tui_lake.errors import InputError
from tui_lake.text import printable
from tui_lake.tui.app import LakeApp
from tui_lake.tui.preferences import read_preferences

INTERRUPTED = 130
_KEEP_SECONDS = 60
_TIDY_SECONDS = 1


def launch(config: Config, load: Path | None, actions: str | None) -> NoReturn:
    if load and not load.exists():
        raise InputError(f"Cannot read {load}: No such file or directory.")
    app = LakeApp(config, load, read_preferences(), actions)
    # While the worker imports or compiles it holds the GIL; make it give way to keys sooner.
    sys.setswitchinterval(0.0005)

    cut_off = Event()
    for name in ("SIGHUP", "SIGTERM", "SIGINT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: cut_off.set())
    Thread(target=_wait_for_hang_up, args=(cut_off,), daemon=True).start()
    Thread(target=_keep_and_exit, args=(app, cut_off), daemon=True).start()
    app.run(mouse=False)  # Reports of its every move would clog a slow link.
    app.close_down()
    if app.refusal:
        raise InputError(app.refusal)
    if app.is_quitting and app.work.has_kept_some:
        key = app.keys.shown("files.open")
        app.farewell.append(f"Your recent runs and lakes are kept: press {key} in tui-lake.")
    with suppress(OSError):
        for line in app.farewell:
            print(printable(line), flush=True)
    # Another thread may be deep in Numba, where it can be neither stopped nor safely outlived.
    os._exit(INTERRUPTED if cut_off.is_set() else app.return_code or 0)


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
    closing = Thread(target=app.close_down, daemon=True)
    closing.start()
    closing.join(_KEEP_SECONDS)
    # Give Textual a moment to put the terminal back, if there still is one.
    Thread(target=_ask_to_exit, args=(app,), daemon=True).start()
    Event().wait(_TIDY_SECONDS if os.isatty(0) else 0)
    os._exit(INTERRUPTED)


def _ask_to_exit(app: LakeApp) -> None:
    with suppress(RuntimeError):
        app.call_from_thread(app.exit)
