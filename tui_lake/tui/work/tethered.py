"""Run a `tui-lake` command that stops when its input is closed, as it is however the app dies."""

import os
import runpy
import signal
from threading import Thread


def _stop_at_end_of_input() -> None:
    os.read(0, 1)  # Not `sys.stdin`, whose lock a forked worker would inherit held.
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    Thread(target=_stop_at_end_of_input, daemon=True).start()
    runpy.run_module("tui_lake", run_name="__main__")
