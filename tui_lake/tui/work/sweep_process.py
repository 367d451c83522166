"""Carry on with a sweep's folder for the app, which cannot safely fork.

It stops when its input is closed, as that is however the app dies. Its output is why it failed.
"""

import os
import signal
import sys
from pathlib import Path
from threading import Event, Thread

from tui_lake.cancelling import cancelled_when
from tui_lake.errors import LakeError


def main(path: str, env: str, *learners: str) -> None:
    unwanted = Event()

    def wait_for_end_of_input() -> None:
        os.read(0, 1)  # Not `sys.stdin`, whose lock a forked worker would inherit held.
        unwanted.set()

    Thread(target=wait_for_end_of_input, daemon=True).start()
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as answer:
        os.dup2(2, 1)  # A user's environment may print.
        from tui_lake.api import sweeping
        from tui_lake.sweeps.execute import warm_up

        try:
            folder = sweeping.reopen(Path(path), env, learners)
            with cancelled_when(unwanted.is_set):
                warm_up(folder.sweep)
                signal.signal(signal.SIGTERM, lambda *_: unwanted.set())
                sweeping.carry_out(folder, may_spawn=True).write_figures()
        except (LakeError, OSError) as error:
            answer.write(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
